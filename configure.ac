AC_INIT([sdfg], [0.1.0])
AC_CONFIG_SRCDIR([runtime/abi.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects dejagnu tar-ustar -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}" "${CXXFLAGS=-O2 -g}"
AC_PROG_CC
AC_PROG_CXX
AC_PROG_RANLIB
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR

dnl SDFG_MISSING(WHAT, DEBIAN-PACKAGE): everything missing is reported together, at the end.
sdfg_missing=
AC_DEFUN([SDFG_MISSING], [sdfg_missing="$sdfg_missing
  $1 (Debian package $2)"])

dnl SDFG_NEED_LIBRARY(WHAT, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE)
AC_DEFUN([SDFG_NEED_LIBRARY],
  [sdfg_found=no
   AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [sdfg_found=yes])])
   AS_IF([test $sdfg_found = no], [SDFG_MISSING([$1], [$5])])])

AC_MSG_CHECKING([which GCC the plugin is for])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if !defined __GNUC__ || defined __clang__
#error not GCC
#endif
]])], [], [AC_MSG_RESULT([none])
           AC_MSG_ERROR([$CC is not GCC. Set CC to the GCC that is to load the plugin.])])
gcc_major=`$CC -dumpversion | sed 's/[[.]].*//'`
AC_MSG_RESULT([$gcc_major])
AC_SUBST([GCC_PLUGIN_DIR], [`$CC -print-file-name=plugin`])

AC_MSG_CHECKING([for the plugin headers of GCC $gcc_major])
AS_IF([test -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
  [AC_MSG_RESULT([$GCC_PLUGIN_DIR/include])],
  [AC_MSG_RESULT([no])
   SDFG_MISSING([the plugin headers of GCC $gcc_major], [gcc-$gcc_major-plugin-dev])])

AC_LANG_PUSH([C++])
AC_MSG_CHECKING([whether $CXX builds C++ programs])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <vector>]], [[return std::vector<int>(1).at(0);]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   SDFG_MISSING([a C++ compiler], [g++])])
AC_LANG_POP([C++])

SDFG_NEED_LIBRARY([GMP], [gmp.h], [gmp], [__gmpz_init], [libgmp-dev])
SDFG_NEED_LIBRARY([isl], [isl/ctx.h], [isl], [isl_ctx_alloc], [libisl-dev])
SDFG_NEED_LIBRARY([Jansson], [jansson.h], [jansson], [json_loadb], [libjansson-dev])
AC_SUBST([CORE_LIBS], ["-lisl -lgmp -ljansson"])

AS_IF([test -n "$sdfg_missing"],
  [AC_MSG_ERROR([these are missing, and ./setup.sh installs them on Debian:$sdfg_missing])])

dnl The build needs nothing of CUDA: the runtime opens the driver and NVRTC if they are there.

AC_ARG_VAR([PYTHON], [Python 3.9 or later, for the tests and benchmarks])
AC_CHECK_PROGS([PYTHON], [python3], [python3])
AC_SUBST([RUNTEST], ['$(srcdir)/testsuite/lib/parallel-runtest'])

dnl Last, because the probes above are not free of warnings.
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [CFLAGS="$CFLAGS -Werror" CXXFLAGS="$CXXFLAGS -Werror"])

AC_CONFIG_FILES([Makefile sdfg.pc])
AC_OUTPUT
