# A libcuda.so.1 for tests, which executes PTX on the CPU.

TEST_DRIVER_FILES = \
	testsuite/cuda-driver/memory.c testsuite/cuda-driver/memory.h \
	testsuite/cuda-driver/ptx-execute.c testsuite/cuda-driver/ptx-parse.c \
	testsuite/cuda-driver/ptx.h

check_PROGRAMS += testsuite/cuda-driver/libcuda.so.1
testsuite_cuda_driver_libcuda_so_1_SOURCES = testsuite/cuda-driver/driver.c $(TEST_DRIVER_FILES)
testsuite_cuda_driver_libcuda_so_1_LDFLAGS = -shared -Wl,-soname,libcuda.so.1
testsuite_cuda_driver_libcuda_so_1_LDADD = -lm

check_PROGRAMS += testsuite/cuda-driver/planted
UNIT_TESTS += testsuite/cuda-driver/planted
testsuite_cuda_driver_planted_SOURCES = testsuite/cuda-driver/planted.c $(TEST_DRIVER_FILES)
testsuite_cuda_driver_planted_LDADD = -lm
