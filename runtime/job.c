#include "runtime/job.h"

#include <errno.h>

enum {
    /* Cycles of the smallest piece: stealing less costs more in cache misses than it saves. */
    PIECE_WORK = 8000,
    /* Bounds the imbalance at the end to 3% of a home. */
    PIECES_PER_HOME = 32,
    /* A chunk is this fraction of what is left in a home. Large chunks first keep calls of the task
     * few; a third keeps the heaviest chunk of a triangular loop below one thread's share. */
    CHUNK_DIVISOR = 3
};

struct span {
    uint32_t first, end;
};

static uint64_t pack(struct span span)
{
    return span.first | (uint64_t)span.end << 32;
}

static struct span unpack(uint64_t word)
{
    return (struct span){(uint32_t)word, (uint32_t)(word >> 32)};
}

static uint32_t pieces_per_home(const struct sdfg_job *job)
{
    return job->pieces / job->threads;
}

void sdfg_job_cut(struct sdfg_job *job, int64_t work)
{
    int64_t each = work / PIECE_WORK / job->threads;
    int64_t iterations = (job->count - 1) / job->threads + 1;
    if (each > PIECES_PER_HOME)
        each = PIECES_PER_HOME;
    if (each > iterations)
        each = iterations;
    job->pieces = (uint32_t)(each > 1 ? each : 1) * job->threads;
}

void sdfg_job_deal(const struct sdfg_job *job, int seat)
{
    uint32_t each = pieces_per_home(job);
    struct span home = {seat * each, (seat + 1) * each};
    atomic_store_explicit(&job->seats[seat].home, pack(home), memory_order_relaxed);
}

/* piece * count / pieces, without overflow. */
static int64_t first_iteration(const struct sdfg_job *job, uint32_t piece)
{
    return job->count / job->pieces * piece + job->count % job->pieces * piece / job->pieces;
}

/* Only ownership of pieces passes through a home, so no ordering is needed. */
static bool take_chunk(struct sdfg_seat *seat, bool from_front, struct span *chunk)
{
    uint64_t word = atomic_load_explicit(&seat->home, memory_order_relaxed);
    struct span left;
    do {
        left = *chunk = unpack(word);
        if (left.first == left.end)
            return false;
        uint32_t size = (left.end - left.first + CHUNK_DIVISOR - 1) / CHUNK_DIVISOR;
        if (from_front)
            left.first = chunk->end = left.first + size;
        else
            left.end = chunk->first = left.end - size;
    } while (!atomic_compare_exchange_weak_explicit(&seat->home, &word, pack(left),
                                                    memory_order_relaxed, memory_order_relaxed));
    return true;
}

static struct sdfg_outcome run_chunk(const struct sdfg_job *job, struct span chunk, char *scratch)
{
    int64_t first = first_iteration(job, chunk.first), end = first_iteration(job, chunk.end);
    errno = 0;
    if (first < end)
        job->task(job->captures, first, end, scratch);
    return (struct sdfg_outcome){.error = errno, .error_piece = chunk.first};
}

struct sdfg_outcome sdfg_job_work(const struct sdfg_job *job, int seat, char *scratch)
{
    /* In a loop this short, workers that search each other's homes only delay the caller. */
    int homes = seat == 0 || pieces_per_home(job) > 1 ? job->threads : 1;
    struct sdfg_outcome outcome = {0};
    struct span chunk;

    for (int i = 0; i < homes; i++)
        while (take_chunk(&job->seats[(seat + i) % job->threads], i == 0, &chunk))
            sdfg_outcome_merge(&outcome, run_chunk(job, chunk, scratch));
    return outcome;
}

void sdfg_outcome_merge(struct sdfg_outcome *outcome, struct sdfg_outcome other)
{
    outcome->fp_flags |= other.fp_flags;
    if (other.error && other.error_piece >= outcome->error_piece) {
        outcome->error = other.error;
        outcome->error_piece = other.error_piece;
    }
}
