/* The state of the reference interpreter, which runs a graph one operation at a time. Its memory is
 * a list of blocks that lie far apart, so every stray access is caught. */
#ifndef SDFG_TOOLS_MACHINE_H
#define SDFG_TOOLS_MACHINE_H

#include "ir/walk.h"

enum { SDFG_MAX_MACHINE_BYTES = 1 << 30 };

/* Each lane as a constant's `bits`. */
typedef struct {
    uint64_t lanes[SDFG_MAX_LANES];
} sdfg_value;

typedef struct {
    const char *name;
    sdfg_scalar element; /* to print it by; VOID if it is not printed */
    int64_t size;
    uint8_t *bytes;
    uint8_t *is_set; /* of each byte; NULL if all are */
} sdfg_memory_block;

typedef struct {
    bool is_set;
    uint64_t *lanes;
    uint64_t temporary; /* the address that its allocation last gave */
} sdfg_cell;

typedef struct {
    sdfg *g;
    SDFG_LIST(sdfg_cell) cells; /* by the container's id */
    SDFG_LIST(sdfg_memory_block) blocks;
    int64_t allocated;
    const sdfg_stmt *at;
    bool overflowed;   /* a checked operation has */
    const char *fault; /* the first; once it is set, results are junk and the run ends */
} sdfg_machine;

void sdfg_fault(sdfg_machine *m, const char *format, ...) __attribute__((format(printf, 2, 3)));
sdfg_cell *sdfg_cell_of(sdfg_machine *m, const sdfg_var *var);
void sdfg_set_cell(sdfg_machine *m, const sdfg_var *var, const uint64_t *lanes);

/* The address of a new block, of zeros unless `unset`. */
uint64_t sdfg_new_block(sdfg_machine *m, const char *name, sdfg_scalar element, int64_t size,
                        bool unset);
/* NULL if the address is near none. */
sdfg_memory_block *sdfg_block_at(sdfg_machine *m, uint64_t address);
uint64_t sdfg_peek(sdfg_machine *m, uint64_t address, sdfg_scalar type);
void sdfg_poke(sdfg_machine *m, uint64_t address, sdfg_scalar type, uint64_t bits);

#endif
