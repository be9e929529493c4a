#include "passes/pipeline.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/rows.h"
#include "passes/analysis/scans.h"
#include "passes/interface.h"
#include "passes/library/gemm.h"
#include "passes/memory/temporaries.h"
#include "passes/normalize/normalize.h"
#include "passes/profit.h"
#include "passes/schedule/schedule.h"

const sdfg_pass sdfg_passes[] = {
    {"structure", sdfg_structure, true},
    {"recover-loops", sdfg_recover_loops, true},
    {"simplify", sdfg_simplify, true},
    {"unflatten", sdfg_unflatten, true},
    {"scan-for-traps", sdfg_scan_for_traps, true},
    {"guard-row-tables", sdfg_guard_row_tables, true},
    {"add-scans", sdfg_add_scans, true},
    {"find-maps", sdfg_find_maps, true},
    {"distribute", sdfg_distribute, true},
    {"fission", sdfg_fission, true},
    {"recognize-gemms", sdfg_recognize_gemms, true},
    {"peel", sdfg_peel, false},
    {"wavefronts", sdfg_make_wavefronts, false},
    {"interchange", sdfg_interchange, false},
    {"promote-accumulators", sdfg_promote_accumulators, false},
    {"privatize", sdfg_privatize, false},
    {"histograms", sdfg_split_histograms, false},
    {"defer", sdfg_defer, false},
    {"tile", sdfg_tile, false},
    {"skim", sdfg_skim, false},
    {"coalesce", sdfg_coalesce_maps, false},
    {"split-interiors", sdfg_split_interiors, false},
    {"drop-scans", sdfg_drop_scans, false},
    {0},
};

static const sdfg_expander *const cpu_expanders[] = {&sdfg_packed_gemm, &sdfg_plain_gemm, NULL};

const char *sdfg_run_pass(const sdfg_pass *pass, sdfg *g)
{
    if (pass != sdfg_passes && sdfg_has_stmt(g->body, SDFG_STATES))
        return "the region is not yet structured";
    const char *refusal = pass->run(g);
    return g->failure ? g->failure : refusal;
}

static const char *run_passes(sdfg *g, bool portable)
{
    const char *refusal = NULL;
    for (const sdfg_pass *pass = sdfg_passes; pass->name && !refusal; pass++)
        if (pass->portable == portable)
            refusal = sdfg_run_pass(pass, g);
    return refusal;
}

static const char *make_cpu_versions(sdfg *g, const sdfg_options *options, sdfg_plan *plan,
                                     const sdfg_sym **estimates)
{
    int64_t scratch_bytes = 0;
    sdfg_gains gains = {0};
    sdfg_stmt *scans = sdfg_write_scans(g, plan);
    sdfg_choose_threads(g, scans, options->force);
    for (int isa = 0; isa < SDFG_ISA_COUNT; isa++) {
        if (!options->isas[isa])
            continue;
        const sdfg_target *target = &sdfg_targets[isa];
        sdfg_stmt *version = plan->cpu[isa] = sdfg_copy(g, g->body);
        SDFG_PUSH(g->arena, g->parts, ((sdfg_part){target->name, version}));
        sdfg_choose_vectors(g, version, target, options->force);
        if (!estimates[SDFG_SLOT_WORK])
            estimates[SDFG_SLOT_WORK] = sdfg_cycles(g, version);
        sdfg_choose_threads(g, version, options->force);
        sdfg_note_gains(g, version, &gains);
        const char *refusal = sdfg_expand_all(g, version, cpu_expanders, target, &scratch_bytes);
        if (refusal)
            return refusal;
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
    if (gains.needs_threads && !gains.threads && !options->force)
        return "scanning its subscripts would cost more than vectors gain";
    return plan->summary ? NULL : "neither vectors nor threads would make it faster";
}

const char *sdfg_compile(sdfg *g, const sdfg_options *options, sdfg_plan *plan)
{
    *plan = (sdfg_plan){.flags = (options->force ? SDFG_SITE_FORCED : 0) |
                                 (g->relaxed ? SDFG_SITE_RELAXED : 0)};
    const char *refusal = run_passes(g, true);
    if (refusal)
        return refusal;
    sdfg_stmt *portable = sdfg_copy(g, g->body);
    refusal = run_passes(g, false);
    refusal = refusal ? refusal : sdfg_lacks_parallelism(g);
    if (!refusal && !options->force)
        refusal = sdfg_not_worth_it(g);
    if (refusal)
        return refusal;
    g->here = g->source;
    const sdfg_sym *enough = options->force ? sdfg_int(g, 1) : sdfg_large_enough(g, portable);
    if (sdfg_equals(enough, 0))
        return "it is too small";
    if (!options->force)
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
