CORE_TESTS = testsuite/core/syms testsuite/core/dependences testsuite/core/expanders
check_PROGRAMS += $(CORE_TESTS)
UNIT_TESTS += $(CORE_TESTS)

testsuite_core_syms_LDADD = libsdfg.a $(CORE_LIBS)
testsuite_core_dependences_LDADD = libsdfg.a $(CORE_LIBS)
testsuite_core_expanders_LDADD = libsdfg.a $(CORE_LIBS)

# Scripts run these two.
check_PROGRAMS += testsuite/core/sdfg-opt testsuite/core/pool

testsuite_core_sdfg_opt_SOURCES = $(sdfg_opt_SOURCES) $(libsdfg_a_SOURCES)
testsuite_core_sdfg_opt_CFLAGS = $(AM_CFLAGS) -fsanitize=address,undefined -fno-sanitize-recover=all
testsuite_core_sdfg_opt_LDADD = $(CORE_LIBS) -lm

testsuite_core_pool_SOURCES = testsuite/core/pool.c $(libsdfg_rt_so_1_SOURCES)
testsuite_core_pool_CFLAGS = $(AM_CFLAGS) -fsanitize=thread
testsuite_core_pool_LDFLAGS = -pthread -Wl,--wrap=pthread_create -Wl,--wrap=sdfg_scratch_take
