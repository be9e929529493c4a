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

/* These return NULL, or why the nest is better left alone. */

/* Normalises a region as it was lifted or built, and raises its library nodes. */
const char *sdfg_raise(sdfg *g);
/* Makes the versions of a raised region. It writes the entry and the check, and gives a slot to
 * each input and output that is used. */
const char *sdfg_compile(sdfg *g, const sdfg_options *options, sdfg_plan *plan);

/* The device version is made from the body as the portable passes leave it. */
typedef enum { SDFG_RAISING, SDFG_PORTABLE, SDFG_FOR_CPU } sdfg_phase;

/* The steps of those two that turn the body into an equivalent body, in order. Each returns NULL,
 * or why the region must be dropped. The list ends with a NULL name. */
typedef struct {
    const char *name;
    const char *(*run)(sdfg *g);
    sdfg_phase phase;
} sdfg_pass;
extern const sdfg_pass sdfg_passes[];

const char *sdfg_run_pass(const sdfg_pass *pass, sdfg *g);

#endif
