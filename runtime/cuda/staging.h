/* Copies between user memory and the device, through pinned buffers that are reused.
 *
 * The driver never sees a user address. Results wait in staging until sdfg_staging_commit, so that
 * after any failure the CPU can start again from the same inputs.
 */
#ifndef SDFG_RUNTIME_CUDA_STAGING_H
#define SDFG_RUNTIME_CUDA_STAGING_H

#include "runtime/cuda/box.h"
#include "runtime/cuda/vendor.h"

/* The largest piece: it stays in cache, and its transfer overlaps the packing of the next. */
enum { SDFG_STAGING_PIECE_BYTES = 1 << 20 };

/* Reads the piece from user memory now, and queues its copy to `to`. */
const char *sdfg_staging_upload(const struct sdfg_gpu *gpu, const struct sdfg_piece *piece,
                                sdfg_gpu_address to);

/* Queues a copy from `from`, bound for the piece of user memory. */
const char *sdfg_staging_download(const struct sdfg_gpu *gpu, const struct sdfg_piece *piece,
                                  sdfg_gpu_address from);

/* Queues a copy of one int. `*staged` is valid from the next wait until sdfg_staging_reset. */
const char *sdfg_staging_peek(const struct sdfg_gpu *gpu, sdfg_gpu_address from,
                              const int **staged);

/* Writes the downloads to user memory, in order. The stream must be idle. Cannot fail. */
void sdfg_staging_commit(void);

/* Forgets the downloads. The stream must be idle. */
void sdfg_staging_reset(void);

#endif
