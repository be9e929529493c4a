/* Raising three nested loops, in any order, to a matrix product. The sum is in one of two places:
 *
 *     for i: for j: { s = start; for k: s = f(s, ...); c[i][j] = result(s) }
 *     for k: for i: for j: c[i][j] = f(c[i][j], ...)
 *
 * One end of the row or column loop may move with the other, which gives a triangle.
 * Values that the loops compute on the way are written out at their uses. Other statements in the
 * outer loops get loops of their own, before or after the product.
 */
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/analysis/scalars.h"
#include "passes/library/gemm.h"
#include "passes/library/with.h"
#include "passes/normalize/normalize.h"
#include "passes/recognize/gemm-shape.h"
#include "passes/recognize/recognize.h"

enum { MAX_NODES = 200 };

typedef struct {
    sdfg *g;
    sdfg_dependences *deps;
    sdfg_stmt *loops[3]; /* outermost first */
    sdfg_scope scope;
    sdfg_census census;
    sdfg_rewriter temporaries;
    sdfg_accesses temporary_loads;
    sdfg_stmt *raises; /* the outermost of the outer loops that has a temporary that may raise */
    sdfg_stmt *update, *start, *result; /* with the sum in memory, only the first */
    sdfg_stmt *mirror;                  /* stores the result a second time */
    sdfg_stmt *row, *column, *step;
    sdfg_gemm_shape shape;
    sdfg_set shared; /* the containers that bystanders cannot have a copy of */
    sdfg_attribute parts[SDFG_GEMM_ATTRIBUTES];
    bool refused;
} match;

static bool is_temporary(const match *m, const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_ASSIGN && stmt->var->role != SDFG_OUTPUT &&
           m->census.writes[stmt->var->id] == 1 && !sdfg_node_has(stmt->value, SDFG_LIBRARY);
}

static const sdfg_node *written_out(match *m, const sdfg_node *node)
{
    return sdfg_rewrite_node(&m->temporaries, node);
}

static const sdfg_node *through_rows(match *m, const sdfg_node *node);

static const sdfg_node *load_row(sdfg_rewriter *r, const sdfg_node *node)
{
    match *m = r->context;
    const sdfg_row *row = sdfg_row_of(&m->deps->rows, node->memlet.base);
    if (!row || !sdfg_contains(m->loops[0], row->load))
        return NULL;
    return sdfg_with(m->g, node->memlet.base, through_rows(m, row->load->value),
                     sdfg_rewrite_parts(r, node));
}

/* Has each access to a row of a table load that row itself. */
static const sdfg_node *through_rows(match *m, const sdfg_node *node)
{
    return sdfg_rewrite_node(&(sdfg_rewriter){.g = m->g, .hook = load_row, .context = m}, node);
}

static bool collect_temporaries(match *m)
{
    sdfg_census innermost = sdfg_take_census(m->g, m->loops[2]);
    const sdfg_stmt *last = m->loops[2]->last;
    /* What follows the product's last statement serves only bystanders. */
    const sdfg_stmt *product = m->loops[last && last->kind == SDFG_BLOCK ? 2 : 1];
    bool passed = false;
    SDFG_EACH_NESTED (stmt, m->loops[0]) {
        passed |= stmt == product;
        if (!is_temporary(m, stmt) || !sdfg_contains(stmt->parent, m->loops[2]))
            continue;
        if (!m->census.reads[stmt->var->id])
            return false; /* it is there to set errno */
        if (passed && !sdfg_contains(product, stmt))
            continue;
        const sdfg_node *value = written_out(m, stmt->value);
        int id = stmt->var->id;
        if (value->size > MAX_NODES ||
            (innermost.writes[id] && innermost.reads[id] < m->census.reads[id]))
            return false;
        sdfg_bind_node(&m->temporaries, stmt->var, value);
        if (stmt->parent != m->loops[2])
            sdfg_add_accesses(m->g, &m->temporary_loads, stmt, stmt->value);
        if (stmt->parent != m->loops[2] && m->raises != m->loops[0] && sdfg_may_raise(stmt->value))
            m->raises = stmt->parent;
    }
    return true;
}

static sdfg_stmt *neighbour(const match *m, sdfg_stmt *stmt, bool forwards)
{
    do
        stmt = forwards ? stmt->next : stmt->prev;
    while (stmt && is_temporary(m, stmt));
    return stmt;
}

/* A second store of the result can be a bystander, if it loads the first. */
static void find_mirror(match *m)
{
    sdfg_stmt *next = neighbour(m, m->result, true);
    const sdfg_node *first = m->result->value;
    if (next && next->kind == SDFG_BLOCK && next->value->kind == SDFG_STORE &&
        m->result->kind == SDFG_BLOCK && first->kind == SDFG_STORE &&
        first->inputs[0]->kind == SDFG_READ &&
        sdfg_same_node(first->inputs[0], next->value->inputs[0]))
        m->mirror = next;
}

static sdfg_stmt *copy_bystander(const match *m, const sdfg_stmt *stmt)
{
    sdfg *g = m->g;
    sdfg_stmt *copy = sdfg_copy(g, stmt);
    if (stmt == m->mirror)
        copy->value = sdfg_store(g, stmt->value->memlet, sdfg_load(g, m->result->value->memlet));
    return copy;
}

/* Finds the statements of the product, and which loop is which. */
static bool find_statements(match *m)
{
    sdfg *g = m->g;
    sdfg_stmt *update = m->update = m->loops[2]->last;
    if (!update || is_temporary(m, update) || neighbour(m, update, false))
        return false;
    if (update->kind == SDFG_ASSIGN) {
        m->start = neighbour(m, m->loops[2], false);
        m->result = neighbour(m, m->loops[2], true);
        if (m->result)
            find_mirror(m);
        if (!m->start || m->start->var != update->var || !m->result ||
            m->census.writes[update->var->id] != 2 ||
            neighbour(m, m->mirror ? m->mirror : m->result, true) ||
            sdfg_carried(g, &m->census, m->loops[1]))
            return false;
    }
    const sdfg_stmt *store = m->result ? m->result : update;
    if (store->kind != SDFG_BLOCK || store->value->kind != SDFG_STORE)
        return false;
    const sdfg_node *place = through_rows(m, sdfg_load(g, store->value->memlet));
    for (int i = 0; i < 3; i++) {
        sdfg_stmt **role = !sdfg_node_reads(place, m->loops[i]->var) ? &m->step
                           : m->row                                  ? &m->column
                                                                     : &m->row;
        if (*role)
            return false;
        *role = m->loops[i];
    }
    if (sdfg_tree_stride_ticks(g, place, m->row->var) <
        sdfg_tree_stride_ticks(g, place, m->column->var)) {
        sdfg_stmt *closest = m->row;
        m->row = m->column;
        m->column = closest;
    }
    return true;
}

static const sdfg_node *operand(match *m, const sdfg_node *node, int container, int attribute)
{
    sdfg_attribute *parts = m->parts;
    if (!parts[attribute].node) {
        parts[attribute].node = node;
        parts[container].var =
            sdfg_new_var(m->g, attribute == SDFG_GEMM_LEFT ? "a" : "b", node->type, SDFG_LOCAL);
    }
    m->refused |= !sdfg_same_node(parts[attribute].node, node) || node->type.scalar == SDFG_BOOL;
    return sdfg_read(m->g, parts[container].var);
}

/* Replaces the largest trees that depend on the row alone, or the column alone. */
static const sdfg_node *take_operands(sdfg_rewriter *r, const sdfg_node *node)
{
    match *m = r->context;
    bool by_row = sdfg_node_reads(node, m->row->var);
    bool by_column = sdfg_node_reads(node, m->column->var);
    if (by_row != by_column && !sdfg_node_reads(node, m->parts[SDFG_GEMM_SUM].var))
        return by_row ? operand(m, node, SDFG_GEMM_A, SDFG_GEMM_LEFT)
                      : operand(m, node, SDFG_GEMM_B, SDFG_GEMM_RIGHT);
    m->refused |=
        sdfg_is_op(node, SDFG_OP_CHOOSE) || node->kind == SDFG_LOAD || node->kind == SDFG_LIBRARY;
    return NULL;
}

static const sdfg_node *take_sum(sdfg_rewriter *r, const sdfg_node *node)
{
    const match *m = r->context;
    bool is_sum = m->result ? node->var == m->update->var
                            : node->kind == SDFG_LOAD &&
                                  sdfg_same_place(&node->memlet, &m->update->value->memlet);
    return is_sum ? sdfg_read(m->g, m->parts[SDFG_GEMM_SUM].var) : NULL;
}

static const sdfg_node *in_terms_of_sum(match *m, const sdfg_node *node)
{
    return sdfg_rewrite_node(&(sdfg_rewriter){.g = m->g, .hook = take_sum, .context = m},
                             written_out(m, node));
}

static bool is_call(void *unused, const sdfg_node *node)
{
    (void)unused;
    return node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_WITH;
}

/* Whether a part reads nothing that the loops write, other than the given counters. */
static bool uses_only(const match *m, int attribute, const sdfg_stmt *a, const sdfg_stmt *b)
{
    sdfg_scope others = m->scope;
    others.varying = sdfg_copy_set(&m->scope.varying);
    if (a) {
        sdfg_exclude(&others.varying, a->var);
        sdfg_exclude(&others.varying, b->var);
    }
    const sdfg_node *node = m->parts[attribute].node;
    return node && node->size <= MAX_NODES && !sdfg_node_varies(&others, node) &&
           !sdfg_node_any(node, is_call, NULL);
}

static bool find_parts(match *m)
{
    sdfg *g = m->g;
    sdfg_attribute *parts = m->parts;
    const sdfg_node *update = m->result ? m->update->value : m->update->value->inputs[0];
    sdfg_var *sum = parts[SDFG_GEMM_SUM].var = sdfg_new_var(g, "sum", update->type, SDFG_LOCAL);
    sdfg_memlet place = m->update->value->memlet;
    parts[SDFG_GEMM_START].node =
        through_rows(m, m->result ? written_out(m, m->start->value) : sdfg_load(g, place));
    parts[SDFG_GEMM_RESULT].node =
        through_rows(m, m->result ? in_terms_of_sum(m, m->result->value)
                                  : sdfg_store(g, place, sdfg_read(g, sum)));
    parts[SDFG_GEMM_UPDATE].node =
        sdfg_rewrite_node(&(sdfg_rewriter){.g = g, .hook = take_operands, .context = m},
                          through_rows(m, in_terms_of_sum(m, update)));
    return !m->refused && sum->type.scalar != SDFG_BOOL &&
           sdfg_node_reads(parts[SDFG_GEMM_UPDATE].node, sum) &&
           uses_only(m, SDFG_GEMM_UPDATE, NULL, NULL) &&
           uses_only(m, SDFG_GEMM_LEFT, m->row, m->step) &&
           uses_only(m, SDFG_GEMM_RIGHT, m->column, m->step) &&
           uses_only(m, SDFG_GEMM_START, m->row, m->column) &&
           uses_only(m, SDFG_GEMM_RESULT, m->row, m->column);
}

static bool is_bystander(const match *m, const sdfg_stmt *stmt)
{
    return !is_temporary(m, stmt) && stmt != m->start && stmt != m->result &&
           !sdfg_contains(stmt, m->loops[2]);
}

/* Bystanders need Maps around them, and must share no container but temporaries. */
static bool may_distribute(match *m)
{
    sdfg *g = m->g;
    sdfg_set shared = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, m->loops[0])
        if (stmt->kind == SDFG_ASSIGN &&
            (!is_temporary(m, stmt) || !sdfg_contains(stmt->parent, m->loops[2]) ||
             sdfg_node_reads_any(stmt->value, sdfg_test_in, &shared)))
            sdfg_include(&shared, stmt->var);
    m->shared = shared;
    for (int level = 0; level < 2; level++)
        SDFG_EACH_CHILD (stmt, m->loops[level]) {
            if (!is_bystander(m, stmt))
                continue;
            if (m->loops[0]->kind != SDFG_MAP || m->loops[level]->kind != SDFG_MAP)
                return false;
            sdfg_census inside = sdfg_take_census(g, copy_bystander(m, stmt));
            for (int id = 0; id < g->vars.count; id++)
                if (sdfg_in(&shared, g->vars.items[id]) &&
                    (inside.writes[id] || inside.reads[id]) &&
                    (inside.writes[id] != m->census.writes[id] ||
                     inside.reads[id] != m->census.reads[id]))
                    return false;
        }
    return !sdfg_errno_shows_order(g, m->loops[0]);
}

static bool is_legal(match *m)
{
    sdfg *g = m->g;
    sdfg_stmt *top = m->loops[0], *last = m->result ? m->result : m->update;
    const sdfg_memlet *place = &last->value->memlet;
    sdfg_accesses result = {0}, loads = {0}, stores = {0}, all = sdfg_accesses_in(g, top);
    SDFG_PUSH(g->arena, result, ((sdfg_access){last, place, true}));
    SDFG_EACH (access, all) {
        bool is_own = access->stmt == last || access->stmt == m->start ||
                      (!m->result && access->stmt->parent == m->loops[2]);
        if (access->writes && access->stmt != last)
            SDFG_PUSH(g->arena, stores, *access);
        else if (is_own ? !sdfg_same_place(access->memlet, place)
                        : access->stmt->parent == m->loops[2])
            SDFG_PUSH(g->arena, loads, *access);
    }
    /* With the sum in a container, an element keeps its value until its own result is stored. */
    SDFG_EACH (access, m->temporary_loads)
        if (!m->result || !sdfg_same_place(access->memlet, place))
            SDFG_PUSH(g->arena, loads, *access);
    return !sdfg_disjoint(m->deps, top, m->row, result, result) &&
           !sdfg_disjoint(m->deps, top, m->column, result, result) &&
           !sdfg_disjoint(m->deps, top, NULL, result, loads) &&
           !sdfg_disjoint(m->deps, top, NULL, stores, m->temporary_loads);
}

/* The condition for running the node. What the loops do besides, when one is empty, must be
 * nothing, or else a guard rules that out. NULL if neither holds. */
static const sdfg_sym *when_to_run(match *m)
{
    sdfg *g = m->g;
    const sdfg_stmt *roles[] = {m->row, m->column, m->step};
    const sdfg_sym *all = sdfg_int(g, 1), *needed = all;
    if (m->raises && !(sdfg_contains(m->row, m->raises) && sdfg_contains(m->column, m->raises)))
        needed = m->shape.untrimmed;
    for (int i = 0; i < 3; i++) {
        const sdfg_sym *runs = sdfg_lt(g, m->shape.begin[i], m->shape.end[i]);
        if (roles[i] != m->loops[0] && (m->raises || (roles[i] == m->loops[2] && m->result)))
            needed = sdfg_and(g, needed, runs);
        else
            all = sdfg_and(g, all, runs);
    }
    return sdfg_assume(&m->deps->region, needed, m->loops[0], "a matrix product is not empty")
               ? NULL
               : all;
}

/* A copy of the loop at `level`, with its temporaries and the bystanders on one side. */
static sdfg_stmt *bystanders(const match *m, int level, bool after)
{
    sdfg *g = m->g;
    const sdfg_stmt *loop = m->loops[level];
    sdfg_stmt *copy = sdfg_loop(g, SDFG_MAP, loop->var, loop->begin, loop->end);
    bool passed = false;
    SDFG_EACH_CHILD (stmt, loop) {
        if (stmt == m->loops[level + 1]) {
            passed = true;
            if (level == 0)
                sdfg_append(copy, bystanders(m, 1, after));
        } else if (is_temporary(m, stmt) ? (after || !passed) && !sdfg_in(&m->shared, stmt->var)
                                         : is_bystander(m, stmt) && passed == after) {
            sdfg_append(copy, copy_bystander(m, stmt));
        }
    }
    /* Temporaries alone would only set errno again. */
    if (!sdfg_has_stmt(copy, SDFG_BLOCK))
        while (copy->first)
            sdfg_detach(copy->first);
    return copy;
}

static const sdfg_node *make_node(match *m)
{
    sdfg *g = m->g;
    const sdfg_stmt *roles[] = {m->row, m->column, m->step};
    sdfg_rewriter from_zero = {.g = g};
    for (int i = 0; i < 3; i++) {
        const sdfg_sym *extent = m->parts[SDFG_GEMM_ROWS + i].sym =
            sdfg_sub(g, m->shape.end[i], m->shape.begin[i]);
        sdfg_var *index = sdfg_new_counter(g, roles[i]->var->name, sdfg_int(g, 0), extent);
        m->parts[SDFG_GEMM_ROW + i].var = index;
        sdfg_bind_sym(&from_zero, roles[i]->var,
                      sdfg_add(g, m->shape.begin[i], sdfg_symbol(g, index)));
    }
    m->parts[SDFG_GEMM_LOW].sym = m->shape.low;
    m->parts[SDFG_GEMM_HIGH].sym = m->shape.high;
    return sdfg_rewrite_node(
        &from_zero, sdfg_library(g, SDFG_LIB_GEMM, sdfg_one(SDFG_VOID), 0, NULL, m->parts));
}

static bool raise_gemm(sdfg_dependences *deps, sdfg_stmt *inner)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *top = inner->parent->parent;
    match m = {g,
               deps,
               {top, inner->parent, inner},
               sdfg_scope_of(g, top),
               .census = sdfg_take_census(g, g->body),
               .temporaries = {.g = g}};
    int guards = g->guards.count;
    bool fits =
        !sdfg_find_opaque(top) && !sdfg_carried(g, &m.census, top) && collect_temporaries(&m) &&
        find_statements(&m) &&
        sdfg_find_gemm_shape(&m.scope, (const sdfg_stmt *[]){m.row, m.column, m.step}, &m.shape) &&
        may_distribute(&m) && is_legal(&m) && find_parts(&m);
    const sdfg_sym *condition = fits ? when_to_run(&m) : NULL;
    if (!condition) {
        g->guards.count = guards;
        return false;
    }
    g->here = top->source;
    sdfg_insert_before(top, bystanders(&m, 0, false));
    sdfg_insert_before(
        top, sdfg_when(g, sdfg_symbolic(g, SDFG_BOOL, condition), sdfg_block(g, make_node(&m))));
    sdfg_insert_before(top, bystanders(&m, 0, true));
    sdfg_detach(top);
    sdfg_remove_dead_code(g, g->body);
    sdfg_refresh_dependences(deps);
    return true;
}

static bool is_in_nest(const sdfg_stmt *stmt)
{
    return stmt && (sdfg_is_nest(stmt) || is_in_nest(stmt->parent));
}

const char *sdfg_recognize_gemms(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    for (sdfg_stmt *stmt = g->body; stmt; stmt = sdfg_next_nested(g->body, stmt))
        if (!is_in_nest(stmt) && sdfg_is_counted(stmt) && sdfg_is_counted(stmt->parent) &&
            sdfg_is_counted(stmt->parent->parent) && !sdfg_has_inner_loop(stmt) &&
            raise_gemm(&deps, stmt))
            stmt = g->body;
    sdfg_close_dependences(&deps);
    return NULL;
}
