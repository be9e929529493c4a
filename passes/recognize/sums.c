/* A sum that a Map keeps in its result from the start moves to a container, and is stored once.
 *
 *     map i: { y[i] = 0;  for k: y[i] += a[k];  y[i] /= n }
 *     =>  map i: { s = 0;  for k: s += a[k];  y[i] = s / n }
 */
#include "passes/recognize/parting.h"

static bool is_store(const sdfg_stmt *stmt)
{
    return stmt->value && stmt->value->kind == SDFG_STORE;
}

static bool comes_before(const sdfg_stmt *stmt, const sdfg_stmt *place)
{
    for (const sdfg_stmt *earlier = place; earlier; earlier = earlier->prev)
        if (sdfg_contains(earlier, stmt))
            return true;
    return false;
}

static void promote(sdfg_dependences *deps, sdfg_stmt *map, sdfg_stmt *first)
{
    sdfg *g = deps->region.g;
    sdfg_memlet place = first->value->memlet;
    sdfg_set changed = sdfg_empty_set(g);
    for (const sdfg_stmt *later = first; later; later = later->next)
        SDFG_EACH_NESTED (stmt, later)
            if (stmt->var)
                sdfg_include(&changed, stmt->var);
    sdfg_accesses all = sdfg_accesses_in(g, map), own = {0}, others = {0};
    bool is_summed = false;
    SDFG_EACH (access, all) {
        bool same = sdfg_same_place(access->memlet, &place);
        if (same && access->stmt != first && comes_before(access->stmt, first))
            return;
        is_summed |= same && access->writes && sdfg_enclosing_loop(access->stmt) != map;
        sdfg_accesses *list = same ? &own : &others;
        SDFG_PUSH(g->arena, *list, *access);
    }
    const sdfg_node *element = sdfg_load(g, place);
    if (!is_summed || sdfg_node_reads_any(element, sdfg_test_in, &changed) ||
        (others.count && sdfg_disjoint(deps, map, NULL, own, others)))
        return;
    sdfg_var *sum = sdfg_new_var(g, place.base->name, place.type, SDFG_MERGE);
    SDFG_EACH_NESTED (stmt, map) {
        if (stmt->value && stmt != first)
            stmt->value = sdfg_substitute(g, stmt->value, element, sdfg_read(g, sum));
        if (is_store(stmt) && sdfg_same_place(&stmt->value->memlet, &place)) {
            stmt->kind = SDFG_ASSIGN;
            stmt->var = sum;
            stmt->value = stmt->value->inputs[0];
        }
    }
    g->here = first->source;
    sdfg_stmt *last = map->last;
    const sdfg_node *value = sdfg_read(g, sum);
    if (last->var == sum)
        value = sdfg_detach(last)->value;
    sdfg_append(map, sdfg_block(g, sdfg_store(g, place, value)));
    sdfg_refresh_dependences(deps);
}

void sdfg_promote_sums(sdfg_dependences *deps, sdfg_stmt *root)
{
    SDFG_EACH_NESTED (map, root)
        for (sdfg_stmt *stmt = map->kind == SDFG_MAP ? map->first : NULL; stmt; stmt = stmt->next)
            if (is_store(stmt) && stmt->next && !sdfg_has_stmt(map, SDFG_WHILE) &&
                !sdfg_find_opaque(map))
                promote(deps, map, stmt);
}
