#include "passes/pipeline.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/rows.h"
#include "passes/analysis/scans.h"
#include "passes/expanders/expanders.h"
#include "passes/interface.h"
#include "passes/library/calls.h"
#include "passes/memory/temporaries.h"
#include "passes/normalize/normalize.h"
#include "passes/profit.h"
#include "passes/recognize/recognize.h"
#include "passes/schedule/schedule.h"

const sdfg_pass sdfg_passes[] = {
    {"structure", sdfg_structure, SDFG_RAISING},
    {"expand-calls", sdfg_expand_calls, SDFG_RAISING},
    {"recover-loops", sdfg_recover_loops, SDFG_RAISING},
    {"simplify", sdfg_simplify, SDFG_RAISING},
    {"unflatten", sdfg_unflatten, SDFG_RAISING},
    {"scan-for-traps", sdfg_scan_for_traps, SDFG_RAISING},
    {"guard-row-tables", sdfg_guard_row_tables, SDFG_RAISING},
    {"add-scans", sdfg_add_scans, SDFG_RAISING},
    {"find-maps", sdfg_find_maps, SDFG_RAISING},
    {"distribute", sdfg_distribute, SDFG_RAISING},
    {"fission", sdfg_fission, SDFG_RAISING},
    {"fuse", sdfg_fuse, SDFG_RAISING},
    {"raise-nodes", sdfg_raise_nodes, SDFG_RAISING},
    {"expand-nodes", sdfg_expand_nodes, SDFG_PORTABLE},
    {"recognize-gemms", sdfg_recognize_gemms, SDFG_PORTABLE},
    {"expand-windows", sdfg_expand_windows, SDFG_FOR_CPU},
    {"peel", sdfg_peel, SDFG_FOR_CPU},
    {"wavefronts", sdfg_make_wavefronts, SDFG_FOR_CPU},
    {"interchange", sdfg_interchange, SDFG_FOR_CPU},
    {"promote-accumulators", sdfg_promote_accumulators, SDFG_FOR_CPU},
    {"privatize", sdfg_privatize, SDFG_FOR_CPU},
    {"histograms", sdfg_split_histograms, SDFG_FOR_CPU},
    {"defer", sdfg_defer, SDFG_FOR_CPU},
    {"buffer", sdfg_buffer, SDFG_FOR_CPU},
    {"tile", sdfg_tile, SDFG_FOR_CPU},
    {"skim", sdfg_skim, SDFG_FOR_CPU},
    {"coalesce", sdfg_coalesce_maps, SDFG_FOR_CPU},
    {"split-interiors", sdfg_split_interiors, SDFG_FOR_CPU},
    {"jam", sdfg_jam, SDFG_FOR_CPU},
    {"inline-extremes", sdfg_inline_extremes, SDFG_FOR_CPU},
    {"drop-scans", sdfg_drop_scans, SDFG_FOR_CPU},
    {0},
};

const char *sdfg_run_pass(const sdfg_pass *pass, sdfg *g)
{
    if (pass != sdfg_passes && sdfg_has_stmt(g->body, SDFG_STATES))
        return "the region is not yet structured";
    const char *refusal = pass->run(g);
    return g->failure ? g->failure : refusal;
}

static const char *run_passes(sdfg *g, sdfg_phase phase)
{
    const char *refusal = NULL;
    for (const sdfg_pass *pass = sdfg_passes; pass->name && !refusal; pass++)
        if (pass->phase == phase)
            refusal = sdfg_run_pass(pass, g);
    return refusal;
}

static const char *make_cpu_versions(sdfg *g, const sdfg_options *options, sdfg_plan *plan,
                                     const sdfg_sym **estimates)
{
    int64_t scratch_bytes = 0;
    sdfg_gains gains = {0};
    sdfg_stmt *scans = sdfg_write_scans(g, plan);
    sdfg_choose_threads(g, scans, g->forced);
    for (int isa = 0; isa < SDFG_ISA_COUNT; isa++) {
        if (!options->isas[isa])
            continue;
        const sdfg_target *target = &sdfg_targets[isa];
        sdfg_stmt *version = plan->cpu[isa] = sdfg_copy(g, g->body);
        SDFG_PUSH(g->arena, g->parts, ((sdfg_part){target->name, version}));
        sdfg_choose_vectors(g, version, target, g->forced);
        if (!estimates[SDFG_SLOT_WORK])
            estimates[SDFG_SLOT_WORK] = sdfg_cycles(g, version);
        sdfg_choose_threads(g, version, g->forced);
        const char *refusal = sdfg_expand_nests(g, version, target, &scratch_bytes);
        if (refusal)
            return refusal;
        sdfg_note_gains(g, version, &gains);
        for (const sdfg_stmt *stmt = scans->last; stmt; stmt = stmt->prev)
            sdfg_prepend(version, sdfg_copy(g, stmt));
        sdfg_hoist_divisions(g, version);
    }
    estimates[SDFG_SLOT_SCRATCH] = sdfg_int(g, scratch_bytes);
    const char *refusal =
        sdfg_place_temporaries(g, plan->cpu, SDFG_ISA_COUNT, &estimates[SDFG_SLOT_SCRATCH]);
    if (refusal)
        return refusal;
    plan->summary = sdfg_describe_gains(g, &gains);
    plan->flags |= sdfg_gains_need_threads(&gains) ? SDFG_SITE_THREADS_ONLY : 0;
    if (gains.needs_threads && !gains.threads && !g->forced)
        return "scanning its subscripts would cost more than vectors gain";
    return plan->summary ? NULL : "neither vectors nor threads would make it faster";
}

const char *sdfg_raise(sdfg *g)
{
    return run_passes(g, SDFG_RAISING);
}

const char *sdfg_compile(sdfg *g, const sdfg_options *options, sdfg_plan *plan)
{
    *plan = (sdfg_plan){.flags = (g->forced ? SDFG_SITE_FORCED : 0) |
                                 (g->relaxed ? SDFG_SITE_RELAXED : 0)};
    const char *refusal = run_passes(g, SDFG_PORTABLE);
    if (refusal)
        return refusal;
    sdfg_stmt *portable = sdfg_copy(g, g->body);
    refusal = run_passes(g, SDFG_FOR_CPU);
    refusal = refusal ? refusal : sdfg_lacks_parallelism(g);
    if (!refusal && !g->forced)
        refusal = sdfg_not_worth_it(g);
    if (refusal)
        return refusal;
    g->here = g->source;
    const sdfg_sym *enough = g->forced ? sdfg_int(g, 1) : sdfg_large_enough(g, portable);
    if (sdfg_equals(enough, 0))
        return "it is too small";
    if (!g->forced)
        sdfg_add_size_test(g, enough);
    if (options->offload && (plan->no_device = options->offload(g, portable, &plan->device)))
        plan->device = (sdfg_device_version){0};

    const sdfg_sym *estimates[SDFG_SLOT_FIRST_INPUT] = {
        [SDFG_SLOT_DEVICE_WORK] = plan->device.work,
        [SDFG_SLOT_DEVICE_BYTES] = plan->device.bytes,
        [SDFG_SLOT_DEVICE_GRIDS] = plan->device.grids};
    refusal = make_cpu_versions(g, options, plan, estimates);
    if (!refusal)
        sdfg_build_interface(g, estimates, plan);
    return g->failure ? g->failure : refusal;
}
