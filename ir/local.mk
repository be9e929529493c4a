libsdfg_core_a_SOURCES += \
	ir/arena.c ir/arena.h ir/type.c ir/type.h \
	ir/sym.c ir/sym.h ir/sym-atoms.c ir/sym-table.c ir/sym-table.h \
	ir/node.c ir/node.h ir/compute.c ir/ops.def \
	ir/dialects/all.def ir/dialects/blas.def ir/dialects/core.def ir/dialects/offload.def \
	ir/sdfg.c ir/sdfg.h ir/walk.c ir/walk.h ir/print.c ir/print.h
