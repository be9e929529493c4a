/* A call of the maths library keeps a loop from vectors, so it leaves the sum that feeds it. And a
 * Map that is an index of a product, but has other work too, is distributed.
 *
 *     map i: map j: { s = 0;  for k: s += ...;  y[i][j] = tanh(s) }
 *     =>  map i: map j: { s = 0;  for k: s += ...;  y[i][j] = s }
 *         map i: map j: y[i][j] = tanh(y[i][j])
 */
#include "passes/recognize/parting.h"

#include "passes/analysis/effects.h"
#include "passes/library/contraction.h"

/* Loops that are certain to be shorter are better unrolled than packed. */
enum { MIN_EXTENT = 8 };

static bool is_long(sdfg *g, sdfg_axes axes)
{
    const sdfg_sym *points = sdfg_points(g, axes);
    return points && points->range.high >= MIN_EXTENT;
}

bool sdfg_fills_tiles(sdfg *g, const sdfg_fold *fold)
{
    sdfg_contraction c;
    return fold->sum && !sdfg_reads_axes(fold->result, fold->steps) &&
           !sdfg_fold_calls_maths(fold) && sdfg_find_operands(g, fold, &c) &&
           is_long(g, c.pixels) && is_long(g, c.filters) && is_long(g, fold->steps) &&
           (c.slides ? sdfg_node_sym(g, fold->taken) != NULL : sdfg_takes_all(fold));
}

static bool has_call_after_loop(const sdfg_stmt *map)
{
    bool after = false;
    SDFG_EACH_CHILD (stmt, map) {
        after |= sdfg_is_loop(stmt);
        if (after && !sdfg_is_loop(stmt) && sdfg_has_node(stmt, SDFG_LIBRARY))
            return true;
    }
    return false;
}

static bool count_call(void *count, const sdfg_node *node)
{
    *(int *)count += node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_WITH;
    return false;
}

static int count_calls(const sdfg_stmt *root)
{
    int count = 0;
    SDFG_EACH_NESTED (stmt, root)
        sdfg_node_any(stmt->value, count_call, &count);
    return count;
}

static bool split_calls(sdfg_dependences *deps, sdfg_stmt *map)
{
    sdfg *g = deps->region.g;
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_view view;
    if (!sdfg_view_loop(deps, &census, map, &view) || !view.fold.sum || sdfg_raises_early(map))
        return false;
    sdfg_fold sums = view.fold,
              calls = {.indices = sums.indices, .taken = sdfg_number(g, sums.taken->type, 1)};
    const sdfg_node *element = sdfg_element(g, sums.result);
    sdfg_rewriter r = {.g = g};
    sdfg_bind_node(&r, sums.sum, element);
    calls.result = sdfg_rewrite_node(&r, sums.result);
    sums.result = sdfg_store_element(g, element, sdfg_read(g, sums.sum));
    sdfg_accesses loads = {0};
    for (const sdfg_stmt *stmt = map->first; stmt; stmt = stmt->next)
        if (!sdfg_is_loop(stmt))
            SDFG_EACH_NESTED (inner, stmt)
                sdfg_add_accesses(g, &loads, inner,
                                  inner->kind == SDFG_BLOCK ? inner->value->inputs[0]
                                                            : inner->value);
    int written_out = 0;
    sdfg_fold_any(&calls, count_call, &written_out);
    if (!sdfg_same_type(element->type, sums.sum->type) || sdfg_fold_calls_maths(&sums) ||
        written_out != 1 || sdfg_errno_setters(g, map) > 1 || count_calls(map) != 1 ||
        (loads.count && sdfg_disjoint(deps, map, NULL, view.stores, loads)))
        return false;
    g->here = map->source;
    sdfg_stmt *both = sdfg_new_stmt(g, SDFG_SEQUENCE);
    sdfg_append_fold(g, both, &sums);
    sdfg_append_fold(g, both, &calls);
    sdfg_replace_with_children(map, both);
    return true;
}

/* Whether the nest, which is no product that fills tiles, would be one with these Maps around it.
 */
static bool lacks_index(sdfg_dependences *deps, const sdfg_census *census, sdfg_stmt *nest)
{
    sdfg *g = deps->region.g;
    sdfg_view view;
    int guards = g->guards.count;
    bool is_fold = sdfg_has_inner_loop(nest) && sdfg_view_loop(deps, census, nest, &view) &&
                   view.stores.count && !sdfg_fills_tiles(g, &view.fold);
    g->guards.count = guards;
    for (const sdfg_stmt *map = nest->parent; is_fold && map->kind == SDFG_MAP; map = map->parent) {
        if (sdfg_shapes_axes(&view.fold, map->var))
            return false;
        SDFG_PUSH(g->arena, view.fold.indices,
                  ((sdfg_axis){map->var, sdfg_known(g, sdfg_trips(g, map))}));
        if (sdfg_fills_tiles(g, &view.fold))
            return true;
    }
    return false;
}

/* Moves the children before `cut` to a Map of their own, if they share no container with the rest.
 */
static void cut_before(sdfg *g, const sdfg_census *census, sdfg_stmt *map, const sdfg_stmt *cut)
{
    g->here = map->source;
    sdfg_stmt *front = sdfg_loop(g, SDFG_MAP, map->var, map->begin, map->end);
    for (const sdfg_stmt *stmt = map->first; stmt != cut; stmt = stmt->next)
        sdfg_append(front, sdfg_copy(g, stmt));
    if (!front->first || !cut || sdfg_carried(g, census, front))
        return;
    while (map->first != cut)
        sdfg_detach(map->first);
    sdfg_rename_written(g, sdfg_insert_before(map, front));
}

static void distribute(sdfg_dependences *deps, sdfg_stmt *map)
{
    sdfg *g = deps->region.g;
    if (sdfg_errno_setters(g, map) > 1)
        return;
    SDFG_EACH_CHILD (nest, map) {
        sdfg_census census = sdfg_take_census(g, g->body);
        if (!lacks_index(deps, &census, nest))
            continue;
        const sdfg_stmt *first = nest;
        while (first->prev && first->prev->kind == SDFG_ASSIGN)
            first = first->prev;
        cut_before(g, &census, map, first);
        census = sdfg_take_census(g, g->body);
        cut_before(g, &census, map, nest->next);
        sdfg_refresh_dependences(deps);
    }
}

void sdfg_part_products(sdfg_dependences *deps, sdfg_stmt *parent)
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent) {
        if (sdfg_is_nest(stmt))
            continue;
        sdfg_part_products(deps, stmt);
        int guards = g->guards.count;
        if (stmt->kind != SDFG_MAP || stmt->first == stmt->last)
            continue;
        if (has_call_after_loop(stmt) && split_calls(deps, stmt)) {
            sdfg_refresh_dependences(deps);
        } else {
            g->guards.count = guards;
            distribute(deps, stmt);
        }
    }
}
