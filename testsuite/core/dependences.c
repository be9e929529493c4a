/* Dependence analysis against brute force, on random nests
 *
 *     for i in [0, m): for j in [0, n): a[f(i, j, s)] = a[g(i, j, s)]
 */
#include "passes/analysis/dependence.h"
#include "testsuite/lib/unit.h"

enum { ROUNDS = 400, TRIALS = 30, ELEMENT_BYTES = 4 };

/* (i_rows * i + j_rows * j + rows) * s + i_step * i + j_step * j + shift */
typedef struct {
    int64_t i_rows, j_rows, rows, i_step, j_step, shift;
} subscript;

static int64_t element(subscript x, int64_t i, int64_t j, int64_t s)
{
    return (x.i_rows * i + x.j_rows * j + x.rows) * s + x.i_step * i + x.j_step * j + x.shift;
}

static sdfg_memlet access_to(sdfg *g, sdfg_var *base, subscript x, const sdfg_sym *const *ijs)
{
    const sdfg_sym *row =
        sdfg_add(g, sdfg_times(g, ijs[0], x.i_rows), sdfg_times(g, ijs[1], x.j_rows));
    const sdfg_sym *column =
        sdfg_add(g, sdfg_times(g, ijs[0], x.i_step), sdfg_times(g, ijs[1], x.j_step));
    const sdfg_sym *index =
        sdfg_add(g, sdfg_mul(g, sdfg_plus(g, row, x.rows), ijs[2]), sdfg_plus(g, column, x.shift));
    return (sdfg_memlet){base, sdfg_times(g, index, ELEMENT_BYTES), sdfg_one(SDFG_F32),
                         .alignment = ELEMENT_BYTES};
}

/* Whether two iterations of the loop at `level` touch one element that either writes. */
static bool collide(const subscript *pair, int level, const int64_t *mns)
{
    for (int64_t p = 0; p < mns[0] * mns[1]; p++)
        for (int64_t q = 0; q < mns[0] * mns[1]; q++) {
            int64_t i = p / mns[1], j = p % mns[1], k = q / mns[1], l = q % mns[1];
            int64_t written = element(pair[0], i, j, mns[2]);
            if ((level ? i == k && j != l : i != k) && (written == element(pair[0], k, l, mns[2]) ||
                                                        written == element(pair[1], k, l, mns[2])))
                return true;
        }
    return false;
}

static bool guards_pass(sdfg *g, sdfg_var *const *inputs, const int64_t *values)
{
    sdfg_rewriter r = {.g = g};
    for (int i = 0; i < 3; i++)
        sdfg_bind_sym(&r, inputs[i], sdfg_int(g, values[i]));
    SDFG_EACH (guard, g->guards)
        if (!sdfg_equals(sdfg_rewrite_sym(&r, guard->condition), 1))
            return false;
    return true;
}

int main(void)
{
    int accepted = 0, stopped = 0, missed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        sdfg *g = sdfg_create("f", "f.c");
        sdfg_var *inputs[3], *base = sdfg_new_var(g, "a", sdfg_one(SDFG_PTR), SDFG_INPUT);
        for (int i = 0; i < 3; i++)
            inputs[i] = sdfg_new_var(g, "n", sdfg_one(SDFG_I32), SDFG_INPUT);
        sdfg_stmt *loops[2], *parent = g->body;
        const sdfg_sym *ijs[3] = {NULL, NULL, sdfg_symbol(g, inputs[2])};
        for (int i = 0; i < 2; i++) {
            loops[i] = parent = sdfg_append(
                parent, sdfg_new_loop(g, SDFG_FOR, "i", sdfg_int(g, 0), sdfg_symbol(g, inputs[i])));
            ijs[i] = sdfg_symbol(g, parent->var);
        }
        subscript pair[2] = {
            {pick(-1, 2), pick(0, 3) / 3, 0, pick(0, 3) / 3 * pick(1, 9), pick(-1, 2), 0}};
        pair[1] = pair[0];
        pair[1].rows += pick(-3, 3) / 3;
        pair[1].shift += pick(-2, 2) / 2;
        pair[1].j_step += pick(0, 5) / 5;
        sdfg_append(parent,
                    sdfg_block(g, sdfg_store(g, access_to(g, base, pair[0], ijs),
                                             sdfg_load(g, access_to(g, base, pair[1], ijs)))));

        int level = (int)pick(0, 1);
        sdfg_dependences deps = sdfg_open_dependences(g);
        bool independent = !sdfg_independent(&deps, loops[level], loops[level]);
        for (int trial = 0; independent && trial < TRIALS; trial++) {
            int64_t values[] = {pick(1, 5), pick(1, 5), pick(-12, 12)};
            bool passes = guards_pass(g, inputs, values), collides = collide(pair, level, values);
            accepted += passes;
            stopped += !passes && collides;
            missed += passes && collides;
        }
        sdfg_close_dependences(&deps);
        sdfg_destroy(g);
    }
    report(!missed, "no dependence is missed where the guards pass");
    report(accepted > ROUNDS * TRIALS / 5, "independent loops are accepted");
    report(stopped > ROUNDS, "guards stop the calls that have a dependence");
    return 0;
}
