/* fmin and fmax are a comparison, except for NaNs and zeros of both signs. What those give is the
 * library's choice, so they still go to it.
 *
 *     m = fmax(a, b)
 *     =>  m = a < b ? b : a;  if (neither is less, and their bits differ) m = fmax(a, b)
 */
#include "passes/analysis/cost.h"
#include "passes/recognize/formulas.h"
#include "passes/schedule/schedule.h"

static const sdfg_node *bits_of(sdfg *g, const sdfg_node *real)
{
    return sdfg_tasklet(g, SDFG_OP_BITCAST,
                        sdfg_one(sdfg_integer(sdfg_size(real->type.scalar), true)), 1, &real);
}

static const sdfg_node *compare_first(sdfg_rewriter *r, const sdfg_node *node)
{
    sdfg *g = r->g;
    bool least = sdfg_is_named(node, "fmin");
    if (sdfg_is_op(node, SDFG_OP_CHOOSE) || !node->arity)
        return node;
    if (!least && !sdfg_is_named(node, "fmax"))
        return NULL;
    const sdfg_node *in[2];
    sdfg_stmt *steps = sdfg_new_stmt(g, SDFG_SEQUENCE);
    for (int i = 0; i < 2; i++)
        in[i] = sdfg_hold(g, steps, "t", sdfg_rewrite_node(r, node->inputs[i]));
    const sdfg_node *less =
        sdfg_hold(g, steps, "less", sdfg_binary(g, SDFG_OP_QUIET_LT, in[0], in[1]));
    const sdfg_node *ordered =
        sdfg_binary(g, SDFG_OP_OR, less, sdfg_binary(g, SDFG_OP_QUIET_LT, in[1], in[0]));
    const sdfg_node *settled = sdfg_binary(
        g, SDFG_OP_OR, ordered, sdfg_binary(g, SDFG_OP_EQ, bits_of(g, in[0]), bits_of(g, in[1])));
    sdfg_var *extreme = sdfg_new_var(g, "extreme", node->type, SDFG_MERGE);
    sdfg_append(steps, sdfg_assign(g, extreme,
                                   sdfg_ternary(g, SDFG_OP_BLEND, less, in[!least], in[least])));
    sdfg_stmt *call =
        sdfg_assign(g, extreme, sdfg_library(g, node->opcode, node->type, 2, in, node->attributes));
    sdfg_annotate(g, sdfg_append(steps, sdfg_when(g, sdfg_negate_test(g, settled), call))->first,
                  SDFG_KEY_RARE, "for NaNs and zeros");
    sdfg_insert_children(r->context, steps);
    return sdfg_read(g, extreme);
}

const char *sdfg_inline_extremes(sdfg *g)
{
    SDFG_EACH_NESTED (stmt, g->body)
        if (sdfg_node_calls(stmt->value, SDFG_LIB_CMATH) && !sdfg_is_nest(stmt)) {
            g->here = stmt->source;
            stmt->value = sdfg_rewrite_node(
                &(sdfg_rewriter){.g = g, .hook = compare_first, .context = stmt}, stmt->value);
        }
    return NULL;
}
