bin_PROGRAMS += sdfg-opt
sdfg_opt_SOURCES = tools/sdfg-opt.c tools/dot.c tools/dot.h \
	tools/interpreter/data.c tools/interpreter/data.h \
	tools/interpreter/evaluate.c tools/interpreter/evaluate.h \
	tools/interpreter/execute.c tools/interpreter/execute.h \
	tools/interpreter/machine.c tools/interpreter/machine.h \
	tools/interpreter/operations.c tools/interpreter/operations.h
sdfg_opt_LDADD = libsdfg.a $(CORE_LIBS) -lm
