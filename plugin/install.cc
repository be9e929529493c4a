/* Putting a region in front of its nest:
 *
 *     entry; slots = inputs; if (sdfg_enter(&site, slots)) { outputs = slots; goto exit }; nest
 */
#include "plugin/emitter.h"
#include "plugin/loader.h"
#include "plugin/lower.h"

static tree text(const char *value)
{
    return value ? build_string_literal(strlen(value) + 1, value) : null_pointer_node;
}

static tree make_site(const region &r)
{
    const sdfg_plan &plan = r.plan;
    std::vector<tree> words(sizeof(sdfg_site) / sizeof(int64_t), null_pointer_node);
#define FIELD(name) offsetof(sdfg_site, name) / sizeof(int64_t)
    words[FIELD(runtime)] = text(runtime_path());
    words[FIELD(where)] =
        text(sdfg_format(r.g->arena, "%s:%d", remap_macro_filename(r.g->file), r.g->source.line));
    words[FIELD(flags)] = build_int_cst(ptr_type_node, plan.flags);
    words[FIELD(check)] = build_fold_addr_expr(lower_check(r));
    words[FIELD(guards)] = text(plan.guards);
    for (int isa = 0; isa < SDFG_ISA_COUNT; isa++)
        if (plan.cpu[isa])
            words[FIELD(cpu) + isa] =
                build_fold_addr_expr(lower_version(r, plan.cpu[isa], sdfg_isa(isa)));
    if (plan.device.host)
        words[FIELD(device)] =
            build_fold_addr_expr(lower_version(r, plan.device.host, SDFG_ISA_GENERIC));
    words[FIELD(device_source)] = text(plan.device.source);
#undef FIELD

    vec<constructor_elt, va_gc> *elements = nullptr;
    for (size_t i = 0; i < words.size(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), fold_convert(ptr_type_node, words[i]));
    tree type = build_array_type_nelts(ptr_type_node, words.size());
    tree site = build_decl(r.place, VAR_DECL, new_name("sdfg_site"), type);
    SET_DECL_ASSEMBLER_NAME(site, DECL_NAME(site));
    TREE_STATIC(site) = TREE_USED(site) = TREE_ADDRESSABLE(site) = 1;
    DECL_ARTIFICIAL(site) = DECL_IGNORED_P(site) = 1;
    DECL_INITIAL(site) = build_constructor(type, elements);
    TREE_STATIC(DECL_INITIAL(site)) = TREE_CONSTANT(DECL_INITIAL(site)) = 1;
    varpool_node::add(site);
    return site;
}

namespace
{

/* Writes SSA form into new blocks of the current function. */
struct installer : emitter {
    const region &r;
    basic_block current, original;

    explicit installer(const region &r) : emitter(r.g, r.place), r(r)
    {
        current = split_edge(loop_preheader_edge(r.nest));
        original = split_edge(single_succ_edge(current));
        remove_edge(single_succ_edge(current));
    }

    /* An input is fetched at its first use, so that a failed size test pays for no other. */
    tree variable(const sdfg_var *var) override
    {
        for (const boundary &input : r.inputs) {
            if (input.var != var || values[var])
                continue;
            tree source = unshare_expr(input.value);
            if (TREE_CODE(source) == ADDR_EXPR) {
                mark_addressable(TREE_OPERAND(source, 0));
                source = build_fold_addr_expr(TREE_OPERAND(source, 0));
            }
            tree own = compute(SSA_NAME, TREE_TYPE(source), source);
            suppress_warning(SSA_NAME_DEF_STMT(own));
            values[var] = convert(type_of(var->type), own);
        }
        return values.at(var);
    }

    void flush()
    {
        gimple_stmt_iterator end = gsi_last_bb(current);
        gsi_insert_seq_after(&end, code, GSI_CONTINUE_LINKING);
        code = nullptr;
    }

    /* The original must not look cold, or GCC would compile it for size. */
    void leave_if(tree test, basic_block to)
    {
        add(gimple_build_cond(NE_EXPR, test, boolean_false_node, nullptr, nullptr));
        flush();
        basic_block next = create_empty_bb(current);
        add_bb_to_loop(next, current->loop_father);
        make_edge(current, to, EDGE_TRUE_VALUE)->probability = profile_probability::even();
        edge on = make_edge(current, next, EDGE_FALSE_VALUE);
        on->probability = profile_probability::even();
        next->count = on->count();
        current = next;
    }

    void run_entry()
    {
        SDFG_EACH_CHILD (stmt, g->entry) {
            tree result = value(stmt->value), overflowed = take_overflow();
            if (overflowed)
                leave_if(overflowed, original);
            if (stmt->var)
                values[stmt->var] = compute(SSA_NAME, TREE_TYPE(result), result);
            else
                leave_if(result, original);
        }
    }

    void take_outputs(tree slots)
    {
        for (const boundary &output : r.outputs) {
            tree loaded = load_word(type_of(output.var->type), slots, output.var->slot);
            tree type = TREE_TYPE(output.value);
            gimple *copy = SSA_NAME_DEF_STMT(compute(SSA_NAME, type, convert(type, loaded)));
            flush();
            create_new_def_for(output.value, copy, gimple_assign_lhs_ptr(copy));
            update_stmt(copy);
        }
    }

    void run(tree site)
    {
        std::vector<basic_block> landings;
        for (edge exit : r.exits)
            landings.push_back(split_edge(exit));
        run_entry();
        tree slots = allocate_words(r.plan.slot_count);
        SDFG_EACH (var, g->vars)
            if ((*var)->role == SDFG_INPUT && (*var)->slot >= 0)
                store_word(slots, (*var)->slot, variable(*var));
        tree ran = call(gimple_build_call(loader_function(), 2, build_fold_addr_expr(site),
                                          unshare_expr(slots)),
                        word_type());
        leave_if(compute(EQ_EXPR, boolean_type_node, ran, build_zero_cst(word_type())), original);

        take_outputs(slots);
        for (size_t i = 1; i < landings.size(); i++) {
            tree type = type_of(r.exit_taken->type);
            leave_if(compute(EQ_EXPR, boolean_type_node, load_word(type, slots, r.exit_taken->slot),
                             build_int_cst(type, i)),
                     landings[i]);
        }
        flush();
        make_single_succ_edge(current, landings[0], EDGE_FALLTHRU);
    }
};

} // namespace

/* Outside the nest, a name that is no output has no value after a version has run. */
static void reset_debug_uses(const region &r, tree name)
{
    imm_use_iterator uses;
    gimple *use;
    FOR_EACH_IMM_USE_STMT (use, uses, name)
        if (gimple_debug_bind_p(use) && !r.contains(gimple_bb(use))) {
            gimple_debug_bind_reset_value(use);
            update_stmt(use);
        }
}

static void reset_debug_uses(const region &r)
{
    for (basic_block bb : r.blocks) {
        for (gphi_iterator at = gsi_start_phis(bb); !gsi_end_p(at); gsi_next(&at))
            reset_debug_uses(r, gimple_phi_result(at.phi()));
        for (gimple_stmt_iterator at = gsi_start_bb(bb); !gsi_end_p(at); gsi_next(&at))
            if (tree name = single_ssa_tree_operand(gsi_stmt(at), SSA_OP_DEF))
                reset_debug_uses(r, name);
    }
}

void install(const regions &all)
{
    for (const auto &r : all) {
        reset_debug_uses(*r);
        for (const fusion &chosen : r->fusions)
            apply_fusion(chosen);
    }
    free_dominance_info(CDI_DOMINATORS);
    for (const auto &r : all) {
        tree site = make_site(*r);
        installer(*r).run(site);
    }
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
}
