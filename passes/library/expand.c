#include "passes/library/expand.h"

#include "passes/analysis/access.h"

static sdfg_use declared_use(sdfg *g, const sdfg_expander *expander, const sdfg_node *node,
                             const sdfg_var *base)
{
    const sdfg_library_info *info = &sdfg_libraries[node->opcode];
    unsigned use = base->role == SDFG_SCRATCH ? SDFG_USE_READ_WRITE : SDFG_USE_SCALAR;
    for (int i = 0; i < info->attribute_count; i++)
        if (info->attributes[i].kind == SDFG_ATTRIBUTE_NODE) {
            sdfg_accesses all = {0};
            sdfg_add_accesses(g, &all, NULL, node->attributes[i].node);
            SDFG_EACH (access, all)
                use |= access->memlet->base == base ? expander->uses[i] : 0;
        }
    return (sdfg_use)use;
}

/* A row that the replacement loads counts as its table. */
static const sdfg_var *table_of(const sdfg_stmt *replacement, const sdfg_var *base)
{
    SDFG_EACH_NESTED (stmt, replacement)
        if (stmt->var == base && stmt->value->kind == SDFG_LOAD)
            return table_of(replacement, stmt->value->memlet.base);
    return base;
}

static const char *undeclared_use(const sdfg_expander *expander, const sdfg_expansion *expansion)
{
    sdfg *g = expansion->g;
    sdfg_accesses all = sdfg_accesses_in(g, expansion->replacement);
    SDFG_EACH (access, all) {
        const sdfg_var *base = table_of(expansion->replacement, access->memlet->base);
        if (!(declared_use(g, expander, expansion->node, base) &
              (access->writes ? SDFG_USE_WRITE : SDFG_USE_READ)))
            return sdfg_format(g->arena, "it %s '%s' without declaring so",
                               access->writes ? "writes" : "reads", base->name);
    }
    return NULL;
}

const char *sdfg_expand(sdfg *g, sdfg_stmt *block, const sdfg_expander *const *ranked,
                        const sdfg_target *target, int64_t *scratch_bytes)
{
    const char *reasons = "no expander takes it";
    for (; *ranked; ranked++) {
        if ((*ranked)->opcode != block->value->opcode)
            continue;
        g->here = block->source;
        sdfg_expansion expansion = {g, block->value, target, sdfg_new_stmt(g, SDFG_SEQUENCE), 0};
        const char *refusal = (*ranked)->expand(&expansion);
        refusal = refusal ? refusal : undeclared_use(*ranked, &expansion);
        if (refusal) {
            reasons = sdfg_format(g->arena, "%s; %s: %s", reasons, (*ranked)->name, refusal);
            continue;
        }
        SDFG_EACH_NESTED (stmt, expansion.replacement)
            sdfg_inherit_metadata(g, stmt, block);
        sdfg_replace_with_children(block, expansion.replacement);
        if (expansion.scratch_bytes > *scratch_bytes)
            *scratch_bytes = expansion.scratch_bytes;
        return NULL;
    }
    return reasons;
}

const char *sdfg_expand_all(sdfg *g, sdfg_stmt *root, const sdfg_expander *const *ranked,
                            const sdfg_target *target, int64_t *scratch_bytes)
{
    const char *refusal = NULL;
    SDFG_EACH_CHILD (stmt, root)
        if (!refusal)
            refusal = (sdfg_is_gemm(stmt) ? sdfg_expand : sdfg_expand_all)(g, stmt, ranked, target,
                                                                           scratch_bytes);
    return refusal;
}
