CORE_TESTS = testsuite/core/syms testsuite/core/dependences testsuite/core/expanders
check_PROGRAMS += $(CORE_TESTS)
UNIT_TESTS += $(CORE_TESTS)

testsuite_core_syms_LDADD = libsdfg-core.a $(CORE_LIBS)
testsuite_core_dependences_LDADD = libsdfg-core.a $(CORE_LIBS)
testsuite_core_expanders_LDADD = libsdfg-core.a $(CORE_LIBS)
