AC_INIT([sdfg], [0.1.0])
AC_CONFIG_SRCDIR([runtime/abi.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects dejagnu -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_RANLIB
AM_PROG_AR
AC_SUBST([GCC_PLUGIN_DIR], [`$CC -print-file-name=plugin`])
AC_SUBST([CORE_LIBS], ["-lisl -lgmp -ljansson"])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
