/* Properties of syms, on random expressions that are also evaluated directly. */
#include "passes/analysis/bounds.h"
#include "testsuite/lib/unit.h"

enum { ROUNDS = 3000, VARS = 4, POINTS = 12, DEPTH = 3, SPREAD = 9 };

/* An expression, and its value at each point. */
typedef struct {
    const sdfg_sym *sym;
    int64_t at[POINTS];
} sample;

typedef struct {
    sdfg *g;
    sdfg_var *vars[VARS]; /* two inputs, then the counters of `loops` */
    sdfg_stmt *innermost;
    int64_t values[VARS][POINTS];
} world;

static int64_t floor_quotient(int64_t a, int64_t b)
{
    return b < 1 ? a : a / b - (a % b < 0);
}

/* for i in [m, n + 1): for j in [i - 2, n + 3), with the same m and n at every point */
static world make_world(void)
{
    world w = {.g = sdfg_create("f", "f.c")};
    sdfg *g = w.g;
    w.vars[0] = sdfg_new_var(g, "m", sdfg_one(SDFG_I32), SDFG_INPUT);
    w.vars[1] = sdfg_new_var(g, "n", sdfg_one(SDFG_I8), SDFG_INPUT);
    const sdfg_sym *n = sdfg_symbol(g, w.vars[1]);
    sdfg_stmt *outer = sdfg_append(
        g->body, sdfg_new_loop(g, SDFG_FOR, "i", sdfg_symbol(g, w.vars[0]), sdfg_plus(g, n, 1)));
    const sdfg_sym *begin = sdfg_plus(g, sdfg_symbol(g, outer->var), -2);
    sdfg_stmt *inner =
        sdfg_append(outer, sdfg_new_loop(g, SDFG_FOR, "j", begin, sdfg_plus(g, n, 3)));
    w.vars[2] = outer->var;
    w.vars[3] = inner->var;
    w.innermost = sdfg_append(inner, sdfg_trap(g, "here"));
    int64_t low = pick(-SPREAD, SPREAD), high = pick(low, SPREAD);
    for (int p = 0; p < POINTS; p++) {
        w.values[0][p] = low;
        w.values[1][p] = high;
        w.values[2][p] = pick(low, high);
        w.values[3][p] = pick(w.values[2][p] - 2, high + 2);
    }
    return w;
}

static sample random_leaf(const world *w)
{
    int64_t which = pick(0, VARS), number = pick(-4, 4);
    sample s = {.sym = which < VARS ? sdfg_symbol(w->g, w->vars[which]) : sdfg_int(w->g, number)};
    for (int p = 0; p < POINTS; p++)
        s.at[p] = which < VARS ? w->values[which][p] : number;
    return s;
}

static sample random_sample(const world *w, int depth)
{
    if (!depth || !pick(0, 5))
        return random_leaf(w);
    sdfg *g = w->g;
    sample x = random_sample(w, depth - 1), y = random_sample(w, depth - 1), z = random_leaf(w), s;
    int64_t which = pick(0, 14);
#define CASE(number, expression, value)                                                            \
    for (int p = 0; which == (number) && p < POINTS; p++) {                                        \
        int64_t a = x.at[p], b = y.at[p];                                                          \
        s.sym = (expression);                                                                      \
        s.at[p] = (value);                                                                         \
    }
    CASE(0, sdfg_add(g, x.sym, y.sym), a + b)
    CASE(1, sdfg_sub(g, x.sym, y.sym), a - b)
    CASE(2, sdfg_mul(g, x.sym, y.sym), a * b)
    CASE(3, sdfg_div(g, x.sym, y.sym), b ? a / b : a)
    CASE(4, sdfg_mod(g, x.sym, y.sym), b ? a % b : 0)
    CASE(5, sdfg_floordiv(g, x.sym, y.sym), floor_quotient(a, b))
    CASE(6, sdfg_min(g, x.sym, y.sym), a < b ? a : b)
    CASE(7, sdfg_max(g, x.sym, y.sym), a > b ? a : b)
    CASE(8, sdfg_lt(g, x.sym, y.sym), a < b)
    CASE(9, sdfg_eq0(g, sdfg_sub(g, x.sym, y.sym)), a == b)
    CASE(10, sdfg_and(g, x.sym, sdfg_not(g, y.sym)), a && !b)
    CASE(11, sdfg_or(g, x.sym, y.sym), a || b)
    CASE(12, sdfg_select(g, x.sym, y.sym, z.sym), a ? b : z.at[p])
    CASE(13, sdfg_wrap(g, SDFG_U8, sdfg_add(g, x.sym, y.sym)), (uint8_t)(a + b))
    CASE(14, sdfg_wrap(g, SDFG_I8, sdfg_mul(g, x.sym, y.sym)),
         (int64_t)((uint64_t)(a * b) << 56) >> 56)
    return s;
}

static int64_t value_at(const world *w, const sdfg_sym *sym, int point)
{
    int64_t value = INT64_MIN;
    sdfg_rewriter r = {.g = w->g};
    for (int v = 0; v < VARS; v++)
        sdfg_bind_sym(&r, w->vars[v], sdfg_int(w->g, w->values[v][point]));
    sdfg_is_constant(sdfg_rewrite_sym(&r, sym), &value);
    return value;
}

int main(void)
{
    int wrong = 0, out_of_range = 0, out_of_bounds = 0, bounded = 0, false_promises = 0,
        promises = 0;
    for (int round = 0; round < ROUNDS; round++) {
        world w = make_world();
        sample s = random_sample(&w, DEPTH);
        sdfg_scope scope = sdfg_scope_of(w.g, w.g->body);
        const sdfg_sym *low = sdfg_lower_bound(&scope, s.sym, w.innermost);
        const sdfg_sym *high = sdfg_upper_bound(&scope, s.sym, w.innermost);
        const sdfg_sym *promise = sdfg_always(&scope, s.sym, w.innermost);
        bounded += low && high && !sdfg_varies(&scope, low) && !sdfg_varies(&scope, high);
        for (int p = 0; s.sym && p < POINTS; p++) {
            wrong += value_at(&w, s.sym, p) != s.at[p];
            out_of_range += s.at[p] < s.sym->range.low || s.at[p] > s.sym->range.high;
            out_of_bounds += (low && value_at(&w, low, p) > s.at[p]) ||
                             (high && value_at(&w, high, p) < s.at[p]);
            bool promised = promise && value_at(&w, promise, p);
            promises += promised;
            false_promises += promised && !s.at[p];
        }
        sdfg_destroy(w.g);
    }
    report(!wrong, "simplifying keeps the value");
    report(!out_of_range, "a range holds every value");
    report(!out_of_bounds && bounded > ROUNDS * 9 / 10, "bounds are found, and hold");
    report(!false_promises && promises > ROUNDS, "guards are found, and imply their conditions");
    return 0;
}
