# `make check` runs DejaGnu; docs/testing.md describes each kind of test.

include testsuite/core/local.mk
include testsuite/cuda-driver/local.mk

UNIT_TESTS += testsuite/scripts/blas.sh testsuite/scripts/builds.sh \
	testsuite/scripts/dumps.sh testsuite/scripts/graphs.sh \
	testsuite/scripts/library.sh testsuite/scripts/nodes.sh \
	testsuite/scripts/runtime.sh testsuite/scripts/threads.sh

# The optimisation levels at which the hazards and workloads are built.
TEST_LEVELS = -O2

AM_RUNTESTFLAGS = --srcdir $(abs_srcdir)/testsuite 'SDFG_CC=$(CC)' 'SDFG_PYTHON=$(PYTHON)' \
	'SDFG_LEVELS=$(TEST_LEVELS)' 'SDFG_UNIT_TESTS=$(strip $(UNIT_TESTS))'

COMPARE_FLAGS = --build . --cc '$(CC)' $(CHECKFLAGS)

.PHONY: check-generated
check-generated: all $(check_PROGRAMS)
	$(PYTHON) -B $(srcdir)/testsuite/generator/check_generated.py $(COMPARE_FLAGS)

.PHONY: check-torture check-csmith
check-torture: all
	$(srcdir)/build-support/install-packages gcc-$$($(CC) -dumpversion | cut -d. -f1)-source
	$(PYTHON) -B $(srcdir)/testsuite/generator/check_corpus.py gcc $(COMPARE_FLAGS)

check-csmith: all
	$(srcdir)/build-support/install-packages csmith libcsmith-dev
	$(PYTHON) -B $(srcdir)/testsuite/generator/check_corpus.py csmith $(COMPARE_FLAGS)

.PHONY: clean-testsuite
clean-local: clean-testsuite
clean-testsuite:
	rm -rf test-output

EXTRA_DIST += testsuite/config testsuite/generator testsuite/gpu testsuite/graphs \
	testsuite/hazards testsuite/lib \
	testsuite/plugin testsuite/scripts testsuite/sdfg.dg
