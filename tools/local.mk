bin_PROGRAMS += sdfg-opt
sdfg_opt_SOURCES = tools/sdfg-opt.c
sdfg_opt_LDADD = libsdfg-core.a $(CORE_LIBS)
