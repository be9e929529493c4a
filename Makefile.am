# Each folder lists its own sources in a local.mk.

AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS)

# Shared objects are declared as programs, so that they are built in place under their real names.
moduledir = $(pkglibdir)
module_PROGRAMS =
bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = libsdfg-core.a
libsdfg_core_a_SOURCES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = COPYING COPYING.RUNTIME README.md build-support docs setup.sh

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
