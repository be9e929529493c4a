/* The copies between host and device: exactly the bytes that a body reads, and that it writes. */
#ifndef SDFG_OFFLOAD_TRANSFERS_H
#define SDFG_OFFLOAD_TRANSFERS_H

#include "ir/walk.h"

typedef struct {
    sdfg_vars bases;           /* in the order of their maps */
    sdfg_stmt *before, *after; /* detached sequences of requests */
    const sdfg_sym *bytes;
} sdfg_transfers;

/* Returns NULL, or why those bytes are not known beforehand. */
const char *sdfg_plan_transfers(sdfg *g, const sdfg_stmt *body, sdfg_transfers *transfers);

/* A request to the runtime, with syms for its first arguments and any values for the rest. */
sdfg_stmt *sdfg_request(sdfg *g, sdfg_opcode opcode, int count, const sdfg_sym *const *syms,
                        sdfg_vars values);

#endif
