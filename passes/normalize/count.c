/*     while { i = i_in; H; if (!(i < n)) { E; break }; B; i_in = i + 2 }
 *     =>  for k in [0, (n - start + 1) / 2) { i' = i_in; H'; B'; i_in = i' + 2 };  i = i_in; H; E
 */
#include "passes/normalize/count.h"

#include "passes/analysis/effects.h"

/* With bounds and distances within this, sums and differences of a few of them fit an i64. */
static const int64_t limit = (int64_t)1 << 60;

typedef struct {
    const sdfg_sym *value; /* affine in the iteration */
    sdfg_range range;      /* which it must not leave */
} unwrapped;

typedef struct {
    sdfg *g;
    sdfg_scope scope;
    sdfg_var *iteration; /* counts from 0 */
    SDFG_LIST(unwrapped) values;
    const sdfg_sym *assumed;
} counter;

const sdfg_sym *sdfg_induction_after(sdfg *g, const sdfg_induction *induction,
                                     const sdfg_sym *iterations)
{
    const sdfg_sym *value = sdfg_add(g, induction->start, sdfg_mul(g, induction->step, iterations));
    return induction->wraps ? sdfg_wrap(g, induction->copy->var->type.scalar, value) : value;
}

bool sdfg_is_exit(const sdfg_stmt *stmt)
{
    if (stmt->kind != SDFG_IF || stmt->last->first || !stmt->first->last)
        return false;
    SDFG_EACH_CHILD (step, stmt->first)
        if (step->kind != (step->next ? SDFG_ASSIGN : SDFG_BREAK))
            return false;
    return true;
}

static void assume(counter *c, const sdfg_sym *condition)
{
    c->assumed = sdfg_and(c->g, c->assumed, condition);
}

static void assume_within(counter *c, const sdfg_sym *value, sdfg_range range)
{
    sdfg *g = c->g;
    assume(c, sdfg_le(g, sdfg_int(g, range.low > -limit ? (int64_t)range.low : -limit), value));
    assume(c, sdfg_le(g, value, sdfg_int(g, range.high < limit ? (int64_t)range.high : limit)));
}

static const sdfg_sym *unwrap(sdfg *g, const sdfg_atom *atom, void *context)
{
    counter *c = context;
    if (atom->var || (atom->sym->computable && !sdfg_mentions(atom->sym, c->iteration)))
        return atom->sym;
    if (atom->kind != SDFG_ATOM_WRAP && atom->kind != SDFG_ATOM_WIDE)
        return sdfg_map_arguments(g, atom, unwrap, c);
    const sdfg_sym *value = sdfg_map_atoms(g, atom->args[0], unwrap, c);
    if (!sdfg_slope(g, value, c->iteration))
        return NULL;
    sdfg_range range = sdfg_values(atom->kind == SDFG_ATOM_WRAP ? atom->type : SDFG_I64);
    SDFG_PUSH(g->arena, c->values, ((unwrapped){value, range}));
    return value;
}

/* For how many iterations from the first a condition holds; 0 or less if not for the first. */
static const sdfg_sym *lasts(counter *c, const sdfg_sym *condition)
{
    sdfg *g = c->g;
    const sdfg_atom *atom = sdfg_as_atom(condition);
    if (atom && atom->kind == SDFG_ATOM_AND)
        return sdfg_min(g, lasts(c, atom->args[0]), lasts(c, atom->args[1]));
    if (!atom || (atom->kind != SDFG_ATOM_GE0 && atom->kind != SDFG_ATOM_NE0))
        return NULL;
    const sdfg_sym *gap = sdfg_replace(g, atom->args[0], c->iteration, sdfg_int(g, 0));
    const sdfg_sym *step = sdfg_times(g, sdfg_slope(g, atom->args[0], c->iteration), -1);
    int64_t size;
    assume_within(c, gap, sdfg_values(SDFG_I64));
    if (atom->kind == SDFG_ATOM_GE0) {
        assume_within(c, step, (sdfg_range){1, limit});
        return sdfg_plus(g, sdfg_floordiv(g, gap, step), 1);
    }
    if (!sdfg_is_constant(step, &size) || !size)
        return NULL;
    gap = sdfg_times(g, gap, size < 0 ? -1 : 1);
    step = sdfg_abs(g, step);
    assume(c, sdfg_and(g, sdfg_ge0(g, gap), sdfg_eq0(g, sdfg_mod(g, gap, step))));
    return sdfg_floordiv(g, gap, step);
}

/* The number of complete iterations, or NULL. */
static const sdfg_sym *count_trips(counter *c, sdfg_inductions inductions, const sdfg_sym *stays)
{
    sdfg *g = c->g;
    const sdfg_sym *now = sdfg_symbol(g, c->iteration), *zero = sdfg_int(g, 0);
    SDFG_EACH (induction, inductions) {
        const sdfg_sym *value = sdfg_induction_after(g, induction, now);
        /* That is what the symbol of a u64 or ptr stands for. */
        if (!sdfg_is_signed(induction->copy->var->type.scalar) && !induction->wraps)
            value = sdfg_wrap(g, SDFG_I64, value);
        stays = sdfg_replace(g, stays, induction->copy->var, value);
    }
    if (sdfg_varies(&c->scope, stays))
        return NULL;
    const sdfg_sym *trips = lasts(c, sdfg_map_atoms(g, stays, unwrap, c));
    SDFG_EACH (each, c->values) {
        assume_within(c, sdfg_replace(g, each->value, c->iteration, zero), each->range);
        assume_within(c, sdfg_replace(g, each->value, c->iteration, sdfg_max(g, trips, zero)),
                      each->range);
    }
    return trips;
}

static int count_breaks(const sdfg_stmt *loop)
{
    int count = 0;
    SDFG_EACH_NESTED (stmt, loop)
        count += stmt->kind == SDFG_BREAK && sdfg_enclosing_loop(stmt) == loop;
    return count;
}

static bool only_copies_follow(const sdfg_stmt *stmt)
{
    while ((stmt = stmt->next))
        if (stmt->kind != SDFG_ASSIGN || stmt->var->role == SDFG_OUTPUT ||
            !sdfg_is_harmless(stmt->value))
            return false;
    return true;
}

static bool loops_precede(const sdfg_stmt *stmt)
{
    while ((stmt = stmt->prev))
        if (sdfg_is_loop(stmt) || sdfg_has_inner_loop(stmt))
            return true;
    return false;
}

/* Takes the exits out of `loop`, and returns what its last iteration does: all of it if `partial`,
 * under the containers' present names, or else only what its exit does. */
static sdfg_stmt *split_off_last_iteration(sdfg *g, sdfg_stmt *loop, const sdfg_stmt *last_exit,
                                           bool partial)
{
    sdfg_stmt *after = sdfg_new_stmt(g, SDFG_SEQUENCE), *out = after;
    sdfg_rewriter renaming = {.g = g};
    SDFG_EACH_CHILD (stmt, loop) {
        if (sdfg_is_exit(stmt)) {
            sdfg_detach(stmt->first->last);
            if (sdfg_detach(stmt) == last_exit) {
                sdfg_append_children(out, stmt->first);
                break;
            }
            out = sdfg_append(out, stmt)->last;
        } else if (partial) {
            sdfg_append(out, sdfg_copy(g, stmt));
            SDFG_EACH_NESTED (step, stmt)
                if (step->var)
                    sdfg_bind_var(&renaming, step->var, sdfg_twin_var(g, step->var));
        }
    }
    sdfg_rewrite(&renaming, loop);
    return after;
}

/* The induction that the loop is about. If it steps by one, the counter takes its values. */
static const sdfg_induction *leading(const sdfg_inductions *inductions, const sdfg_sym *stays)
{
    SDFG_EACH (induction, *inductions)
        if (sdfg_mentions(stays, induction->copy->var))
            return induction;
    return NULL;
}

bool sdfg_count_loop(sdfg *g, sdfg_stmt *loop, sdfg_inductions inductions, sdfg_exits exits,
                     bool *tests_last)
{
    const sdfg_sym *zero = sdfg_int(g, 0), *stays = sdfg_int(g, 1);
    SDFG_EACH (each, exits)
        stays = sdfg_and(g, stays, each->stays);
    const sdfg_induction *lead = leading(&inductions, stays);
    if (!lead || count_breaks(loop) != exits.count)
        return false;
    const sdfg_stmt *last_exit = exits.items[exits.count - 1].branch;
    bool whole = exits.count == 1 && only_copies_follow(last_exit);
    if (!whole && loops_precede(last_exit))
        return false;

    counter c = {g, sdfg_scope_of(g, loop), sdfg_new_counter(g, "k", zero, sdfg_int(g, 2 * limit)),
                 .assumed = sdfg_int(g, 1)};
    const sdfg_sym *trips = count_trips(&c, inductions, stays);
    bool direct = sdfg_equals(lead->step, 1) && lead->copy->var->type.scalar != SDFG_PTR;
    const sdfg_sym *begin = direct ? lead->start : zero;
    const sdfg_sym *end =
        sdfg_add(g, begin, whole ? sdfg_plus(g, sdfg_max(g, trips, zero), 1) : trips);
    assume_within(&c, begin, sdfg_values(SDFG_I64));
    if (!end || !end->computable || !c.assumed || sdfg_equals(c.assumed, 0))
        return false;

    g->here = loop->source;
    if (!sdfg_equals(c.assumed, 1))
        sdfg_insert_before(loop, sdfg_when(g, sdfg_symbolic(g, SDFG_BOOL, sdfg_not(g, c.assumed)),
                                           sdfg_trap(g, "a loop counter does not wrap around")));
    loop->var = sdfg_new_counter(g, lead->copy->var->name, begin, end);
    sdfg_stmt *after = split_off_last_iteration(g, loop, last_exit, !whole);
    while (after->last)
        sdfg_insert_after(loop, after->last);
    loop->kind = SDFG_FOR;
    loop->begin = begin;
    loop->end = end;
    *tests_last = whole;
    return true;
}
