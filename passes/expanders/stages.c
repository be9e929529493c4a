/* Which nests are expanded when, and by what. */
#include "passes/expanders/expanders.h"
#include "passes/expanders/windows.h"

static bool is_nest(const sdfg_node *node)
{
    return sdfg_form_of(node)->is_nest;
}

static bool has_windows(const sdfg_node *node)
{
    sdfg_opcode opcode = node->opcode;
    return opcode == SDFG_LIB_CONV || opcode == SDFG_LIB_TRANSPOSED_CONV ||
           opcode == SDFG_LIB_EINSUM || opcode == SDFG_LIB_MAX_POOLING ||
           opcode == SDFG_LIB_AVERAGE_POOLING;
}

static bool is_only_loops(const sdfg_node *node)
{
    return is_nest(node) && node->opcode != SDFG_LIB_GEMM && !has_windows(node);
}

/* Offers each nest to some expanders, and leaves it if they all refuse. */
static void offer_nests(sdfg_stage *stage, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (!sdfg_is_nest(stmt) || sdfg_expand(stage, stmt, stmt->value))
            offer_nests(stage, stmt);
}

const char *sdfg_expand_nodes(sdfg *g)
{
    offer_nests(&(sdfg_stage){g, .ranked = (const sdfg_expander *[]){&sdfg_as_gemm, NULL}},
                g->body);
    return sdfg_expand_all(&(sdfg_stage){g, .ranked = sdfg_loop_expanders}, g->body, is_only_loops);
}

static const char *expand_windows(sdfg *g, sdfg_stmt *parent)
{
    static const sdfg_expander *const ranked[] = {&sdfg_im2row, NULL};
    const char *refusal = NULL;
    SDFG_EACH_CHILD (stmt, parent) {
        if (refusal || !sdfg_is_nest(stmt))
            refusal = refusal ? refusal : expand_windows(g, stmt);
        else if (has_windows(stmt->value) && !sdfg_keep_windows(g, stmt))
            refusal =
                sdfg_expand(&(sdfg_stage){g, .ranked = ranked, .last_resort = sdfg_loop_expanders},
                            stmt, stmt->value);
    }
    return refusal;
}

const char *sdfg_expand_windows(sdfg *g)
{
    offer_nests(&(sdfg_stage){g, .ranked = (const sdfg_expander *[]){&sdfg_gather, NULL}}, g->body);
    return expand_windows(g, g->body);
}

const char *sdfg_expand_nests(sdfg *g, sdfg_stmt *root, const sdfg_target *target,
                              int64_t *scratch_bytes)
{
    static const sdfg_expander *const tuned[] = {&sdfg_packed_gemm, &sdfg_direct_conv,
                                                 &sdfg_depthwise_conv, NULL};
    sdfg_stage stage = {g, target ? tuned : sdfg_loop_expanders, target, *scratch_bytes,
                        sdfg_loop_expanders};
    const char *refusal = sdfg_expand_all(&stage, root, is_nest);
    *scratch_bytes = stage.scratch_bytes;
    return refusal;
}
