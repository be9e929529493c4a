/* A window that the edges of an image cut short is a whole one, of which some steps are taken.
 *
 *     for y in [max(o - 1, 0), min(o + 2, h))    =>    k < 3, y = o - 1 + k, taken 0 <= y < h
 */
#include "passes/recognize/axes.h"

const sdfg_node *sdfg_both(sdfg *g, const sdfg_node *first, const sdfg_node *second)
{
    const sdfg_sym *a = sdfg_node_sym(g, first), *b = sdfg_node_sym(g, second),
                   *both = sdfg_and(g, a, b);
    if (a && b && both)
        return sdfg_symbolic(g, SDFG_BOOL, both);
    if (sdfg_equals(a, 1) || sdfg_equals(b, 1))
        return sdfg_equals(a, 1) ? second : first;
    return sdfg_ternary(g, SDFG_OP_CHOOSE, first, second, sdfg_number(g, first->type, 0));
}

typedef SDFG_LIST(const sdfg_sym *) limits;

/* The syms whose maximum, or minimum, `bound` is. */
static void add_limits(sdfg *g, limits *all, const sdfg_sym *bound, sdfg_atom_kind kind)
{
    for (int i = 0; bound && i < bound->count; i++) {
        const sdfg_term *term = &bound->terms[i];
        if (term->degree != 1 ||
            (term->atoms[0]->kind != SDFG_ATOM_MIN && term->atoms[0]->kind != SDFG_ATOM_MAX) ||
            term->coefficient != (term->atoms[0]->kind == kind ? 1 : -1))
            continue;
        const sdfg_sym *rest = sdfg_sub(g, bound, sdfg_term_sym(g, term));
        for (int j = 0; j < 2; j++)
            add_limits(g, all,
                       sdfg_add(g, rest, sdfg_times(g, term->atoms[0]->args[j], term->coefficient)),
                       kind);
        return;
    }
    SDFG_PUSH(g->arena, *all, sdfg_known(g, bound));
}

/* How likely a window from `begin` is the small one, and not the image. Then one operand slides
 * with the indices that move the loop, and does so forwards. */
static int merit(const sdfg_scope *scope, const sdfg_fold *fold, sdfg_levels loops,
                 const sdfg_stmt *loop, const sdfg_sym *begin)
{
    sdfg *g = scope->g;
    sdfg_nodes operands = sdfg_operands(g, fold->update);
    bool forwards = false;
    SDFG_EACH (operand, operands) {
        const sdfg_sym *offset =
            sdfg_replace(g, sdfg_without_withs(*operand)->memlet.offset, loop->var,
                         sdfg_add(g, begin, sdfg_symbol(g, loop->var)));
        SDFG_EACH (level, loops) {
            sdfg_var *index = level->loop->var;
            const sdfg_sym *slope = offset ? sdfg_slope(g, offset, index) : NULL;
            forwards |= slope && slope->count && slope->terms->coefficient > 0 &&
                        (sdfg_mentions(loop->begin, index) || sdfg_mentions(loop->end, index));
        }
    }
    return 2 * forwards + !sdfg_varies(scope, begin);
}

typedef struct {
    limits lows, highs;
    const sdfg_sym *begin, *end; /* one of each */
} window;

/* Finds limits at a fixed distance, if there are any. */
static void fit_window(const sdfg_scope *scope, sdfg_levels loops, const sdfg_stmt *loop,
                       const sdfg_fold *fold, window *found)
{
    sdfg *g = scope->g;
    window tried = {0};
    add_limits(g, &tried.lows, loop->begin, SDFG_ATOM_MAX);
    add_limits(g, &tried.highs, loop->end, SDFG_ATOM_MIN);
    int best = -1;
    SDFG_EACH (low, tried.lows)
        SDFG_EACH (high, tried.highs) {
            const sdfg_sym *length = sdfg_sub(g, *high, *low);
            int own =
                length && !sdfg_varies(scope, length) ? merit(scope, fold, loops, loop, *low) : -1;
            if (own > best) {
                best = own;
                *found = (window){tried.lows, tried.highs, *low, *high};
            }
        }
}

/* `position` is not the loop's own counter, whose range would settle these tests. */
static const sdfg_sym *is_inside(sdfg_rewriter *r, const window *w, const sdfg_sym *position)
{
    sdfg *g = r->g;
    const sdfg_sym *inside = sdfg_int(g, 1);
    SDFG_EACH (low, w->lows)
        if (*low != w->begin)
            inside = sdfg_and(g, inside, sdfg_le(g, sdfg_rewrite_sym(r, *low), position));
    SDFG_EACH (high, w->highs)
        if (*high != w->end)
            inside = sdfg_and(g, inside, sdfg_lt(g, position, sdfg_rewrite_sym(r, *high)));
    return inside;
}

bool sdfg_make_axes(const sdfg_scope *scope, sdfg_levels loops, sdfg_fold *fold)
{
    sdfg *g = scope->g;
    sdfg_rewriter from_zero = {.g = g};
    sdfg_set steps = sdfg_empty_set(g);
    const sdfg_sym *inside = sdfg_int(g, 1);
    SDFG_EACH (level, loops) {
        const sdfg_stmt *loop = level->loop;
        window w = {.begin = loop->begin, .end = loop->end};
        if (sdfg_varies(scope, sdfg_trips(g, loop)) &&
            (level->is_step || sdfg_stmt_reads_any(loop, sdfg_test_in, &steps)))
            fit_window(scope, loops, loop, fold, &w);
        if (level->is_step)
            sdfg_include(&steps, loop->var);
        else if (sdfg_sym_any(w.begin, sdfg_test_in, &steps) ||
                 sdfg_sym_any(w.end, sdfg_test_in, &steps))
            return false;
        const sdfg_sym *extent =
            sdfg_rewrite_sym(&from_zero, sdfg_known(g, sdfg_sub(g, w.end, w.begin)));
        sdfg_axis axis = {sdfg_new_counter(g, loop->var->name, sdfg_int(g, 0), extent), extent};
        const sdfg_sym *position =
            sdfg_add(g, sdfg_rewrite_sym(&from_zero, w.begin), sdfg_symbol(g, axis.counter));
        inside = sdfg_and(g, inside, is_inside(&from_zero, &w, position));
        sdfg_bind_sym(&from_zero, loop->var, position);
        sdfg_axes *own = level->is_step ? &fold->steps : &fold->indices;
        SDFG_PUSH(g->arena, *own, axis);
    }
    *fold = sdfg_rewrite_fold(&from_zero, fold);
    fold->taken = sdfg_both(g, sdfg_symbolic(g, SDFG_BOOL, inside), fold->taken);
    return true;
}
