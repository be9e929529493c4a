#include "passes/profit.h"

#include "passes/analysis/cost.h"
#include "passes/schedule/schedule.h"

#include <string.h>

/* Entering a version and checking its guards takes about 200 cycles, and short loops leave much of
 * their work to scalar remainders. */
enum { MIN_TICKS = 2500 * SDFG_TICKS_PER_CYCLE };
/* Where only a second thread gains anything, or starting is slow. */
enum { MIN_COSTLY_TICKS = 60000 * SDFG_TICKS_PER_CYCLE };

/* With less of its time in parallel loops, a region does better to leave the rest to GCC. */
static const double min_parallel_share = 0.6;
/* Likewise with more of that in loops that the C library does better. */
static const double max_copy_share = 0.9;

static bool is_parallel(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_MAP || stmt->kind == SDFG_REDUCE || sdfg_is_nest(stmt) ||
           sdfg_annotation(stmt, SDFG_KEY_BLOCKS);
}

static const char *first_obstacle(const sdfg *g)
{
    SDFG_EACH_NESTED (stmt, g->body)
        if (sdfg_annotation(stmt, SDFG_KEY_OBSTACLE))
            return sdfg_annotation(stmt, SDFG_KEY_OBSTACLE);
    return "it stores nothing";
}

const char *sdfg_lacks_parallelism(sdfg *g)
{
    SDFG_EACH_NESTED (stmt, g->body)
        if (is_parallel(stmt))
            return NULL;
    return first_obstacle(g);
}

static bool runs_in_parallel(sdfg *g, const sdfg_stmt *stmt)
{
    (void)g;
    return is_parallel(stmt);
}

static double ticks_of_those(sdfg *g, const sdfg_stmt *stmt,
                             bool (*counts)(sdfg *g, const sdfg_stmt *stmt))
{
    double ticks = 0;
    if (counts(g, stmt))
        return sdfg_ticks(g, stmt);
    SDFG_EACH_CHILD (child, stmt)
        ticks += ticks_of_those(g, child, counts);
    return sdfg_is_loop(stmt) ? ticks * sdfg_typical_trips(g, stmt) : ticks;
}

bool sdfg_is_mostly_parallel(sdfg *g, const sdfg_stmt *stmt)
{
    return ticks_of_those(g, stmt, runs_in_parallel) >= min_parallel_share * sdfg_ticks(g, stmt);
}

/* Whether a pass has since made a parallel loop of one in the source. */
static bool became_parallel(const sdfg *g, const sdfg_stmt *loop)
{
    SDFG_EACH_NESTED (stmt, loop->kind == SDFG_FOR ? g->body : NULL)
        if (sdfg_annotation(stmt, SDFG_KEY_GAIN) && stmt->source.line == loop->source.line &&
            stmt->source.column == loop->source.column)
            return true;
    return false;
}

/* The work of one run of each outermost parallel loop. Repeating them does not make them larger. */
static const sdfg_sym *parallel_work(const sdfg_scope *region, const sdfg_stmt *stmt)
{
    if (is_parallel(stmt) || became_parallel(region->g, stmt))
        return sdfg_work_to_gain_on(region, stmt);
    const sdfg_sym *work = sdfg_int(region->g, 0);
    SDFG_EACH_CHILD (child, stmt)
        work = sdfg_add(region->g, work, parallel_work(region, child));
    return work;
}

const sdfg_sym *sdfg_large_enough(sdfg *g, const sdfg_stmt *plain)
{
    sdfg_scope region = sdfg_scope_of(g, plain);
    int64_t least = MIN_TICKS;
    SDFG_EACH_NESTED (stmt, g->body)
        if (sdfg_annotation(stmt, SDFG_KEY_NEEDS_THREADS) || sdfg_annotation(stmt, SDFG_KEY_COSTLY))
            least = MIN_COSTLY_TICKS;
    const sdfg_sym *enough = sdfg_le(g, sdfg_int(g, least), parallel_work(&region, plain));
    return enough ? enough : sdfg_int(g, 1);
}

/* GCC makes these a call to the C library, which runs at the speed of memory. */
static bool only_fills_or_copies(sdfg *g, const sdfg_stmt *loop)
{
    SDFG_EACH_CHILD (stmt, loop) {
        if (loop->kind != SDFG_MAP || stmt->kind != SDFG_BLOCK || stmt->value->kind != SDFG_STORE)
            return false;
        const sdfg_node *value = stmt->value->inputs[0];
        int size = sdfg_memlet_bytes(&stmt->value->memlet);
        if (!sdfg_equals(sdfg_slope(g, stmt->value->memlet.offset, loop->var), size) ||
            !(value->kind == SDFG_LOAD
                  ? sdfg_equals(sdfg_slope(g, value->memlet.offset, loop->var), size)
                  : !value->arity && (size == 1 || (value->kind == SDFG_CONSTANT && !value->bits))))
            return false;
    }
    return loop->kind == SDFG_MAP;
}

const char *sdfg_not_worth_it(sdfg *g)
{
    if (!sdfg_find_opaque(g->body) &&
        ticks_of_those(g, g->body, only_fills_or_copies) >=
            max_copy_share * ticks_of_those(g, g->body, runs_in_parallel))
        return "it only fills or copies memory";
    if (!sdfg_is_mostly_parallel(g, g->body))
        return first_obstacle(g);
    return NULL;
}

static bool has_lanes(void *unused, const sdfg_node *node)
{
    (void)unused;
    return node->type.lanes > 1;
}

void sdfg_note_gains(sdfg *g, const sdfg_stmt *version, sdfg_gains *gains)
{
    SDFG_EACH_NESTED (stmt, version) {
        const char *word = sdfg_annotation(stmt, SDFG_KEY_GAIN),
                   *words = gains->words ? gains->words : "";
        gains->words =
            word && !strstr(words, word) ? sdfg_format(g->arena, "%s, %s", words, word) : words;
        gains->needs_threads |= sdfg_annotation(stmt, SDFG_KEY_NEEDS_THREADS) != NULL;
        gains->fused |= sdfg_annotation(stmt, SDFG_KEY_FUSED) != NULL;
        gains->interchanged |= sdfg_annotation(stmt, SDFG_KEY_INTERCHANGED) != NULL;
        gains->tiled |= sdfg_annotation(stmt, SDFG_KEY_TILED) != NULL;
        gains->vectors |=
            stmt->schedule == SDFG_VECTOR || sdfg_node_any(stmt->value, has_lanes, NULL);
        gains->threads |= stmt->schedule == SDFG_THREADS;
    }
}

bool sdfg_gains_need_threads(const sdfg_gains *gains)
{
    return gains->needs_threads || (!gains->interchanged && !gains->tiled && !gains->vectors);
}

const char *sdfg_describe_gains(sdfg *g, const sdfg_gains *gains)
{
    const char *list =
        sdfg_format(g->arena, "%s%s%s%s%s", gains->fused ? ", fused" : "",
                    gains->interchanged ? ", interchanged" : "", gains->tiled ? ", tiled" : "",
                    gains->threads ? ", threaded" : "", gains->vectors ? ", vectorised" : "");
    return *list ? sdfg_format(g->arena, "%s%s", gains->words, list) + 2 : NULL;
}
