# docs/benchmarks.md describes these.

.PHONY: demo bench bench-gemm bench-conv
demo: all
	@$(srcdir)/bench/demo.sh $(CC)
bench: all
	@$(PYTHON) -B $(srcdir)/bench/measure.py --build . --cc '$(CC)' $(BENCHFLAGS)
bench-gemm: all
	@$(srcdir)/bench/gemm.sh $(CC)
bench-conv: all
	@$(srcdir)/bench/conv.sh $(CC)

.PHONY: clean-bench
clean-local: clean-bench
clean-bench:
	rm -rf bench-output

EXTRA_DIST += bench/demo.c bench/demo.sh bench/gemm.c bench/gemm.sh bench/gemm-orders.c \
	bench/gemm-orders.h bench/conv.c bench/conv.sh bench/conv-layers.c bench/conv-layers.h \
	bench/measure.py bench/workloads
