# The GPU half of the runtime library. It needs no CUDA header or library to build.

RUNTIME_DEVICE_SOURCES = \
	runtime/cuda/box.c runtime/cuda/box.h \
	runtime/cuda/cost.c runtime/cuda/cost.h \
	runtime/cuda/device.c \
	runtime/cuda/isolate.c runtime/cuda/isolate.h \
	runtime/cuda/kernels.c runtime/cuda/kernels.h \
	runtime/cuda/pool.c runtime/cuda/pool.h \
	runtime/cuda/requests.c runtime/cuda/requests.h \
	runtime/cuda/staging.c runtime/cuda/staging.h \
	runtime/cuda/vendor.c runtime/cuda/vendor.def runtime/cuda/vendor.h
