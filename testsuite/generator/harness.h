/* What generated programs call: memory with known contents, and a hash of all of it.
 * The harness is built without the plugin, so to a kernel each of these is an unknown call. */
#ifndef SDFG_TESTSUITE_HARNESS_H
#define SDFG_TESTSUITE_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum kind { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

enum fill {
    FILL_SMALL,  /* integers within 100 of zero, reals within 2 */
    FILL_TIES,   /* a few distinct values, zeros of both signs among them */
    FILL_WIDE,   /* integers over their whole range, reals over many magnitudes */
    FILL_SPECIAL /* small, with a few extremes: limits, infinities, NaNs, denormals */
};

/* Starts one call of a kernel. Everything allocated from here on follows from `seed`. */
void begin_case(uint64_t seed);

/* `count` elements that begin or end at an inaccessible page. */
void *new_buffer(enum kind kind, enum fill fill, size_t count);

/* `count` integers in [0, limit), in no order or else ascending. */
void *new_indices(enum kind kind, size_t count, size_t limit, bool ascending);

/* A table of `extents[0]` pointers, `rank` - 1 levels deep, to rows that are allocated one by one.
 * If `shared`, some rows are earlier rows of this or another table. */
void *new_table(enum kind kind, enum fill fill, int rank, const size_t *extents, bool shared);

/* Clears errno and the exception flags; the kernel is called next. */
void start_kernel(void);

/* Add to the hash: a scalar, or all memory as it is now. They leave errno and the flags alone. */
void keep_integer(uint64_t value);
void keep_real(double value);
void keep_memory(void);

/* Prints the hash, errno and, if asked, the exception flags; then frees the case's memory. */
void end_case(const char *name, bool with_flags);

#endif
