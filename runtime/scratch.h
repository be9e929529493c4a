/* Scratch memory, kept between calls. Takes no lock and keeps errno, so signal handlers may use it.
 */
#ifndef SDFG_RUNTIME_SCRATCH_H
#define SDFG_RUNTIME_SCRATCH_H

#include <stdint.h>

/* At least `bytes` bytes, aligned to 64 and of any content, or null if there is no memory. */
char *sdfg_scratch_take(int64_t bytes);

/* Hands back what sdfg_scratch_take returned. Null is allowed. */
void sdfg_scratch_give(char *scratch);

#endif
