/* The blocks of a region. */
#include "plugin/region.h"

bool never_returns(basic_block bb)
{
    return EDGE_COUNT(bb->succs) == 0 && bb->index >= NUM_FIXED_BLOCKS;
}

static bool is_arithmetic(gimple *stmt)
{
    tree target = gimple_get_lhs(stmt);
    return gimple_clobber_p(stmt) ||
           (target && TREE_CODE(target) == SSA_NAME &&
            (is_gimple_assign(stmt) ||
             (gimple_call_builtin_p(stmt) && SCALAR_FLOAT_TYPE_P(TREE_TYPE(target)))));
}

class loop *next_nest(class loop *nest, std::vector<basic_block> *between)
{
    auto_vec<edge> exits = get_loop_exit_edges(nest);
    for (basic_block bb = exits.length() == 1 ? exits[0]->dest : nullptr;
         bb && bb->loop_father == loop_outer(nest) && single_pred_p(bb) && single_succ_p(bb);
         bb = single_succ(bb)) {
        for (gimple_stmt_iterator i = gsi_start_nondebug_bb(bb); !gsi_end_p(i);
             gsi_next_nondebug(&i))
            if (!is_arithmetic(gsi_stmt(i)))
                return nullptr;
        if (between)
            between->push_back(bb);
        class loop *next = single_succ(bb)->loop_father;
        if (next->header == single_succ(bb) && loop_outer(next) == loop_outer(nest))
            return next;
    }
    return nullptr;
}

region::region(const std::vector<class loop *> &nests, location_t place)
    : place(LOCATION_LOCUS(place))
{
    basic_block bb;
    for (class loop *each : nests) {
        basic_block *body = get_loop_body_in_dom_order(each);
        blocks.insert(blocks.end(), body, body + each->num_nodes);
        free(body);
        if (each != nests.back())
            next_nest(each, &blocks);
    }
    if (nests.empty()) {
        FOR_EACH_BB_FN (bb, cfun)
            if (!never_returns(bb))
                blocks.push_back(bb);
    } else {
        nest = nests.front();
        block_set.insert(blocks.begin(), blocks.end());
    }
    expanded_location where = expand_location(place);
    g = sdfg_create(IDENTIFIER_POINTER(DECL_NAME(cfun->decl)), where.file ? where.file : "");
    g->source = g->here = {where.line, where.column, this->place};
    g->relaxed = flag_unsafe_math_optimizations;
    g->keeps_errno = flag_errno_math;
}
