# A libcuda.so.1 for tests, which executes PTX on the CPU.
