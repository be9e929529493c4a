/* Lifting statements and control flow: a basic block becomes a State, an SSA name a container, and
 * a PHI a merge container that the edges assign. */
#include "plugin/lifter.h"

namespace
{

/* These bound the time spent on one nest. */
const int max_statements = 3000, max_blocks = 600, max_depth = 12, max_cases = 32;

struct flow_lifter : lifter {
    using lifter::lifter;
    std::map<basic_block, int> labels;
    std::map<tree, sdfg_var *> merges; /* by PHI result */
    int statements = 0;

    sdfg_var *merge(tree result)
    {
        sdfg_var *&var = merges[result], *own = container(result);
        return var ? var : var = sdfg_new_var(g, own->name, own->type, SDFG_MERGE);
    }

    void assign_output(sdfg_var *var, const sdfg_node *from)
    {
        sdfg_append(out, sdfg_assign(g, var, from));
    }

    /* A failed assertion, say. */
    static bool never_returns(basic_block bb)
    {
        return EDGE_COUNT(bb->succs) == 0 && bb->index >= NUM_FIXED_BLOCKS;
    }

    void leave(edge e)
    {
        int number = 0;
        while (r.exits[number] != e)
            number++;
        if (r.exit_taken)
            assign_output(r.exit_taken, sdfg_number(g, r.exit_taken->type, number));
        for (const boundary &output : r.outputs)
            if (dominated_by_p(CDI_DOMINATORS, e->src, gimple_bb(SSA_NAME_DEF_STMT(output.value))))
                assign_output(output.var, value(output.value));
    }

    /* Running off the end leaves the States. */
    void follow(edge e, sdfg_stmt *into)
    {
        out = into;
        if (e->flags & EDGE_COMPLEX) {
            refuse("it has a computed jump, or may throw");
        } else if (never_returns(e->dest)) {
            sdfg_append(out, sdfg_trap(g, "no assertion fails"));
        } else if (labels.count(e->dest)) {
            for (gphi_iterator i = gsi_start_phis(e->dest); !gsi_end_p(i); gsi_next(&i)) {
                tree result = gimple_phi_result(i.phi());
                if (!virtual_operand_p(result))
                    assign_output(merge(result), value(PHI_ARG_DEF_FROM_EDGE(i.phi(), e)));
            }
            sdfg_append(out, sdfg_new_stmt(g, SDFG_EDGE))->label = labels[e->dest];
        } else if (r.nest) {
            leave(e);
        }
    }

    sdfg_stmt *branch(sdfg_stmt *into, const sdfg_node *test, edge taken)
    {
        sdfg_stmt *choice = sdfg_append(into, sdfg_if(g, test));
        follow(taken, choice->first);
        return choice->last;
    }

    void lift_switch(gswitch *stmt)
    {
        sdfg_stmt *rest = out;
        tree index = gimple_switch_index(stmt), type = TREE_TYPE(index);
        if (gimple_switch_num_labels(stmt) > max_cases)
            refuse("it has a switch with many cases");
        for (unsigned i = 1; !refusal && i < gimple_switch_num_labels(stmt); i++) {
            tree label = gimple_switch_label(stmt, i), low = fold_convert(type, CASE_LOW(label));
            tree high = CASE_HIGH(label) ? fold_convert(type, CASE_HIGH(label)) : low;
            const sdfg_node *test = sdfg_binary(
                g, SDFG_OP_AND, operation(LE_EXPR, boolean_type_node, low, index, nullptr),
                operation(LE_EXPR, boolean_type_node, index, high, nullptr));
            rest = branch(rest, test, gimple_switch_edge(cfun, stmt, i));
        }
        follow(gimple_switch_default_edge(cfun, stmt), rest);
    }

    void lift_assignment(gassign *stmt)
    {
        tree target = gimple_assign_lhs(stmt);
        fusion fused;
        if (gimple_assign_single_p(stmt)) {
            assign(target, value(gimple_assign_rhs1(stmt)));
        } else if (choose_fusion(stmt, &fused)) {
            const sdfg_node *factor = value(gimple_assign_rhs1(fused.product));
            const sdfg_node *addend = value(gimple_op(stmt, 2 - fused.operand));
            const sdfg_node *&negated = fused.operand ? factor : addend;
            if (gimple_assign_rhs_code(stmt) == MINUS_EXPR)
                negated = sdfg_unary(g, SDFG_OP_NEG, negated);
            assign(target, sdfg_ternary(g, SDFG_OP_FMA, factor,
                                        value(gimple_assign_rhs2(fused.product)), addend));
            r.fusions.push_back(fused);
        } else {
            assign(target, operation(gimple_assign_rhs_code(stmt), TREE_TYPE(target),
                                     gimple_assign_rhs1(stmt), gimple_assign_rhs2(stmt),
                                     gimple_assign_rhs3(stmt)));
        }
    }

    /* Whether a built-in takes and gives only numbers, and changes nothing but errno. */
    static bool is_maths(gcall *call)
    {
        tree function = gimple_call_fndecl(call), result = TREE_TYPE(TREE_TYPE(function));
        cgraph_node *node = cgraph_node::get(function);
        bool floats = false;
        for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
            tree type = TREE_TYPE(gimple_call_arg(call, i));
            floats |= SCALAR_FLOAT_TYPE_P(type);
            if (POINTER_TYPE_P(type))
                return false;
        }
        switch (DECL_FUNCTION_CODE(function)) {
            CASE_FLT_FN(BUILT_IN_GAMMA) : CASE_FLT_FN(BUILT_IN_LGAMMA) : return false;
        default:
            return floats && !(node && node->definition) && !stdarg_p(TREE_TYPE(function)) &&
                   prototype_p(TREE_TYPE(function)) &&
                   (SCALAR_FLOAT_TYPE_P(result) || INTEGRAL_TYPE_P(result));
        }
    }

    const sdfg_node *maths_call(gcall *call)
    {
        built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
        std::vector<const sdfg_node *> arguments;
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
            arguments.push_back(value(gimple_call_arg(call, i)));
        if (code == BUILT_IN_SQRT || code == BUILT_IN_SQRTF)
            return sdfg_unary(g, SDFG_OP_SQRT, arguments[0]);
        sdfg_attribute name;
        name.text = sdfg_format(g->arena, "%s", maths_name(code));
        return sdfg_library(g, SDFG_LIB_CMATH, sdfg_one(scalar_of(gimple_call_return_type(call))),
                            arguments.size(), arguments.data(), &name);
    }

    /* Copies in a helper's graph, on new containers. */
    const sdfg_node *helper_call(gcall *call, const region &helper)
    {
        sdfg_rewriter import = {};
        import.g = g;
        std::vector<sdfg_var *> own;
        SDFG_EACH (var, helper.g->vars) {
            sdfg_role role = (*var)->role == SDFG_INPUT ? SDFG_LOCAL : (*var)->role;
            own.push_back(sdfg_new_var(g, (*var)->name, (*var)->type, role));
            sdfg_bind_var(&import, *var, own.back());
        }
        for (const boundary &input : helper.inputs) {
            sdfg_var *var = own[input.var->id];
            bool is_argument = TREE_CODE(input.value) == INTEGER_CST;
            unsigned position = is_argument ? tree_to_uhwi(input.value) : 0;
            const sdfg_node *from = !is_argument ? value(input.value)
                                    : position < gimple_call_num_args(call)
                                        ? value(gimple_call_arg(call, position))
                                        : nullptr;
            /* Callers promote small integers. */
            if (from && from->type.scalar == SDFG_I32 && sdfg_size(var->type.scalar) < 4)
                from = convert(var->type.scalar, from);
            if (!from || !sdfg_same_type(from->type, var->type))
                return refuse("it calls a function with the wrong arguments");
            assign_output(var, from);
        }
        statements += helper.statements;
        may_access_errno |= helper.may_access_errno;
        sdfg_append_children(out, sdfg_rewrite(&import, sdfg_copy(g, helper.g->body)));
        return helper.result ? sdfg_read(g, own[helper.result->id]) : nullptr;
    }

    void lift_call(gcall *call)
    {
        tree function = gimple_call_fndecl(call), target = gimple_call_lhs(call);
        const region *helper = function ? find_helper(function) : nullptr;
        const sdfg_node *result;
        if (gimple_call_builtin_p(call, BUILT_IN_PREFETCH))
            return;
        if (gimple_call_builtin_p(call, BUILT_IN_NORMAL) && is_maths(call))
            result = maths_call(call);
        else if (helper && helper->g->relaxed == g->relaxed &&
                 helper->g->keeps_errno == g->keeps_errno)
            result = helper_call(call, *helper);
        else
            result = refuse(function ? sdfg_format(g->arena, "it calls '%s'", fndecl_name(function))
                                     : "it calls an unknown function");
        if (target && !result)
            refuse("it uses the result of a function that gives none");
        else if (target)
            assign(target, result);
        else if (result)
            assign_output(sdfg_new_var(g, "unused", result->type, SDFG_LOCAL), result);
    }

    void lift_return(greturn *stmt)
    {
        if (tree returned = gimple_return_retval(stmt)) {
            const sdfg_node *from = value(returned);
            r.result = r.result ? r.result : sdfg_new_var(g, "result", from->type, SDFG_MERGE);
            assign_output(r.result, from);
        }
    }

    void locate(location_t place)
    {
        if (LOCATION_LOCUS(place) == UNKNOWN_LOCATION)
            return;
        expanded_location where = expand_location(place);
        g->here = {where.line, where.column, LOCATION_LOCUS(place)};
    }

    void lift_statement(gimple *stmt)
    {
        edge yes, no;
        locate(gimple_location(stmt));
        if (++statements > max_statements)
            refuse("it is too large");
        else if (gimple_has_volatile_ops(stmt))
            refuse("it accesses volatile memory");
        else if (stmt_could_throw_p(cfun, stmt))
            refuse("it may throw");
        else if (gassign *assignment = dyn_cast<gassign *>(stmt))
            lift_assignment(assignment);
        else if (gcall *call = dyn_cast<gcall *>(stmt))
            lift_call(call);
        else if (gswitch *cases = dyn_cast<gswitch *>(stmt))
            lift_switch(cases);
        else if (greturn *end = dyn_cast<greturn *>(stmt))
            lift_return(end);
        else if (!is_a<gcond *>(stmt))
            refuse("it has inline assembly, or a computed jump");
        if (refusal || !is_a<gcond *>(stmt))
            return;
        extract_true_false_edges_from_block(gimple_bb(stmt), &yes, &no);
        const sdfg_node *test = operation(gimple_cond_code(stmt), boolean_type_node,
                                          gimple_cond_lhs(stmt), gimple_cond_rhs(stmt), nullptr);
        follow(no, branch(out, test, yes));
    }

    static bool is_object(gimple *, tree base, tree, void *object) { return base == object; }

    bool is_used_outside(tree object) const
    {
        basic_block bb;
        FOR_EACH_BB_FN (bb, cfun)
            for (gimple_stmt_iterator i = gsi_start_nondebug_bb(bb);
                 !is_inside(bb) && !gsi_end_p(i); gsi_next_nondebug(&i))
                if (!gimple_clobber_p(gsi_stmt(i)) &&
                    walk_stmt_load_store_ops(gsi_stmt(i), object, is_object, is_object))
                    return true;
        return false;
    }

    void lift_clobber(tree object)
    {
        if (!r.nest || !VAR_P(object) || is_global_var(object) || TREE_ADDRESSABLE(object) ||
            is_used_outside(object))
            return;
        const sdfg_node *array = sdfg_read(g, address_of_object(object));
        sdfg_append(out, sdfg_block(g, sdfg_library(g, SDFG_LIB_DISCARD, sdfg_one(SDFG_VOID), 1,
                                                    &array, nullptr)));
    }

    static bool does_nothing(gimple *stmt)
    {
        return gimple_code(stmt) == GIMPLE_PREDICT || gimple_code(stmt) == GIMPLE_LABEL ||
               gimple_nop_p(stmt);
    }

    void lift_block(basic_block bb, sdfg_stmt *states)
    {
        gimple *last = gsi_stmt(gsi_last_nondebug_bb(bb));
        if (last)
            locate(gimple_location(last));
        sdfg_stmt *state = out = sdfg_append(states, sdfg_new_stmt(g, SDFG_STATE));
        state->label = labels[bb];
        for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
            if (!virtual_operand_p(gimple_phi_result(i.phi())))
                assign(gimple_phi_result(i.phi()), sdfg_read(g, merge(gimple_phi_result(i.phi()))));
        for (gimple_stmt_iterator i = gsi_start_nondebug_bb(bb); !refusal && !gsi_end_p(i);
             gsi_next_nondebug(&i))
            if (gimple_clobber_p(gsi_stmt(i)))
                lift_clobber(gimple_assign_lhs(gsi_stmt(i)));
            else if (!does_nothing(gsi_stmt(i)))
                lift_statement(gsi_stmt(i));
        if (!last || (!is_a<gcond *>(last) && !is_a<gswitch *>(last))) {
            if (single_succ_p(bb))
                follow(single_succ_edge(bb), state);
            else
                refuse("it has a computed jump, or may throw");
        }
    }

    void note_definition(tree name)
    {
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST (use, uses, name)
            if (!is_gimple_debug(USE_STMT(use)) && !is_inside(gimple_bb(USE_STMT(use)))) {
                sdfg_var *own = container(name);
                r.outputs.push_back({sdfg_new_var(g, own->name, own->type, SDFG_OUTPUT), name});
                return;
            }
    }

    void find_boundary(basic_block bb)
    {
        for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
            if (!virtual_operand_p(gimple_phi_result(i.phi())))
                note_definition(gimple_phi_result(i.phi()));
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            tree target = gimple_get_lhs(gsi_stmt(i));
            if (target && TREE_CODE(target) == SSA_NAME)
                note_definition(target);
            else if (target)
                is_stored[get_base_address(target)] = true;
        }
        for (edge e : bb->succs)
            if (!is_inside(e->dest) && !never_returns(e->dest))
                r.exits.push_back(e);
    }

    std::vector<basic_block> blocks() const
    {
        std::vector<basic_block> all;
        basic_block bb;
        if (r.nest) {
            basic_block *body = get_loop_body_in_dom_order(r.nest);
            all.assign(body, body + r.nest->num_nodes);
            free(body);
        } else {
            FOR_EACH_BB_FN (bb, cfun)
                if (!never_returns(bb))
                    all.push_back(bb);
        }
        return all;
    }

    void run()
    {
        if ((r.nest ? (int)r.nest->num_nodes : n_basic_blocks_for_fn(cfun)) > max_blocks) {
            refuse("it is too large");
            return;
        }
        std::vector<basic_block> all = blocks();
        for (basic_block bb : all) {
            labels.emplace(bb, labels.size() + 1);
            if (bb_loop_depth(bb) - (r.nest ? (int)loop_depth(r.nest) : 1) >= max_depth)
                refuse("it is too deep");
            if (r.nest)
                find_boundary(bb);
        }
        if (r.nest && r.exits.empty())
            refuse("it never ends");
        if (r.exits.size() > 1)
            r.exit_taken = sdfg_new_var(g, "exit", sdfg_one(SDFG_I32), SDFG_OUTPUT);
        sdfg_stmt *states = sdfg_append(g->body, sdfg_new_stmt(g, SDFG_STATES));
        follow(r.nest ? loop_preheader_edge(r.nest)
                      : single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
               sdfg_append(states, sdfg_new_stmt(g, SDFG_STATE)));
        for (basic_block bb : all)
            if (!refusal)
                lift_block(bb, states);
    }
};

} // namespace

const char *maths_name(built_in_function code)
{
    const char prefix[] = "__builtin_";
    tree function = builtin_decl_explicit(code);
    const char *name = function ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

region::region(class loop *nest, location_t place) : nest(nest), place(LOCATION_LOCUS(place))
{
    expanded_location where = expand_location(place);
    g = sdfg_create(IDENTIFIER_POINTER(DECL_NAME(cfun->decl)), where.file ? where.file : "");
    g->source = g->here = {where.line, where.column, this->place};
    g->relaxed = flag_unsafe_math_optimizations;
    g->keeps_errno = flag_errno_math;
}

const char *lift(region &r)
{
    flow_lifter lifting(r);
    lifting.run();
    r.statements = lifting.statements;
    r.may_access_errno = lifting.may_access_errno;
    SDFG_EACH_NESTED (stmt, r.g->body)
        if (r.may_access_errno && sdfg_sets_errno(r.g, stmt->value))
            lifting.refuse("it sets errno, and may access it too");
    return lifting.refusal;
}
