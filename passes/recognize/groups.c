/* Each value, in a container or in an array, is traced to what it is made of. An idiom is where two
 * such meet: an exponential and a sum of them, or an element and the root of a sum of squares. The
 * order and the number of the loops do not matter.
 */
#include "passes/recognize/groups.h"

#include "passes/recognize/formulas.h"

enum {
    ELEMENT = 1 << 0, /* it changes with the loop that loads it */
    CARRIED = 1 << 1,
    EXPONENTIAL = 1 << 2,
    SQUARE = 1 << 3,
    SUM = 1 << 4,
    SUM_OF_EXPONENTIALS = 1 << 5,
    SUM_OF_SQUARES = 1 << 6,
    AVERAGED = 1 << 7, /* of a sum of squares */
    ROOT = 1 << 8,     /* likewise */
    CENTRED = 1 << 9,
    ACROSS_ROWS = 1 << 10, /* summed over more than one row */
    GATHERED = 1 << 11,    /* from a row that data selects */
    SOFTMAX = 1 << 12,
    NORMALISED = 1 << 13
};

typedef struct {
    unsigned traits;
    int since; /* the place among the siblings, from 1, of the first statistic in it; or 0 */
} origin;

typedef struct {
    sdfg *g;
    const sdfg_census *census;
    origin *values, *arrays; /* by id */
    const sdfg_stmt *sibling, *stmt;
    int place;
    origin idiom, deviation;
    int deviation_ends;
} tracer;

static origin join(origin a, origin b)
{
    return (origin){a.traits | b.traits,
                    !a.since || (b.since && b.since < a.since) ? b.since : a.since};
}

static origin statistic(const tracer *t, origin of, unsigned traits)
{
    unsigned kept = of.traits & (CENTRED | ACROSS_ROWS | GATHERED);
    return join((origin){kept | traits, of.since}, (origin){0, t->place});
}

static const sdfg_stmt *inner_loop(const tracer *t, const sdfg_stmt *stmt)
{
    const sdfg_stmt *loop = sdfg_enclosing_loop(stmt);
    return loop && sdfg_contains(t->sibling, loop) ? loop : NULL;
}

static bool is_loaded(void *context, sdfg_var *var)
{
    (void)context;
    return var->role == SDFG_LOCAL && var->type.scalar != SDFG_PTR;
}

static origin trace_load(const tracer *t, const sdfg_node *load)
{
    const sdfg_stmt *loop = inner_loop(t, t->stmt), *stmt = t->stmt;
    origin own = t->arrays[load->memlet.base->id];
    own.traits &= ~(unsigned)ELEMENT;
    if (loop && loop->var && sdfg_mentions(load->memlet.offset, loop->var) &&
        !(own.traits & (SUM | SUM_OF_SQUARES | SUM_OF_EXPONENTIALS)))
        own.traits |= ELEMENT;
    if (loop && (own.traits & ELEMENT) &&
        !sdfg_is_constant(sdfg_slope(t->g, load->memlet.offset, loop->var), &(int64_t){0}))
        own.traits |= ACROSS_ROWS;
    if (sdfg_sym_any(load->memlet.offset, is_loaded, NULL))
        own.traits |= GATHERED;
    if (stmt->kind == SDFG_BLOCK && sdfg_same_place(&stmt->value->memlet, &load->memlet) && loop &&
        (loop->kind != SDFG_MAP || (inner_loop(t, loop) && inner_loop(t, loop)->kind != SDFG_MAP)))
        own = (origin){CARRIED | (loop->kind == SDFG_MAP ? ACROSS_ROWS : 0), own.since};
    return own;
}

static origin trace_sum(const tracer *t, origin sum, origin term)
{
    const sdfg_stmt *loop = inner_loop(t, t->stmt), *outer = loop ? inner_loop(t, loop) : NULL;
    unsigned kind = term.traits & EXPONENTIAL ? SUM_OF_EXPONENTIALS
                    : term.traits & SQUARE    ? SUM_OF_SQUARES
                                              : SUM;
    bool across = (sum.traits & ACROSS_ROWS) || (outer && outer->kind != SDFG_MAP);
    return statistic(t, term, kind | (across ? ACROSS_ROWS : 0));
}

static origin trace_scaling(tracer *t, const sdfg_node *node, origin a, origin b)
{
    origin both = join(a, b);
    for (int i = 0; i < 2; i++) {
        unsigned own = (i ? b : a).traits, other = (i ? a : b).traits;
        if ((own & EXPONENTIAL) && (other & SUM_OF_EXPONENTIALS))
            both.traits |= SOFTMAX;
        if ((own & ELEMENT) && !(own & ROOT) && (other & ROOT))
            both.traits |= NORMALISED;
        if ((own & SUM_OF_SQUARES) && !(own & ROOT) && !(other & (ELEMENT | SUM | SUM_OF_SQUARES)))
            both.traits |= AVERAGED;
    }
    if (node->op == SDFG_OP_MUL && sdfg_same_node(node->inputs[0], node->inputs[1]))
        both.traits |= SQUARE;
    if (!t->idiom.since && (both.traits & (SOFTMAX | NORMALISED)) && both.since < t->place)
        t->idiom = both;
    return both;
}

static origin trace(tracer *t, const sdfg_node *node)
{
    if (node->kind == SDFG_LOAD)
        return trace_load(t, node);
    if (node->var)
        return t->values[node->var->id];
    origin in[2] = {0}, all = {0};
    for (int i = 0; i < node->arity; i++)
        all = join(all, in[i > 0] = trace(t, node->inputs[i]));
    for (int i = 0; sdfg_is_op(node, SDFG_OP_ADD) && i < 2; i++)
        if ((in[i].traits & CARRIED) && (in[1 - i].traits & ELEMENT))
            return trace_sum(t, in[i], in[1 - i]);
    if (sdfg_is_op(node, SDFG_OP_MUL) || sdfg_is_op(node, SDFG_OP_DIV))
        return trace_scaling(t, node, in[0], in[1]);
    if (sdfg_is_named(node, "exp"))
        return (origin){(all.traits & ELEMENT) | EXPONENTIAL, all.since ? all.since : t->place};
    bool raises = sdfg_is_named(node, "pow");
    if ((raises || sdfg_is_op(node, SDFG_OP_SQRT)) && (all.traits & SUM_OF_SQUARES))
        all.traits |= ROOT;
    else if (raises)
        all.traits |= SQUARE;
    if (sdfg_is_op(node, SDFG_OP_SUB) && (in[1].traits & SUM))
        all.traits |= CENTRED;
    if (all.traits & ELEMENT)
        all.traits &= ~(unsigned)SUM;
    return all;
}

static void note_result(tracer *t, origin result)
{
    unsigned wanted = ROOT | AVERAGED | CENTRED;
    if (!t->deviation.since && (result.traits & wanted) == wanted && result.since < t->place)
        t->deviation = result, t->deviation_ends = t->place;
}

static void execute(tracer *t, const sdfg_stmt *stmt)
{
    sdfg *g = t->g;
    t->stmt = stmt;
    if (stmt->kind == SDFG_ASSIGN) {
        origin value = trace(t, sdfg_formula(g, stmt->value));
        bool is_one_side = stmt->parent->kind == SDFG_SEQUENCE && stmt->parent->parent;
        t->values[stmt->var->id] = is_one_side ? join(value, t->values[stmt->var->id]) : value;
    } else if (stmt->kind == SDFG_BLOCK && stmt->value->kind == SDFG_STORE) {
        origin value = trace(t, sdfg_formula(g, stmt->value->inputs[0]));
        t->arrays[stmt->value->memlet.base->id] =
            value.traits & CARRIED ? statistic(t, value, 0) : value;
        note_result(t, value);
    }
    sdfg_set carried =
        sdfg_is_loop(stmt) ? sdfg_all_carried(g, t->census, stmt) : sdfg_empty_set(g);
    SDFG_EACH_NESTED (inner, carried.words ? stmt : NULL)
        if (inner->var && sdfg_in(&carried, inner->var))
            t->values[inner->var->id] = (origin){CARRIED, 0};
    SDFG_EACH_CHILD (child, stmt)
        execute(t, child);
    /* What is still carried is an extreme, say. */
    SDFG_EACH_NESTED (inner, carried.words ? stmt : NULL) {
        origin *value =
            inner->var && sdfg_in(&carried, inner->var) ? &t->values[inner->var->id] : NULL;
        if (value && (value->traits & CARRIED))
            *value =
                statistic(t, *value, value->traits & (SUM | SUM_OF_SQUARES | SUM_OF_EXPONENTIALS));
    }
}

static int name_idiom(unsigned traits)
{
    if (traits & SOFTMAX)
        return SDFG_LIB_SOFTMAX;
    if (!(traits & AVERAGED))
        return traits & GATHERED ? SDFG_LIB_EMBEDDING_RENORM : -1;
    return !(traits & CENTRED)    ? SDFG_LIB_RMS_NORM
           : traits & ACROSS_ROWS ? SDFG_LIB_BATCH_NORM
                                  : SDFG_LIB_LAYER_NORM;
}

static sdfg_stmt *sibling_at(sdfg_stmt *from, int place)
{
    while (--place)
        from = from->next;
    return from;
}

static bool is_clue(void *unused, const sdfg_node *node)
{
    (void)unused;
    return sdfg_is_op(node, SDFG_OP_SQRT) || sdfg_is_named(node, "exp") ||
           sdfg_is_named(node, "pow");
}

static bool has_clue(const sdfg_stmt *from)
{
    for (; from; from = from->next)
        SDFG_EACH_NESTED (stmt, from)
            if (sdfg_node_any(stmt->value, is_clue, NULL))
                return true;
    return false;
}

bool sdfg_find_group(sdfg *g, const sdfg_census *census, sdfg_stmt *from, sdfg_group *group)
{
    if (!from || !from->next || !has_clue(from))
        return false;
    tracer t = {g, census, SDFG_NEW(g->arena, origin, g->vars.count),
                .arrays = SDFG_NEW(g->arena, origin, g->vars.count)};
    for (sdfg_stmt *stmt = from; stmt; stmt = stmt->next) {
        t.sibling = stmt;
        t.place++;
        execute(&t, stmt);
        int opcode = t.idiom.since ? name_idiom(t.idiom.traits) : -1;
        if (opcode >= 0) {
            *group = (sdfg_group){(sdfg_opcode)opcode, sibling_at(from, t.idiom.since), stmt};
            return true;
        }
        t.idiom = (origin){0};
    }
    if (t.deviation.since)
        *group = (sdfg_group){SDFG_LIB_STD, sibling_at(from, t.deviation.since),
                              sibling_at(from, t.deviation_ends)};
    return t.deviation.since;
}
