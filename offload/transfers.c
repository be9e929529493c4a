/* An access in rectangular loops touches a box: a first address, and a count and stride per loop.
 * A box that is an earlier one shifted along one loop needs only its overhang copied, so a stencil
 * uploads its array once. */
#include "offload/transfers.h"

#include "passes/analysis/access.h"
#include "passes/analysis/effects.h"

enum { MAX_RANK = 16, MAX_BOXES = 256 };

/* The tests, fixed in the region, under which an access runs: innermost first. */
typedef struct condition {
    const sdfg_node *test;
    const struct condition *outer;
} condition;

typedef struct {
    const sdfg_memlet *memlet;
    bool writes;
    const condition *when;
    const sdfg_stmt *loop; /* the innermost around it */
    const sdfg_sym *first;
    int rank;
    const sdfg_sym *counts[MAX_RANK], *strides[MAX_RANK];
} box;

typedef struct {
    sdfg *g;
    sdfg_scope region;
    SDFG_LIST(box) boxes;
    const char *refusal;
} planner;

static const condition unknown;

sdfg_stmt *sdfg_request(sdfg *g, sdfg_opcode opcode, int count, const sdfg_sym *const *syms,
                        sdfg_vars values)
{
    const sdfg_node **arguments = SDFG_NEW(g->arena, const sdfg_node *, count + values.count);
    for (int i = 0; i < count; i++)
        arguments[i] = sdfg_symbolic(g, SDFG_I64, syms[i]);
    SDFG_EACH (var, values) {
        const sdfg_node *value = sdfg_read(g, *var);
        sdfg_type bits = sdfg_one(sdfg_integer(sdfg_size(value->type.scalar), false));
        if (sdfg_is_float(value->type.scalar))
            value = sdfg_tasklet(g, SDFG_OP_BITCAST, bits, 1, &value);
        arguments[count++] = sdfg_cast(g, SDFG_I64, value);
    }
    return sdfg_block(g, sdfg_library(g, opcode, sdfg_one(SDFG_VOID), count, arguments, NULL));
}

static const condition *under(planner *p, const condition *outer, const sdfg_node *test, bool holds)
{
    if (outer == &unknown || sdfg_node_varies(&p->region, test) || sdfg_node_has(test, SDFG_LOAD) ||
        sdfg_has_op(test, SDFG_OP_DIV) || sdfg_has_op(test, SDFG_OP_MOD) ||
        sdfg_has_op(test, SDFG_OP_SQRT))
        return &unknown;
    condition *inner = SDFG_NEW(p->g->arena, condition, 1);
    *inner = (condition){holds ? test : sdfg_negate_test(p->g, test), outer};
    return inner;
}

static bool measure(planner *p, box *b)
{
    sdfg *g = p->g;
    b->first = b->memlet->offset;
    for (const sdfg_stmt *loop = b->loop; loop; loop = sdfg_enclosing_loop(loop), b->rank++) {
        if (b->rank == MAX_RANK || !sdfg_is_counted(loop))
            return false;
        const sdfg_sym *count = b->counts[b->rank] = sdfg_trips(g, loop);
        const sdfg_sym *stride = b->strides[b->rank] = sdfg_slope(g, b->first, loop->var);
        if (!count || !stride || sdfg_varies(&p->region, count) || sdfg_varies(&p->region, stride))
            return false;
        b->first = sdfg_replace(g, b->first, loop->var, loop->begin);
    }
    return b->first && !sdfg_varies(&p->region, b->first);
}

static void add_box(planner *p, const sdfg_stmt *stmt, const sdfg_node *access,
                    const condition *when)
{
    box b = {&access->memlet, access->kind == SDFG_STORE, when, .loop = sdfg_enclosing_loop(stmt)};
    const char *fault = NULL;
    if (when == &unknown)
        fault = "is accessed under a condition that varies";
    else if (b.memlet->base->role != SDFG_INPUT || !measure(p, &b))
        fault = "is not accessed as a box";
    else if (b.memlet->alignment < sdfg_memlet_bytes(b.memlet))
        fault = "may be misaligned";
    else if (p->boxes.count == MAX_BOXES)
        fault = "is one access too many";
    else
        SDFG_PUSH(p->g->arena, p->boxes, b);
    if (fault && !p->refusal)
        p->refusal = sdfg_format(p->g->arena, "'%s' %s", b.memlet->base->name, fault);
}

static void find_in_node(planner *p, const sdfg_stmt *stmt, const sdfg_node *node,
                         const condition *when)
{
    for (int i = 0; i < node->arity; i++)
        find_in_node(p, stmt, node->inputs[i],
                     i && node->op == SDFG_OP_CHOOSE ? under(p, when, node->inputs[0], i == 1)
                                                     : when);
    if (node->memlet.base)
        add_box(p, stmt, node, when);
}

static void find_boxes(planner *p, const sdfg_stmt *stmt, const condition *when)
{
    if (stmt->value)
        find_in_node(p, stmt, stmt->value, when);
    SDFG_EACH_CHILD (child, stmt)
        find_boxes(p, child,
                   stmt->kind == SDFG_IF ? under(p, when, stmt->value, !child->prev) : when);
}

static bool has_same_shape(const box *a, const box *b)
{
    bool same = a->memlet->base == b->memlet->base && a->writes == b->writes &&
                a->loop == b->loop && (a->when == b->when || !a->when) &&
                sdfg_memlet_bytes(a->memlet) == sdfg_memlet_bytes(b->memlet);
    for (int d = 0; same && d < a->rank; d++)
        same = a->strides[d] == b->strides[d];
    return same;
}

/* Cuts `b` down to what `earlier` lacks, if that is one slab. */
static bool trim(sdfg *g, box *b, const box *earlier)
{
    const sdfg_sym *distance = sdfg_sub(g, b->first, earlier->first), *rest;
    for (int d = 0; distance && has_same_shape(earlier, b) && d < b->rank; d++) {
        int64_t shift;
        if (!sdfg_is_constant(sdfg_quotient(g, distance, b->strides[d], &rest), &shift) ||
            !sdfg_equals(rest, 0))
            continue;
        const sdfg_sym *overhang = sdfg_min(g, b->counts[d], sdfg_abs(g, sdfg_int(g, shift)));
        const sdfg_sym *skipped = shift > 0 ? sdfg_sub(g, b->counts[d], overhang) : sdfg_int(g, 0);
        b->first = sdfg_add(g, b->first, sdfg_mul(g, skipped, b->strides[d]));
        b->counts[d] = overhang;
        return true;
    }
    return false;
}

/* Returns its size in bytes. */
static const sdfg_sym *copy_box(sdfg *g, const box *b, sdfg_stmt *into)
{
    const sdfg_sym *bytes = sdfg_int(g, sdfg_memlet_bytes(b->memlet)), *zero = sdfg_int(g, 0);
    const sdfg_sym *arguments[2 + 2 * MAX_RANK] = {
        sdfg_add(g, sdfg_symbol(g, b->memlet->base), b->first), bytes};
    for (int d = 0; d < b->rank; d++) {
        if (sdfg_equals(b->counts[d], 0))
            return zero;
        arguments[2 + 2 * d] = b->counts[d];
        arguments[3 + 2 * d] = b->strides[d];
        if (!sdfg_equals(b->strides[d], 0))
            bytes = sdfg_mul(g, bytes, sdfg_max(g, b->counts[d], zero));
    }
    sdfg_stmt *copy =
        sdfg_request(g, b->writes ? SDFG_LIB_DEVICE_COPY_OUT : SDFG_LIB_DEVICE_COPY_IN,
                     2 + 2 * b->rank, arguments, (sdfg_vars){0});
    for (const condition *when = b->when; when; when = when->outer)
        copy = sdfg_when(g, when->test, copy);
    sdfg_append(into, copy);
    return bytes;
}

static const char *map_base(planner *p, const sdfg_accesses *all, sdfg_var *base, sdfg_stmt *into)
{
    sdfg *g = p->g;
    sdfg_span span = {0};
    bool first = true;
    SDFG_EACH (access, *all)
        if (access->memlet->base == base) {
            sdfg_span own = sdfg_span_of(&p->region, access);
            span = first ? own : sdfg_join_spans(g, span, own);
            first = false;
        }
    const sdfg_sym *start = sdfg_symbol(g, base);
    const sdfg_sym *arguments[] = {start, sdfg_add(g, start, span.first),
                                   sdfg_add(g, start, span.end)};
    if (!arguments[1] || !arguments[2])
        return sdfg_format(g->arena, "the extent of '%s' is not known", base->name);
    sdfg_append(into, sdfg_request(g, SDFG_LIB_DEVICE_MAP, 3, arguments, (sdfg_vars){0}));
    return NULL;
}

const char *sdfg_plan_transfers(sdfg *g, const sdfg_stmt *body, sdfg_transfers *transfers)
{
    planner p = {g, .region = sdfg_scope_of(g, body)};
    *transfers = (sdfg_transfers){.before = sdfg_new_stmt(g, SDFG_SEQUENCE),
                                  .after = sdfg_new_stmt(g, SDFG_SEQUENCE),
                                  .bytes = sdfg_int(g, 0)};
    find_boxes(&p, body, NULL);
    sdfg_accesses all = sdfg_accesses_in(g, body);
    sdfg_set mapped = sdfg_empty_set(g);
    SDFG_EACH (b, p.boxes) {
        sdfg_var *base = b->memlet->base;
        if (p.refusal || sdfg_in(&mapped, base))
            continue;
        sdfg_include(&mapped, base);
        SDFG_PUSH(g->arena, transfers->bases, base);
        p.refusal = map_base(&p, &all, base, transfers->before);
    }
    for (int i = 0; !p.refusal && i < p.boxes.count; i++) {
        box b = p.boxes.items[i];
        for (int j = 0; j < i && !trim(g, &b, &p.boxes.items[j]); j++)
            continue;
        transfers->bytes = sdfg_add(
            g, transfers->bytes, copy_box(g, &b, b.writes ? transfers->after : transfers->before));
    }
    return p.refusal;
}
