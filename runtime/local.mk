# The runtime library, and the loader that the plugin copies into programs to open it.

include runtime/cuda/local.mk

RUNTIME_CPU_SOURCES = \
	runtime/abi.h runtime/device.h runtime/handler.h runtime/machine.h runtime/site.h \
	runtime/cpus.c runtime/cpus.h \
	runtime/job.c runtime/job.h \
	runtime/pool.c runtime/pool.h \
	runtime/profile.c runtime/profile.h \
	runtime/run.c runtime/run.h \
	runtime/scratch.c runtime/scratch.h \
	runtime/settings.c runtime/settings.h \
	runtime/worker.c runtime/worker.h

# nodelete: workers run its code for as long as they live. now: no lazy binding in signal handlers.
module_PROGRAMS += libsdfg-rt.so.1
libsdfg_rt_so_1_SOURCES = $(RUNTIME_CPU_SOURCES) $(RUNTIME_DEVICE_SOURCES)
libsdfg_rt_so_1_LDFLAGS = -shared -pthread -Wl,-soname,libsdfg-rt.so.1 -Wl,-z,nodelete -Wl,-z,now

# The loader ends up in users' programs, on any x86-64 processor and perhaps without libc. So it
# takes none of this build's CFLAGS, and turns off whatever a compiler may add by default.
LOADER_FILES = runtime/loader.c runtime/abi.h runtime/handler.h runtime/machine.h \
	runtime/rows.h runtime/site.h runtime/trust.h
LOADER_CFLAGS = -std=c11 $(WARNINGS) -O2 -g0 -march=x86-64 -mgeneral-regs-only -masm=att -fPIC \
	-ffreestanding -fno-plt -fdata-sections -fno-jump-tables -fno-reorder-blocks-and-partition \
	-fno-stack-protector -U_FORTIFY_SOURCE -fcf-protection=full -fasynchronous-unwind-tables

runtime/loader-text.h: $(LOADER_FILES) runtime/loader-text.awk
	$(AM_V_GEN)$(MKDIR_P) runtime && \
	$(CC) $(AM_CPPFLAGS) $(LOADER_CFLAGS) -S -o runtime/loader.s $(srcdir)/runtime/loader.c && \
	$(AWK) -f $(srcdir)/runtime/loader-text.awk runtime/loader.s runtime/loader.s >$@.tmp && \
	mv $@.tmp $@

BUILT_SOURCES += runtime/loader-text.h
CLEANFILES += runtime/loader-text.h runtime/loader-text.h.tmp runtime/loader.s
EXTRA_DIST += runtime/loader.c runtime/rows.h runtime/trust.h runtime/loader-text.awk
