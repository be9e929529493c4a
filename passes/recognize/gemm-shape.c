#include "passes/recognize/gemm-shape.h"

#include "passes/analysis/cost.h"

/* Loops that are certain to be shorter are better unrolled than packed. */
enum { MIN_EXTENT = 8 };

/* Fits the box to an inner loop that begins or ends at a fixed distance from the outer counter. */
static bool fit_triangle(const sdfg_scope *scope, sdfg_var *counter, int inner, sdfg_gemm_shape *s)
{
    sdfg *g = scope->g;
    int outer = 1 - inner;
    bool begins = sdfg_varies(scope, s->begin[inner]);
    const sdfg_sym *distance =
        sdfg_sub(g, (begins ? s->begin : s->end)[inner], sdfg_symbol(g, counter));
    const sdfg_sym *fixed = (begins ? s->end : s->begin)[inner];
    const sdfg_sym *empty_at = sdfg_sub(g, fixed, distance), *edge = sdfg_int(g, 0);
    if (!empty_at || sdfg_varies(scope, distance) || sdfg_varies(scope, fixed))
        return false;
    if (begins) {
        s->untrimmed = sdfg_le(g, s->end[outer], empty_at);
        s->end[outer] = sdfg_min(g, s->end[outer], empty_at);
        s->begin[inner] = sdfg_add(g, s->begin[outer], distance);
    } else {
        const sdfg_sym *first = sdfg_plus(g, empty_at, 1);
        s->untrimmed = sdfg_le(g, first, s->begin[outer]);
        s->begin[outer] = sdfg_max(g, s->begin[outer], first);
        s->end[inner] = sdfg_add(g, sdfg_plus(g, s->end[outer], -1), distance);
        edge = sdfg_sub(g, s->begin[outer], first);
    }
    *(begins == (inner == 1) ? &s->low : &s->high) = sdfg_times(g, edge, inner == 1 ? 1 : -1);
    return edge && s->untrimmed;
}

bool sdfg_find_gemm_shape(const sdfg_scope *scope, const sdfg_stmt *const *loops,
                          sdfg_gemm_shape *shape)
{
    sdfg *g = scope->g;
    *shape = (sdfg_gemm_shape){.untrimmed = sdfg_int(g, 1)};
    int moving = -1;
    for (int i = 0; i < 3; i++) {
        shape->begin[i] = loops[i]->begin;
        shape->end[i] = loops[i]->end;
        bool moves = sdfg_varies(scope, loops[i]->begin) || sdfg_varies(scope, loops[i]->end);
        if (sdfg_typical_trips(g, loops[i]) < MIN_EXTENT || (moves && (moving >= 0 || i == 2)))
            return false;
        moving = moves ? i : moving;
    }
    if (moving >= 0 && !fit_triangle(scope, loops[1 - moving]->var, moving, shape))
        return false;
    if (!shape->low)
        shape->low = sdfg_plus(g, sdfg_sub(g, shape->begin[0], shape->end[0]), 1);
    if (!shape->high)
        shape->high = sdfg_plus(g, sdfg_sub(g, shape->end[1], shape->begin[1]), -1);
    return shape->low && shape->high && shape->begin[0] && shape->end[0] && shape->begin[1] &&
           shape->end[1];
}
