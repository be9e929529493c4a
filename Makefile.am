# Each folder lists its own sources in a local.mk.

AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS)

# Shared objects are declared as programs, so that they are built in place under their real names.
moduledir = $(pkglibdir)
module_PROGRAMS =
bin_PROGRAMS =
check_PROGRAMS =
lib_LIBRARIES = libsdfg.a
libsdfg_a_SOURCES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = COPYING COPYING.RUNTIME README.md build-support docs examples setup.sh

# sdfg.h, and what it includes.
nobase_pkginclude_HEADERS = sdfg.h ir/arena.h ir/json.h ir/library.h ir/node.h ir/ops.def ir/print.h \
	ir/sdfg.h ir/sym.h ir/type.h ir/validate.h ir/walk.h \
	ir/dialects/all.def ir/dialects/blas.def ir/dialects/core.def ir/dialects/forms.def \
	ir/dialects/offload.def ir/dialects/stdlib.def ir/dialects/tensor.def \
	offload/offload.h passes/library/expand.h passes/library/fold.h passes/pipeline.h \
	passes/target.h runtime/abi.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = sdfg.pc

# Programs and scripts that print PASS, FAIL and UNSUPPORTED lines: see docs/testing.md.
UNIT_TESTS =

include ir/local.mk
include passes/local.mk
include offload/local.mk
include plugin/local.mk
include runtime/local.mk
include tools/local.mk
include testsuite/local.mk
include bench/local.mk
