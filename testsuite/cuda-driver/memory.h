/* The test device's memory. Its addresses fault on the host, and every access is checked. */
#ifndef SDFG_TEST_MEMORY_H
#define SDFG_TEST_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* Whatever a real device might get wrong silently ends the process. */
_Noreturn void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

uint64_t device_allocate(size_t bytes);
void device_free(uint64_t address);

/* Threads are numbered from 1, across launches. HOST is ordered with all of them. */
enum { HOST = 0 };

/* Threads from `first_thread` on may run at the same time; earlier ones have ended. */
void device_begin_launch(uint64_t first_thread);
void device_read(uint64_t thread, uint64_t address, void *to, size_t bytes);
void device_write(uint64_t thread, uint64_t address, const void *from, size_t bytes);

#endif
