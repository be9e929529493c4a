/* The pass: try each outermost loop, and if it is left alone, the loops inside it. */
#include "plugin/loader.h"
#include "plugin/lower.h"

#include "plugin-version.h"

extern "C" {
#include "ir/validate.h"
#include "offload/offload.h"
#include "passes/recognize/recognize.h"
#include "plugin/arguments.h"
}

__attribute__((visibility("default"))) int plugin_is_GPL_compatible;

static sdfg_arguments arguments;

static sdfg_options options_for_function()
{
    sdfg_options options = {};
    options.offload = sdfg_offload;
    bool chosen = false;
    for (int isa = 0; isa < SDFG_ISA_COUNT; isa++)
        chosen |= options.isas[isa] = arguments.isas[isa];
    if (!chosen) {
        options.isas[SDFG_ISA_AVX2] = !TARGET_AVX512BW;
        options.isas[SDFG_ISA_AVX512] = true;
    }
    return options;
}

/* Why nothing in the current function may change, or null. */
static const char *function_obstacle()
{
    if (!TARGET_LP64 || !TARGET_SSE2 || ix86_fpmath != FPMATH_SSE || ix86_abi != SYSV_ABI)
        return "the target is not x86-64 with SSE arithmetic";
    if (flag_sanitize || flag_sanitize_coverage || profile_arc_flag || flag_trapv ||
        flag_instrument_function_entry_exit)
        return "the code is instrumented";
    if (cfun->calls_setjmp || cfun->has_nonlocal_label)
        return "the function calls setjmp, or has a non-local label";
    return nullptr;
}

static void dump(const region &r, const char *name, const char *stage)
{
    const char *ending = sdfg_format(r.g->arena, "%s%s", name, stage);
    const char *path =
        arguments.dump ? sdfg_dump(arguments.dump, r.g, ending, r.plan.device.source) : nullptr;
    if (path)
        fatal_error(r.place, "sdfg: cannot write %qs: %m", path);
}

static void validate(const region &r)
{
    if (const char *fault = flag_checking ? sdfg_validate(r.g) : nullptr)
        internal_error("sdfg: invalid graph: %s", fault);
}

/* `name` tells its dumps from those of another region at the same place. */
static const char *raise(region &r, const char *name = "")
{
    const char *refusal = function_obstacle();
    if (refusal || (refusal = lift(r)))
        return refusal;
    validate(r);
    dump(r, name, ".lifted");
    r.g->forced = arguments.force;
    if ((refusal = sdfg_raise(r.g)))
        return refusal;
    validate(r);
    dump(r, name, ".raised");
    return nullptr;
}

static const char *compile(region &r, const char *name = "")
{
    sdfg_options options = options_for_function();
    if (const char *refusal = sdfg_compile(r.g, &options, &r.plan))
        return refusal;
    validate(r);
    dump(r, name, "");
    return nullptr;
}

static dump_user_location_t location_of(class loop *nest)
{
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(nest->header));
    if (test && LOCATION_LOCUS(gimple_location(test)))
        return test;
    for (edge exit : get_loop_exit_edges(nest))
        if ((test = gsi_stmt(gsi_last_nondebug_bb(exit->src))) &&
            LOCATION_LOCUS(gimple_location(test)))
            return test;
    return dump_user_location_t::from_function_decl(cfun->decl);
}

static void report(const region &r, dump_user_location_t where, const char *refusal)
{
    if (!dump_enabled_p())
        return;
    const char *nodes = sdfg_annotation(r.g->body, SDFG_KEY_NODES), *obstacle = r.plan.no_device;
    nodes = nodes ? sdfg_format(r.g->arena, "; recognised %s", nodes) : "";
    if (refusal)
        dump_printf_loc(MSG_MISSED_OPTIMIZATION, where, "sdfg: left alone: %s%s\n", refusal, nodes);
    else
        dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, where, "sdfg: %s%s; %s%s\n", r.plan.summary, nodes,
                        obstacle ? "no GPU version: " : "offloadable", obstacle ? obstacle : "");
}

static void compile_nests(class loop *outer, regions &compiled);

struct raised_nest {
    std::unique_ptr<region> r;
    const char *refusal;
};

static void compile_alone(raised_nest &each, regions &compiled)
{
    class loop *nest = each.r->nest;
    const char *refusal = each.refusal ? each.refusal : compile(*each.r);
    report(*each.r, location_of(nest), refusal);
    if (refusal) {
        each.r.reset();
        compile_nests(nest, compiled);
    } else {
        compiled.push_back(std::move(each.r));
    }
}

/* Makes one region of nests that follow one another, if that fuses them; or else one of each. */
static void compile_run(std::vector<raised_nest> &run, regions &compiled)
{
    std::vector<class loop *> nests;
    std::vector<const sdfg *> graphs;
    for (const raised_nest &each : run) {
        nests.push_back(each.r->nest);
        graphs.push_back(each.r->g);
    }
    std::unique_ptr<region> all;
    if (sdfg_may_join(graphs.data(), graphs.size()))
        all.reset(new region(nests, run.front().r->place));
    if (all && !raise(*all, "-joined") && sdfg_annotation(all->g->body, SDFG_KEY_JOINED) &&
        !compile(*all, "-joined")) {
        for (class loop *nest : nests)
            report(*all, location_of(nest), nullptr);
        compiled.push_back(std::move(all));
    } else {
        for (raised_nest &each : run)
            compile_alone(each, compiled);
    }
    run.clear();
}

static void compile_nests(class loop *outer, regions &compiled)
{
    std::set<class loop *> followers;
    for (class loop *nest = outer->inner; nest; nest = nest->next)
        followers.insert(next_nest(nest));
    for (class loop *first = outer->inner; first; first = first->next) {
        std::vector<raised_nest> run;
        for (class loop *nest = followers.count(first) ? nullptr : first; nest;
             nest = next_nest(nest)) {
            raised_nest each = {
                std::unique_ptr<region>(new region({nest}, location_of(nest).get_location_t())),
                nullptr};
            each.refusal = raise(*each.r);
            bool joins = !each.refusal && sdfg_is_stage(each.r->g);
            if (!joins || run.size() == SDFG_MAX_JOINED)
                compile_run(run, compiled);
            if (joins)
                run.push_back(std::move(each));
            else
                compile_alone(each, compiled);
        }
        compile_run(run, compiled);
    }
}

namespace
{

const pass_data description = {
    GIMPLE_PASS, "sdfg", OPTGROUP_LOOP, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

struct sdfg_gimple_pass : gimple_opt_pass {
    sdfg_gimple_pass() : gimple_opt_pass(description, g) {}

    bool gate(function *f) override { return !is_new_function(f->decl); }

    unsigned execute(function *f) override
    {
        if (!function_obstacle())
            remember_helper();
        if (number_of_loops(f) <= 1)
            return 0;
        regions compiled;
        loop_optimizer_init(LOOPS_NORMAL);
        compile_nests(loops_for_fn(f)->tree_root, compiled);
        if (!compiled.empty())
            install(compiled);
        loop_optimizer_finalize();
        finish_new_functions();
        return compiled.empty() ? 0 : TODO_cleanup_cfg | TODO_rebuild_alias;
    }
};

} // namespace

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *version)
{
    if (strcmp(version->basever, gcc_version.basever) != 0) {
        error("sdfg: this plugin was built for GCC %s", gcc_version.basever);
        return 1;
    }
    for (int i = 0; i < plugin->argc; i++) {
        const plugin_argument &each = plugin->argv[i];
        if (const char *fault = sdfg_parse_argument(&arguments, each.key, each.value))
            error("sdfg: bad argument %<%s%s%s%>: %s", each.key, each.value ? "=" : "",
                  each.value ? each.value : "", fault);
    }
    /* Here inlining is done, and loops still have the shape of their source. */
    register_pass_info position = {new sdfg_gimple_pass, "cunrolli", 1, PASS_POS_INSERT_BEFORE};
    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
    register_helper_roots(plugin->base_name);
    register_loader(plugin->base_name);
    return 0;
}
