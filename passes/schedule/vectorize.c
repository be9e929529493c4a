/* Each lane runs one iteration, inner loops included, so every value sees its own operations in
 * their own order.
 *
 *     map i: { s = 0; for k: s = s + a[k][i] * x[k]; if (s > 0) y[i] = s }
 *     =>  map i by 4: { S = 0; for k: S = S + a[k][i:4] * splat(x[k]); y[i:4] = S where S > 0 }
 */
#include "passes/schedule/vectorize.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/normalize/normalize.h"
#include "passes/schedule/lanes.h"

/* Nodes in a body, times its copies; larger ones cost more to compile than they are likely to gain.
 */
enum { MAX_NODES = 4000 };
/* A side of a branch that costs more than a wrong prediction is skipped when no lane takes it. */
enum { SKIPPED_TICKS = 80 };

typedef struct {
    sdfg_lanes v;
    sdfg_census census;
} vectorizer;

/* Returns whether the set grew. A container that only some lanes reassign differs too. */
static bool spread_differences(vectorizer *z, const sdfg_stmt *parent, bool divergent)
{
    bool grew = false;
    SDFG_EACH_CHILD (stmt, parent) {
        bool differs = sdfg_differs(&z->v, stmt->value);
        if (stmt->kind == SDFG_ASSIGN && !sdfg_in(&z->v.varying, stmt->var) &&
            (differs || (divergent && z->census.writes[stmt->var->id] > 1))) {
            sdfg_include(&z->v.varying, stmt->var);
            grew = true;
        }
        grew |= spread_differences(z, stmt, divergent || differs);
    }
    return grew;
}

typedef struct {
    const sdfg_lanes *v;
    int bytes, nodes;
} measure;

static bool measure_node(void *context, const sdfg_node *node)
{
    measure *m = context;
    m->nodes++;
    if (!sdfg_differs(m->v, node))
        return false;
    /* A test on the counter takes 32 bits. */
    int bytes = node->type.scalar == SDFG_BOOL ? 4 : sdfg_size(node->type.scalar);
    m->bytes = bytes > m->bytes ? bytes : m->bytes;
    for (int i = 0; i < node->arity; i++)
        if (sdfg_size(node->inputs[i]->type.scalar) > m->bytes)
            m->bytes = sdfg_size(node->inputs[i]->type.scalar);
    return false;
}

static bool is_unsuitable(void *calls, const sdfg_node *node)
{
    *(int *)calls += node->kind == SDFG_LIBRARY || sdfg_is_op(node, SDFG_OP_SQRT);
    return node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_CMATH &&
           node->opcode != SDFG_LIB_CALL;
}

bool sdfg_calls_suit_lanes(sdfg *g, const sdfg_stmt *map)
{
    int calls = 0;
    bool repeated = false;
    SDFG_EACH_NESTED (stmt, map) {
        if (sdfg_node_any(stmt->value, is_unsuitable, &calls) || sdfg_is_call(stmt))
            return false;
        repeated |= sdfg_sets_errno(g, stmt->value) && sdfg_enclosing_loop(stmt) != map;
    }
    return !sdfg_errno_shows_order(g, map) || (calls == 1 && !repeated);
}

/* Works on a copy of `map`, which it returns; or NULL if that cannot run in lanes. */
static sdfg_stmt *prepare(vectorizer *z, sdfg *g, const sdfg_stmt *map, const sdfg_target *target,
                          int copies)
{
    if (sdfg_has_stmt(map, SDFG_WHILE) || !sdfg_calls_suit_lanes(g, map))
        return NULL;
    sdfg_stmt *copy = sdfg_copy(g, map);
    sdfg_remove_choices(g, copy);
    *z = (vectorizer){{.g = g,
                       .target = target,
                       .copies = copies,
                       .counter = map->var,
                       .varying = sdfg_empty_set(g)},
                      .census = sdfg_take_census(g, copy)};
    sdfg_include(&z->v.varying, map->var);
    while (spread_differences(z, copy, false))
        continue;

    measure m = {&z->v, 1, 0};
    SDFG_EACH_NESTED (stmt, copy) {
        sdfg_node_any(stmt->value, measure_node, &m);
        if (stmt->kind == SDFG_ASSIGN)
            measure_node(&m, sdfg_read(g, stmt->var));
        if (stmt != copy && sdfg_is_counted(stmt) &&
            sdfg_stmt_reads_any(stmt, sdfg_test_in, &z->v.varying))
            return NULL;
    }
    z->v.lanes = target->vector_bytes / m.bytes;
    return m.nodes * copies <= MAX_NODES ? copy : NULL;
}

int sdfg_lanes_of(sdfg *g, const sdfg_stmt *map, const sdfg_target *target)
{
    vectorizer z;
    return prepare(&z, g, map, target, 1) ? z.v.lanes : 0;
}

static void emit_children(vectorizer *z, const sdfg_stmt *from, sdfg_stmt *to);

static void emit_assignment(vectorizer *z, const sdfg_stmt *stmt)
{
    sdfg_lanes *v = &z->v;
    sdfg *g = v->g;
    sdfg_var **twin = &v->twins[stmt->var->id].vars[v->copy];
    const sdfg_node *value = sdfg_spread(v, stmt->value);
    bool partial = v->mask.vars[0] && z->census.writes[stmt->var->id] > 1;
    if (partial)
        value = sdfg_blend(v, sdfg_read(g, v->mask.vars[v->copy]), value, sdfg_read(g, *twin));
    sdfg_append(v->out, sdfg_assign(g, *twin, value));
}

/* One side of a branch on which the lanes may disagree. */
static void emit_masked(vectorizer *z, const sdfg_stmt *side, sdfg_twins tests)
{
    sdfg_lanes *v = &z->v;
    sdfg *g = v->g;
    sdfg_twins outer = v->mask;
    bool outer_needs = v->needs_a_lane;
    const sdfg_node *any = NULL;
    for (int c = 0; c < v->copies; c++) {
        const sdfg_node *mask = sdfg_read(g, tests.vars[c]);
        mask = side->prev ? sdfg_unary(g, SDFG_OP_NOT, mask) : mask;
        mask =
            outer.vars[0] ? sdfg_binary(g, SDFG_OP_AND, mask, sdfg_read(g, outer.vars[c])) : mask;
        mask = sdfg_read(g, v->mask.vars[c] = sdfg_keep(v, mask));
        any = any ? sdfg_binary(g, SDFG_OP_OR, any, mask) : mask;
    }
    sdfg_stmt *branch = sdfg_if(g, sdfg_tasklet(g, SDFG_OP_ANY, sdfg_one(SDFG_BOOL), 1, &any));
    if (sdfg_annotation(side, SDFG_KEY_RARE))
        branch->first->metadata = side->metadata;
    v->needs_a_lane = branch->first->metadata || sdfg_has_inner_loop(side) ||
                      sdfg_has_stmt(side, SDFG_BLOCK) || sdfg_ticks(g, side) > SKIPPED_TICKS;
    emit_children(z, side, branch->first);
    if (v->needs_a_lane)
        sdfg_append(v->out, branch);
    else
        sdfg_append_children(v->out, branch->first);
    v->mask = outer;
    v->needs_a_lane = outer_needs;
}

static void emit_divergent(vectorizer *z, const sdfg_stmt *branch)
{
    sdfg_lanes *v = &z->v;
    sdfg_twins tests = {0};
    for (v->copy = 0; v->copy < v->copies; v->copy++) {
        /* A container of its own, since the branch may assign what it tests. */
        const sdfg_node *test = sdfg_spread(v, branch->value);
        tests.vars[v->copy] = sdfg_new_var(v->g, "test", test->type, SDFG_LOCAL);
        sdfg_append(v->out, sdfg_assign(v->g, tests.vars[v->copy], test));
    }
    SDFG_EACH_CHILD (side, branch)
        if (side->first)
            emit_masked(z, side, tests);
}

/* A statement that is the same in every lane, though its children need not be. */
static void emit_uniform(vectorizer *z, const sdfg_stmt *stmt)
{
    sdfg_lanes *v = &z->v;
    /* Vectors cannot be handed to other threads, so an inner Map is one no longer. */
    sdfg_stmt_kind kind = sdfg_is_counted(stmt) ? SDFG_FOR : stmt->kind;
    sdfg_stmt *same = sdfg_append(v->out, sdfg_new_stmt(v->g, kind));
    same->var = stmt->var;
    same->value = stmt->value;
    same->begin = stmt->begin;
    same->end = stmt->end;
    if (sdfg_annotation(stmt, SDFG_KEY_STEP) || sdfg_annotation(stmt, SDFG_KEY_REMAINDER))
        same->metadata = stmt->metadata;
    v->needs_a_lane |= stmt->value && !sdfg_is_harmless(stmt->value);
    if (stmt->kind == SDFG_IF) {
        emit_children(z, stmt->first, same->first);
        emit_children(z, stmt->last, same->last);
    } else {
        emit_children(z, stmt, same);
    }
}

static void emit_children(vectorizer *z, const sdfg_stmt *from, sdfg_stmt *to)
{
    sdfg_lanes *v = &z->v;
    sdfg_stmt *outer = v->out;
    int done = 0;
    v->out = to;
    SDFG_EACH_CHILD (stmt, from) {
        v->g->here = stmt->source;
        done = done ? done : sdfg_load_transposed(v, stmt);
        if (done) {
            done--;
        } else if (stmt->kind == SDFG_IF && sdfg_differs(v, stmt->value)) {
            emit_divergent(z, stmt);
        } else if (stmt->kind == SDFG_BLOCK) {
            for (v->copy = 0; v->copy < v->copies; v->copy++) {
                const sdfg_node *store = sdfg_spread(v, stmt->value);
                if (store)
                    sdfg_append(to, sdfg_block(v->g, store));
            }
        } else if (stmt->kind == SDFG_ASSIGN && sdfg_in(&v->varying, stmt->var)) {
            for (v->copy = 0; v->copy < v->copies; v->copy++)
                emit_assignment(z, stmt);
        } else {
            emit_uniform(z, stmt);
        }
    }
    v->out = outer;
}

/* Twins start at zero, since a blend reads even the lanes that nothing has assigned. */
static void make_twins(vectorizer *z, sdfg_stmt *vectors)
{
    sdfg_lanes *v = &z->v;
    sdfg *g = v->g;
    int count = g->vars.count;
    v->twins = SDFG_NEW(g->arena, sdfg_twins, count);
    for (int id = 0; id < count; id++) {
        sdfg_var *var = g->vars.items[id];
        if (var == v->counter || !sdfg_in(&v->varying, var))
            continue;
        for (int c = 0; c < v->copies; c++) {
            sdfg_type type = sdfg_lane_type(v, var->type.scalar);
            sdfg_var *twin = v->twins[id].vars[c] = sdfg_new_var(g, var->name, type, var->role);
            if (z->census.writes[id] > 1)
                sdfg_append(vectors, sdfg_assign(g, twin, sdfg_number(g, type, 0)));
        }
    }
}

/* With `lowest`, the last step ends with the Map, and goes back over others as far as that. */
static sdfg_stmt *vectorize(sdfg *g, const sdfg_stmt *map, const sdfg_target *target, int copies,
                            const sdfg_sym *lowest)
{
    vectorizer z;
    sdfg_stmt *body = prepare(&z, g, map, target, copies);
    if (!body)
        return NULL;
    if (sdfg_unroll_rows(&z.v, body)) {
        z.census = sdfg_take_census(g, body);
        while (spread_differences(&z, body, false))
            continue;
    }
    int step = z.v.lanes * copies;
    const sdfg_sym *last = sdfg_plus(g, map->end, -step), *trips = sdfg_trips(g, map);
    const sdfg_sym *steps =
        lowest ? sdfg_mul(g, sdfg_ceildiv(g, trips, sdfg_int(g, step)), sdfg_le(g, lowest, last))
               : sdfg_floordiv(g, trips, sdfg_int(g, step));
    g->here = map->source;
    sdfg_stmt *vectors = sdfg_new_loop(g, SDFG_MAP, map->var->name, sdfg_int(g, 0), steps);
    vectors->schedule = SDFG_VECTOR;
    vectors->metadata = map->metadata;
    make_twins(&z, vectors);
    z.v.first = sdfg_add(g, map->begin, sdfg_times(g, sdfg_symbol(g, vectors->var), step));
    if (lowest)
        z.v.first = sdfg_let(g, vectors, "first", sdfg_min(g, z.v.first, last));
    emit_children(&z, body, vectors);
    return vectors;
}

sdfg_stmt *sdfg_vectorize(sdfg *g, const sdfg_stmt *map, const sdfg_target *target, int copies)
{
    return vectorize(g, map, target, copies, NULL);
}

sdfg_stmt *sdfg_vectorize_all(sdfg *g, const sdfg_stmt *map, const sdfg_target *target,
                              const sdfg_sym *lowest)
{
    return vectorize(g, map, target, 1, lowest);
}

void sdfg_commit_vectors(sdfg *g, sdfg_stmt *map, sdfg_stmt *vectors, int step)
{
    const sdfg_sym *done = sdfg_times(g, sdfg_max(g, vectors->end, sdfg_int(g, 0)), step);
    sdfg_insert_before(map, vectors);
    map->begin = sdfg_known(g, sdfg_add(g, map->begin, done));
    sdfg_annotate(g, map, SDFG_KEY_REMAINDER, sdfg_format(g->arena, "%d", step));
    const sdfg_sym *left = sdfg_trips(g, map);
    if (left && left->range.high <= 0)
        sdfg_detach(map);
}

void sdfg_use_vectors(sdfg *g, sdfg_stmt *map, const sdfg_target *target)
{
    int lanes = sdfg_lanes_of(g, map, target);
    if (lanes > 1 && sdfg_typical_trips(g, map) >= lanes)
        sdfg_commit_vectors(g, map, sdfg_vectorize(g, map, target, 1), lanes);
}

static bool widen_to(void *bytes, const sdfg_node *node)
{
    if (sdfg_size(node->type.scalar) > *(int *)bytes)
        *(int *)bytes = sdfg_size(node->type.scalar);
    return false;
}

int sdfg_widest_lane(const sdfg_node *tree)
{
    int bytes = 4;
    sdfg_node_any(tree, widen_to, &bytes);
    return bytes;
}
