/* Distribution: give each array that a nest writes a nest of its own, where that frees a loop.
 *
 *     for i: for j: { s[j] += r[i] * a[i][j];  q[i] += a[i][j] * p[j] }
 *     =>  for i: map j: s[j] += r[i] * a[i][j];    map i: for j: q[i] += a[i][j] * p[j]
 *
 * Each nest computes again the values that it needs. A test that is fixed in the region, and that
 * covers all of a nest's stores, moves in front of it.
 */
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/normalize/normalize.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

/* Each part may read the same data again. */
enum { MAX_PARTS = 4, MAX_BASES = 16 };

typedef struct {
    sdfg_set bases;
    sdfg_stmt *holder; /* a sequence with the part's nest */
} part;

static void keep_stores(sdfg_stmt *parent, const sdfg_set *bases)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->kind == SDFG_BLOCK && !sdfg_in(bases, stmt->value->memlet.base))
            sdfg_detach(stmt);
        else
            keep_stores(stmt, bases);
}

/* Until it is discarded or committed, the part stands before the nest, under the same loops. */
static void build(sdfg *g, sdfg_stmt *nest, part *p)
{
    if (p->holder)
        sdfg_detach(p->holder);
    p->holder = sdfg_insert_before(nest, sdfg_new_stmt(g, SDFG_SEQUENCE));
    keep_stores(sdfg_append(p->holder, sdfg_copy(g, nest)), &p->bases);
    sdfg_remove_dead_code(g, p->holder);
}

/* Joins the first two parts that touch what the other writes. Returns whether there were any. */
static bool join_a_pair(sdfg_dependences *deps, sdfg_stmt *nest, part *parts, int *count)
{
    sdfg *g = deps->region.g;
    for (int i = 0; i < *count; i++)
        for (int j = i + 1; j < *count; j++) {
            sdfg_stmt *both = sdfg_insert_before(nest, sdfg_new_stmt(g, SDFG_SEQUENCE));
            sdfg_append(both, parts[i].holder);
            sdfg_append(both, parts[j].holder);
            bool apart = !sdfg_disjoint(deps, both, NULL, sdfg_accesses_in(g, parts[i].holder),
                                        sdfg_accesses_in(g, parts[j].holder));
            sdfg_replace_with_children(both, both);
            if (apart)
                continue;
            SDFG_EACH (var, g->vars)
                if (sdfg_in(&parts[j].bases, *var))
                    sdfg_include(&parts[i].bases, *var);
            sdfg_detach(parts[j].holder);
            parts[j] = parts[--*count];
            build(g, nest, &parts[i]);
            return true;
        }
    return false;
}

/* The branch with a fixed test and one side, that holds all stores of the part; or NULL. */
static sdfg_stmt *common_branch(const sdfg_scope *region, const part *p)
{
    SDFG_EACH_NESTED (stmt, p->holder) {
        if (stmt->kind != SDFG_IF || !stmt->value->sym || sdfg_varies(region, stmt->value->sym) ||
            (stmt->first->first && stmt->last->first))
            continue;
        bool holds_all = true;
        SDFG_EACH_NESTED (store, p->holder)
            holds_all &= store->kind != SDFG_BLOCK || sdfg_contains(stmt, store);
        if (holds_all)
            return stmt;
    }
    return NULL;
}

/* `certain` has what a part without such a branch computes, and so the exceptions it raises. */
static void unswitch(const sdfg_scope *region, const part *p, const sdfg_set *certain)
{
    sdfg_stmt *branch = common_branch(region, p), *nest = p->holder->first;
    if (!branch)
        return;
    SDFG_EACH_NESTED (stmt, nest)
        if (!sdfg_contains(branch, stmt) && sdfg_may_raise(stmt->value) &&
            !(stmt->var && sdfg_in(certain, stmt->var)))
            return;
    sdfg_stmt *side = branch->first->first ? branch->first : branch->last;
    sdfg_insert_children(branch, side);
    sdfg_append(p->holder, branch);
    sdfg_append(side, nest);
}

/* Those that threads or a matrix product can use. */
static int count_outer_maps(const sdfg_stmt *root)
{
    int count = 0;
    SDFG_EACH_NESTED (stmt, root)
        count += stmt->kind == SDFG_MAP && sdfg_has_inner_loop(stmt);
    return count;
}

static bool frees_a_loop(sdfg_dependences *deps, const sdfg_stmt *nest, part *parts, int count)
{
    sdfg *g = deps->region.g;
    sdfg_set certain = sdfg_empty_set(g);
    for (int i = 0; i < count; i++)
        if (!common_branch(&deps->region, &parts[i]))
            certain = sdfg_written(g, parts[i].holder);
    for (int i = 0; i < count; i++) {
        unswitch(&deps->region, &parts[i], &certain);
        sdfg_rename_written(g, parts[i].holder);
    }
    sdfg_refresh_dependences(deps);
    bool frees = false;
    for (int i = 0; i < count; i++) {
        sdfg_mark_maps(deps, parts[i].holder);
        frees |= count_outer_maps(parts[i].holder) > count_outer_maps(nest);
    }
    return frees;
}

/* Returns how many there are, or 0 if the nest cannot be taken apart. */
static int find_parts(sdfg *g, sdfg_stmt *nest, part *parts)
{
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_set seen = sdfg_empty_set(g);
    int count = 0;
    if (sdfg_carried(g, &census, nest) || sdfg_has_stmt(nest, SDFG_WHILE) ||
        sdfg_has_node(nest, SDFG_LIBRARY))
        return 0;
    SDFG_EACH_NESTED (stmt, nest) {
        sdfg_var *base = stmt->kind == SDFG_BLOCK ? stmt->value->memlet.base : NULL;
        if (!base || sdfg_in(&seen, base))
            continue;
        if (count == MAX_BASES)
            return 0;
        sdfg_include(&seen, base);
        parts[count] = (part){sdfg_empty_set(g), NULL};
        sdfg_include(&parts[count++].bases, base);
    }
    return count;
}

static bool distribute(sdfg_dependences *deps, sdfg_stmt *nest)
{
    sdfg *g = deps->region.g;
    part parts[MAX_BASES];
    int count = find_parts(g, nest, parts), guards = g->guards.count;
    if (count < 2)
        return false;
    for (int i = 0; i < count; i++)
        build(g, nest, &parts[i]);
    while (join_a_pair(deps, nest, parts, &count))
        g->guards.count = guards;
    bool pays = count > 1 && count <= MAX_PARTS && frees_a_loop(deps, nest, parts, count);
    for (int i = 0; i < count; i++) {
        if (pays)
            sdfg_insert_children(nest, parts[i].holder);
        sdfg_detach(parts[i].holder);
    }
    if (pays)
        sdfg_detach(nest);
    else
        g->guards.count = guards;
    return pays;
}

static void distribute_within(sdfg_dependences *deps, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->kind != SDFG_MAP &&
            !(stmt->kind == SDFG_FOR && sdfg_has_inner_loop(stmt) && distribute(deps, stmt)))
            distribute_within(deps, stmt);
}

const char *sdfg_distribute(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    distribute_within(&deps, g->body);
    sdfg_close_dependences(&deps);
    return NULL;
}
