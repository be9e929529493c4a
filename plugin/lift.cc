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

    sdfg_var *merge(tree result)
    {
        sdfg_var *&var = merges[result], *own = container(result);
        return var ? var : var = sdfg_new_var(g, own->name, own->type, SDFG_MERGE);
    }

    void leave(edge e)
    {
        int number = 0;
        while (r.exits[number] != e)
            number++;
        if (r.exit_taken)
            assign(r.exit_taken, sdfg_number(g, r.exit_taken->type, number));
        for (const boundary &output : r.outputs)
            if (dominated_by_p(CDI_DOMINATORS, e->src, gimple_bb(SSA_NAME_DEF_STMT(output.value))))
                assign(output.var, value(output.value));
    }

    /* Running off the end leaves the States. */
    void follow(edge e, sdfg_stmt *into)
    {
        out = into;
        if (e->flags & EDGE_COMPLEX) {
            refuse("it has a computed jump, or may throw");
        } else if (never_returns(e->dest)) {
            lift_dead_end(e->dest);
        } else if (labels.count(e->dest)) {
            for (gphi_iterator i = gsi_start_phis(e->dest); !gsi_end_p(i); gsi_next(&i)) {
                tree result = gimple_phi_result(i.phi());
                for (size_t part = 0; !virtual_operand_p(result) && part < parts_of(result).size();
                     part++)
                    assign(merge(parts_of(result)[part]),
                           value(parts_of(PHI_ARG_DEF_FROM_EDGE(i.phi(), e))[part]));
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
        if (AGGREGATE_TYPE_P(TREE_TYPE(target))) {
            begin_object(stmt);
            copy_object(address_of(target), gimple_assign_rhs1(stmt));
        } else if (COMPLEX_FLOAT_TYPE_P(TREE_TYPE(target))) {
            lift_complex(stmt);
        } else if (gimple_assign_single_p(stmt)) {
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

    void locate(location_t place)
    {
        if (LOCATION_LOCUS(place) == UNKNOWN_LOCATION)
            return;
        expanded_location where = expand_location(place);
        g->here = {where.line, where.column, LOCATION_LOCUS(place)};
    }

    static const char *volatile_name(gimple *stmt)
    {
        for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
            if (gimple_op(stmt, i) && TREE_THIS_VOLATILE(gimple_op(stmt, i)))
                return name_of(gimple_op(stmt, i));
        return "memory";
    }

    void lift_statement(gimple *stmt)
    {
        edge yes, no;
        locate(gimple_location(stmt));
        if (++statements > max_statements)
            refuse("it passes the limit of 3,000 statements");
        else if (gimple_has_volatile_ops(stmt))
            refuse(is_a<gasm *>(stmt) ? "it has inline assembly"
                                      : sdfg_format(g->arena, "it accesses the volatile '%s'",
                                                    volatile_name(stmt)));
        else if (stmt_could_throw_p(cfun, stmt) && !is_a<gcall *>(stmt))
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
            refuse(is_a<gasm *>(stmt) ? "it has inline assembly" : "it has a computed jump");
        if (refusal || !is_a<gcond *>(stmt))
            return;
        extract_true_false_edges_from_block(gimple_bb(stmt), &yes, &no);
        const sdfg_node *test = operation(gimple_cond_code(stmt), boolean_type_node,
                                          gimple_cond_lhs(stmt), gimple_cond_rhs(stmt), nullptr);
        follow(no, branch(out, test, yes));
    }

    static bool does_nothing(gimple *stmt)
    {
        return gimple_code(stmt) == GIMPLE_PREDICT || gimple_code(stmt) == GIMPLE_LABEL ||
               gimple_nop_p(stmt);
    }

    void annotate(const char *key, int value)
    {
        sdfg_attribute parts[SDFG_METADATA_ATTRIBUTES];
        parts[SDFG_METADATA_KEY].text = key;
        parts[SDFG_METADATA_VALUE].text = sdfg_format(g->arena, "%d", value);
        emit(SDFG_LIB_METADATA, {}, parts);
    }

    void lift_pragmas(const class loop *loop)
    {
        if (loop->safelen == INT_MAX)
            annotate("ivdep", 1);
        if (loop->unroll)
            annotate(SDFG_KEY_UNROLL, loop->unroll);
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
                for (tree part : parts_of(gimple_phi_result(i.phi())))
                    assign(part, sdfg_read(g, merge(part)));
        if (bb->loop_father && bb == bb->loop_father->header)
            lift_pragmas(bb->loop_father);
        for (gimple_stmt_iterator i = gsi_start_nondebug_bb(bb); !refusal && !gsi_end_p(i);
             gsi_next_nondebug(&i))
            if (gimple_clobber_p(gsi_stmt(i)))
                end_object(gimple_assign_lhs(gsi_stmt(i)));
            else if (!does_nothing(gsi_stmt(i)))
                lift_statement(gsi_stmt(i));
        if (!last || (!is_a<gcond *>(last) && !is_a<gswitch *>(last))) {
            /* No call that throws stays in a region. */
            edge on = find_fallthru_edge(bb->succs);
            if (single_succ_p(bb) || (on && last && is_gimple_call(last) &&
                                      EDGE_COUNT(bb->succs) == 2 && lookup_stmt_eh_lp(last) > 0))
                follow(on ? on : single_succ_edge(bb), state);
            else
                refuse("it has a computed jump, or may throw");
        }
    }

    void note_definition(tree name)
    {
        if (!is_used_outside(name))
            return;
        sdfg_var *own = container(name);
        r.outputs.push_back({sdfg_new_var(g, own->name, own->type, SDFG_OUTPUT), name});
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
            if (!is_inside(e->dest) && !never_returns(e->dest) && !(e->flags & EDGE_EH))
                r.exits.push_back(e);
    }

    void run()
    {
        if ((int)r.blocks.size() > max_blocks) {
            refuse("it has more than 600 basic blocks");
            return;
        }
        for (basic_block bb : r.blocks) {
            labels.emplace(bb, labels.size() + 1);
            if (bb_loop_depth(bb) - (r.nest ? (int)loop_depth(r.nest) : 1) >= max_depth)
                refuse("it has more than 12 levels of loops");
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
        for (basic_block bb : r.blocks)
            if (!refusal)
                lift_block(bb, states);
    }
};

} // namespace

const char *lift(region &r)
{
    flow_lifter lifting(r);
    lifting.run();
    r.statements = lifting.statements;
    r.may_access_errno = lifting.may_access_errno;
    SDFG_EACH_NESTED (stmt, r.g->body)
        if (r.may_access_errno && sdfg_sets_errno(r.g, stmt->value)) {
            r.g->here = stmt->source;
            lifting.refuse("it has an 'int *' that may point to errno, which it sets");
        }
    return lifting.refusal ? lifting.refusal : r.g->failure;
}
