/* The way from a lifted nest to versions that are ready to be lowered. */
#ifndef SDFG_PASSES_PIPELINE_H
#define SDFG_PASSES_PIPELINE_H

#include "ir/sdfg.h"
#include "passes/target.h"

typedef struct {
    sdfg_stmt *host;    /* sequential code and offload requests; it loads and stores nothing */
    const char *source; /* the kernels */
    /* Estimates for the slots of the same names, in terms of inputs. */
    const sdfg_sym *work, *bytes, *grids;
} sdfg_device_version;

/* Turns `host`, a copy of the body with its Maps and library nodes but no schedule, into a device
 * version, and adds that and its kernels to the parts. Adds no guards. Returns NULL, or why there
 * is none. */
typedef const char *sdfg_offloader(sdfg *g, sdfg_stmt *host, sdfg_device_version *version);

typedef struct {
    bool force;                /* ignore profitability */
    bool isas[SDFG_ISA_COUNT]; /* which CPU versions to make */
    sdfg_offloader *offload;   /* may be NULL */
} sdfg_options;

typedef struct {
    sdfg_stmt *cpu[SDFG_ISA_COUNT]; /* each is one of the parts, or NULL */
    sdfg_device_version device;     /* zeroed if there is none */
    const char *no_device;          /* if so, why */
    int slot_count, guard_count;
    int64_t flags;       /* of the site */
    const char *guards;  /* what each assumes, one per line, as the check numbers them */
    const char *summary; /* what was done, for the remark */
} sdfg_plan;

/* Takes a region whose body is one States. Returns NULL, with the entry and check written and a
 * slot for each input and output that is used; or else why the nest is better left alone. */
const char *sdfg_compile(sdfg *g, const sdfg_options *options, sdfg_plan *plan);

/* The steps of sdfg_compile that turn the body into an equivalent body, in order. The device
 * version is made from the body as the last one that is `portable` leaves it. Each returns NULL, or
 * why the region must be dropped. The list ends with a NULL name. */
typedef struct {
    const char *name;
    const char *(*run)(sdfg *g);
    bool portable;
} sdfg_pass;
extern const sdfg_pass sdfg_passes[];

const char *sdfg_run_pass(const sdfg_pass *pass, sdfg *g);

#endif
