#include "passes/library/calls.h"

#include "passes/expanders/expanders.h"
#include "passes/recognize/recognize.h"

#include <string.h>

static const char *expand_load(sdfg_expansion *x)
{
    sdfg *g = x->g;
    if (!x->inputs[0]->var)
        return "it has a fixed address";
    x->output = sdfg_load(g, (sdfg_memlet){x->inputs[0]->var, sdfg_int(g, 0), x->node->type,
                                           .alignment = 1, .typed = true});
    return NULL;
}

static const char *expand_to_nothing(sdfg_expansion *x)
{
    (void)x;
    return NULL;
}

static const char *expand_to_trap(sdfg_expansion *x)
{
    sdfg_append(x->replacement,
                sdfg_trap(x->g, x->stmt->reason ? x->stmt->reason : "no assertion fails"));
    return NULL;
}

static const sdfg_expander load = {"load", SDFG_LIB_LOAD_CONST, .inputs = {SDFG_USE_READ},
                                   .expand = expand_load};
static const sdfg_expander metadata = {"nothing", SDFG_LIB_METADATA, .expand = expand_to_nothing};
static const sdfg_expander unreachable = {"nothing", SDFG_LIB_UNREACHABLE,
                                          .expand = expand_to_nothing};
static const sdfg_expander assertion = {"guard", SDFG_LIB_ASSERT, .expand = expand_to_trap};
static const sdfg_expander trap = {"guard", SDFG_LIB_TRAP, .expand = expand_to_trap};

static bool is_constant_call(const sdfg_node *node)
{
    bool numbers = node->arity && node->type.scalar != SDFG_PTR && node->type.scalar != SDFG_VOID;
    for (int i = 0; i < node->arity; i++)
        numbers &= node->inputs[i]->type.scalar != SDFG_PTR;
    return numbers && node->opcode == SDFG_LIB_CALL &&
           sdfg_equals(node->attributes[SDFG_CALL_CONSTANT].sym, 1);
}

static bool is_unknown_call(const sdfg_node *node)
{
    return (node->opcode == SDFG_LIB_CALL && !is_constant_call(node)) ||
           node->opcode == SDFG_LIB_INVOKE;
}

static bool is_short_lived(const sdfg_node *node)
{
    switch (node->opcode) {
    case SDFG_LIB_CALL:
    case SDFG_LIB_BLAS_CALL:
    case SDFG_LIB_CMATH:
    case SDFG_LIB_PREFETCH:
    case SDFG_LIB_DISCARD:
    case SDFG_LIB_ALLOCA:
    case SDFG_LIB_FREE: return false;
    default: return true;
    }
}

static bool name_node(void *region, const sdfg_node *node)
{
    sdfg *g = region;
    if (node->kind != SDFG_LIBRARY || node->opcode == SDFG_LIB_DISCARD ||
        node->opcode == SDFG_LIB_WITH || node->opcode == SDFG_LIB_CMATH ||
        (node->opcode == SDFG_LIB_ALLOCA &&
         node->attributes->sym->range.low == node->attributes->sym->range.high))
        return false;
    sdfg_name_node(g, g->body, sdfg_node_name(g, node->opcode));
    return false;
}

static const char *expand_blas(sdfg *g, sdfg_stmt *parent)
{
    static const sdfg_expander *const ranked[] = {&sdfg_blas_loops, &sdfg_blas_call, NULL};
    const char *refusal = NULL;
    SDFG_EACH_CHILD (stmt, parent) {
        const sdfg_node *call = stmt->value;
        if (refusal || !call || call->kind != SDFG_LIBRARY || !is_unknown_call(call)) {
            refusal = refusal ? refusal : expand_blas(g, stmt);
            continue;
        }
        const char *name = call->attributes[SDFG_CALL_FUNCTION].text;
        bool is_blas = !sdfg_expand(&(sdfg_stage){g, .ranked = ranked}, stmt, call);
        sdfg_name_node(g, g->body, is_blas ? name : sdfg_node_name(g, call->opcode));
        if (!is_blas)
            return sdfg_format(g->arena, "it calls '%.*s'%s on line %d", (int)strcspn(name, "."),
                               name, call->opcode == SDFG_LIB_INVOKE ? ", which may throw," : "",
                               stmt->source.line);
    }
    return refusal;
}

const char *sdfg_expand_calls(sdfg *g)
{
    static const sdfg_expander *const ranked[] = {&load,
                                                  &metadata,
                                                  &unreachable,
                                                  &assertion,
                                                  &trap,
                                                  &sdfg_memmove_forwards,
                                                  &sdfg_malloc_in_scratch,
                                                  NULL};
    const char *refusal = expand_blas(g, g->body);
    SDFG_EACH_NESTED (stmt, refusal ? NULL : g->body) {
        sdfg_node_any(stmt->value, name_node, g);
        sdfg_stmt *loop =
            sdfg_is_library_block(stmt, SDFG_LIB_METADATA) ? sdfg_enclosing_loop(stmt) : NULL;
        if (loop)
            sdfg_annotate(g, loop, stmt->value->attributes[SDFG_METADATA_KEY].text,
                          stmt->value->attributes[SDFG_METADATA_VALUE].text);
    }
    return refusal ? refusal
                   : sdfg_expand_all(
                         &(sdfg_stage){g, .ranked = ranked, .last_resort = sdfg_loop_expanders},
                         g->body, is_short_lived);
}
