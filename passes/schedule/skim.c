/* Skimming: a search for an extreme changes nothing until an element beats the best so far. Vectors
 * test a block for that, and only a block that has one runs as written, ties and NaNs included.
 *
 *     for i: if (a[i] > best) { best = a[i];  at = i }
 *     =>  for block: { reduce i in the block: found |= a[i] > best;  if (found) for i in the block:
 * ... }
 */
#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/normalize/normalize.h"
#include "passes/schedule/schedule.h"

enum { BLOCK = 128 };

typedef struct {
    sdfg *g;
    sdfg_set carried, tainted; /* the second: all that depends on them */
    const sdfg_var **holds;    /* by id: the carried container whose first value it has, or NULL */
    sdfg_stmt *user;           /* the first statement that selects by the test */
    const sdfg_node *test;
    bool idle; /* what the test gives in an iteration that changes nothing */
} search;

static bool selects(const sdfg_node *node)
{
    return sdfg_is_op(node, SDFG_OP_BLEND) || sdfg_is_op(node, SDFG_OP_CHOOSE);
}

static bool is_tainted(const search *s, const sdfg_node *node)
{
    return sdfg_node_reads_any(node, sdfg_test_in, (void *)&s->tainted);
}

/* Whether the tree does more with the best so far than copy and compare it. */
static bool computes_with_best(void *context, const sdfg_node *node)
{
    bool compares = node->kind == SDFG_TASKLET && node->type.scalar == SDFG_BOOL;
    /* GCC's vector forms of the quiet comparisons are not quiet. */
    return sdfg_is_op(node, SDFG_OP_QUIET_LT) || sdfg_is_op(node, SDFG_OP_QUIET_LE) ||
           sdfg_is_op(node, SDFG_OP_CHOOSE) || node->kind == SDFG_LIBRARY ||
           (!node->var && !compares && is_tainted(context, node));
}

static bool find_test(search *s, const sdfg_stmt *loop)
{
    SDFG_EACH_CHILD (stmt, loop) {
        const sdfg_node *value = stmt->value;
        const sdfg_node *test = stmt->kind == SDFG_IF     ? value
                                : value && selects(value) ? value->inputs[0]
                                                          : NULL;
        if (test && is_tainted(s, test)) {
            s->user = stmt;
            s->test = test;
            return !sdfg_node_any(test, computes_with_best, s);
        }
        if (stmt->kind != SDFG_ASSIGN || sdfg_in(&s->carried, stmt->var) ||
            sdfg_node_any(value, computes_with_best, s))
            return false;
        if (is_tainted(s, value))
            sdfg_include(&s->tainted, stmt->var);
    }
    return false;
}

/* Follows an idle iteration. From the test on, it may only copy. */
static bool only_copies(search *s, const sdfg_stmt *parent, bool past_test)
{
    SDFG_EACH_CHILD (stmt, parent) {
        const sdfg_node *value = stmt->value;
        past_test |= stmt == s->user;
        if (stmt->kind == SDFG_IF && sdfg_same_node(value, s->test)) {
            if (!only_copies(s, s->idle ? stmt->first : stmt->last, true))
                return false;
            continue;
        }
        if (stmt->kind != SDFG_ASSIGN)
            return false;
        if (selects(value) && sdfg_same_node(value->inputs[0], s->test))
            value = value->inputs[s->idle ? 1 : 2];
        s->holds[stmt->var->id] = value->var ? s->holds[value->var->id] : NULL;
        if ((past_test && !sdfg_is_harmless(value)) ||
            (past_test && sdfg_node_reads(s->test, stmt->var) &&
             s->holds[stmt->var->id] != stmt->var))
            return false;
    }
    return true;
}

static bool changes_nothing(search *s, const sdfg_stmt *loop, bool idle)
{
    s->idle = idle;
    s->holds = SDFG_NEW(s->g->arena, const sdfg_var *, s->g->vars.count);
    SDFG_EACH (var, s->g->vars)
        s->holds[(*var)->id] = sdfg_in(&s->carried, *var) ? *var : NULL;
    if (!only_copies(s, loop, false))
        return false;
    SDFG_EACH (var, s->g->vars)
        if (sdfg_in(&s->carried, *var) && s->holds[(*var)->id] != *var)
            return false;
    return true;
}

/* The Reduce that sets `found`. */
static sdfg_stmt *make_test(const search *s, const sdfg_stmt *loop, sdfg_var *found)
{
    sdfg *g = s->g;
    sdfg_stmt *reduce = sdfg_loop(g, SDFG_REDUCE, loop->var, loop->begin, loop->end);
    for (const sdfg_stmt *stmt = loop->first; stmt != s->user; stmt = stmt->next)
        sdfg_append(reduce, sdfg_copy(g, stmt));
    sdfg_stmt *last =
        sdfg_append(reduce, sdfg_block(g, s->idle ? sdfg_negate_test(g, s->test) : s->test));
    sdfg_rename_written(g, reduce);
    sdfg_insert_before(last,
                       sdfg_assign(g, found,
                                   sdfg_binary(g, SDFG_OP_OR, sdfg_read(g, found),
                                               sdfg_cast(g, found->type.scalar, last->value))));
    sdfg_detach(last);
    return reduce;
}

static void skim(sdfg *g, sdfg_stmt *loop)
{
    sdfg_census census = sdfg_take_census(g, g->body);
    search s = {g, .carried = sdfg_all_carried(g, &census, loop)};
    s.tainted = sdfg_copy_set(&s.carried);
    if (!find_test(&s, loop) ||
        !(changes_nothing(&s, loop, false) || changes_nothing(&s, loop, true)) ||
        !sdfg_loads_in_order(g, loop))
        return;

    g->here = loop->source;
    sdfg_stmt *blocks = sdfg_new_loop(g, SDFG_FOR, "block", sdfg_int(g, 0),
                                      sdfg_ceildiv(g, sdfg_trips(g, loop), sdfg_int(g, BLOCK)));
    const sdfg_sym *block = sdfg_symbol(g, blocks->var);
    loop->begin = sdfg_known(g, sdfg_add(g, loop->begin, sdfg_times(g, block, BLOCK)));
    loop->end = sdfg_known(g, sdfg_min(g, loop->end, sdfg_plus(g, loop->begin, BLOCK)));
    sdfg_insert_before(loop, blocks);

    /* Rising data would fail every test, so one comes only when the run of blocks that had a find
     * is a power of two long. The first block nearly always has one. */
    sdfg_accesses loads = sdfg_accesses_in(g, loop);
    int bytes = loads.count ? sdfg_memlet_bytes(loads.items->memlet) : 4;
    sdfg_var *found = sdfg_new_var(g, "found", sdfg_one(sdfg_integer(bytes, true)), SDFG_MERGE);
    sdfg_var *run = sdfg_new_var(g, "run", sdfg_one(SDFG_I64), SDFG_MERGE);
    const sdfg_node *length = sdfg_read(g, run), *one = sdfg_number(g, run->type, 1),
                    *zero = sdfg_number(g, run->type, 0);
    const sdfg_node *due = sdfg_binary(
        g, SDFG_OP_EQ,
        sdfg_binary(g, SDFG_OP_AND, length, sdfg_binary(g, SDFG_OP_SUB, length, one)), zero);
    sdfg_insert_before(blocks, sdfg_assign(g, run, sdfg_number(g, run->type, -1)));
    sdfg_append(blocks,
                sdfg_assign(g, found, sdfg_cast(g, found->type.scalar, sdfg_negate_test(g, due))));
    sdfg_append(blocks, sdfg_when(g, due, make_test(&s, loop, found)));
    const sdfg_node *any =
        sdfg_binary(g, SDFG_OP_NE, sdfg_read(g, found), sdfg_number(g, found->type, 0));
    sdfg_append(blocks, sdfg_assign(g, run,
                                    sdfg_ternary(g, SDFG_OP_BLEND, any,
                                                 sdfg_binary(g, SDFG_OP_ADD, length, one), zero)));
    sdfg_annotate(g, sdfg_append(blocks, sdfg_when(g, any, loop)), SDFG_KEY_RARE,
                  "where the best changes");
    sdfg_annotate(g, blocks, SDFG_KEY_GAIN, "skimmed");
    sdfg_annotate(g, blocks, SDFG_KEY_BLOCKS, "of one loop");
    sdfg_inherit_metadata(g, blocks, loop);
}

/* Inside a Map, lanes across its iterations do better. */
static void skim_within(sdfg *g, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->kind == SDFG_FOR && !sdfg_has_inner_loop(stmt) &&
            !sdfg_has_stmt(stmt, SDFG_BLOCK) && sdfg_typical_trips(g, stmt) >= 2 * BLOCK)
            skim(g, stmt);
        else if (stmt->kind != SDFG_MAP || sdfg_has_node(stmt, SDFG_LIBRARY) ||
                 sdfg_annotation(stmt->parent, SDFG_KEY_GAIN))
            skim_within(g, stmt);
}

const char *sdfg_skim(sdfg *g)
{
    skim_within(g, g->body);
    return NULL;
}
