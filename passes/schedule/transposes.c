/* Lanes that each walk along a row of their own load a few elements at once, and transpose them.
 *
 *     map i: for k: s += a[i][k] * x[k]
 *     =>  map i by 8: for k by 4: { A0, ..., A3 = transposed a[i:8][k:4];  S += A0 * x[k];  ... }
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/scalars.h"
#include "passes/library/fold.h"
#include "passes/schedule/lanes.h"

/* Metadata of the first of some assignments that load adjacent elements. */
#define KEY_CHUNK "chunk"

enum { MAX_ROWS = 3, MAX_CHUNK = SDFG_ZIP_BYTES / 4, MAX_BODY_TICKS = 80 };

static int chunk_of(const sdfg_node *load)
{
    return SDFG_ZIP_BYTES / sdfg_size(load->type.scalar);
}

static bool walks_rows(const sdfg_lanes *v, const sdfg_scope *scope, const sdfg_node *load)
{
    sdfg *g = v->g;
    const sdfg_memlet *memlet = &load->memlet;
    int size = sdfg_memlet_bytes(memlet);
    int64_t slope = INT64_MAX;
    if (load->kind != SDFG_LOAD || size * v->lanes != v->target->vector_bytes ||
        chunk_of(load) > MAX_CHUNK || !sdfg_differs(v, load))
        return false;
    if (!sdfg_in(&v->varying, memlet->base))
        sdfg_is_constant(sdfg_slope(g, memlet->offset, v->counter), &slope);
    return slope > 2 * size && sdfg_equals(sdfg_slope(g, memlet->offset, scope->root->var), size) &&
           !sdfg_in(&scope->varying, memlet->base) &&
           !sdfg_varies(scope, sdfg_replace(g, memlet->offset, scope->root->var, sdfg_int(g, 0)));
}

static sdfg_nodes find_rows(const sdfg_lanes *v, const sdfg_stmt *loop)
{
    sdfg *g = v->g;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_nodes rows = {0};
    SDFG_EACH_CHILD (stmt, loop) {
        if (stmt->kind != SDFG_ASSIGN)
            return (sdfg_nodes){0};
        sdfg_nodes loads = sdfg_operands(g, stmt->value);
        SDFG_EACH (load, loads) {
            bool known = false;
            SDFG_EACH (row, rows)
                known |= sdfg_same_node(*row, *load);
            if (!known && walks_rows(v, &scope, *load))
                SDFG_PUSH(g->arena, rows, *load);
        }
    }
    return rows;
}

static void unroll(sdfg *g, sdfg_stmt *loop, sdfg_nodes rows)
{
    int length = chunk_of(rows.items[0]);
    g->here = loop->source;
    const sdfg_sym *zero = sdfg_int(g, 0),
                   *count = sdfg_floordiv(g, sdfg_max(g, sdfg_trips(g, loop), zero),
                                          sdfg_int(g, length));
    sdfg_stmt *chunks =
        sdfg_insert_before(loop, sdfg_new_loop(g, SDFG_FOR, loop->var->name, zero, count));
    sdfg_annotate(g, chunks, SDFG_KEY_STEP, sdfg_format(g->arena, "%d", length));
    const sdfg_sym *first =
        sdfg_add(g, loop->begin, sdfg_times(g, sdfg_symbol(g, chunks->var), length));
    const sdfg_node *elements[MAX_ROWS][MAX_CHUNK];
    for (int row = 0; row < rows.count; row++)
        for (int i = 0; i < length; i++) {
            const sdfg_sym *offset =
                sdfg_replace(g, rows.items[row]->memlet.offset, loop->var, sdfg_plus(g, first, i));
            elements[row][i] =
                sdfg_hold(g, chunks, "element", sdfg_at_offset(g, rows.items[row], offset));
            if (!i)
                sdfg_annotate(g, chunks->last, KEY_CHUNK, "of a row");
        }
    for (int i = 0; i < length; i++) {
        sdfg_rewriter r = {.g = g};
        sdfg_bind_sym(&r, loop->var, sdfg_plus(g, first, i));
        SDFG_EACH_CHILD (stmt, loop) {
            sdfg_stmt *copy = sdfg_append(chunks, sdfg_copy(g, stmt));
            for (int row = 0; row < rows.count; row++)
                copy->value = sdfg_substitute(g, copy->value, rows.items[row], elements[row][i]);
            sdfg_rewrite(&r, copy);
        }
    }
    loop->begin = sdfg_known(g, sdfg_add(g, loop->begin, sdfg_times(g, count, length)));
    sdfg_annotate(g, loop, SDFG_KEY_REMAINDER, sdfg_format(g->arena, "%d", length));
    const sdfg_sym *left = sdfg_trips(g, loop);
    if (left && left->range.high <= 0)
        sdfg_detach(loop);
}

bool sdfg_unroll_rows(const sdfg_lanes *v, sdfg_stmt *parent)
{
    bool changed = false;
    SDFG_EACH_CHILD (stmt, parent) {
        bool may_pay = sdfg_is_counted(stmt) && sdfg_typical_trips(v->g, stmt) >= MAX_CHUNK &&
                       sdfg_iteration_ticks(v->g, stmt) <= MAX_BODY_TICKS;
        sdfg_nodes rows = may_pay ? find_rows(v, stmt) : (sdfg_nodes){0};
        if (rows.count && rows.count <= MAX_ROWS) {
            unroll(v->g, stmt, rows);
            changed = true;
        } else if (!sdfg_differs(v, stmt->value)) {
            changed |= sdfg_unroll_rows(v, stmt);
        }
    }
    return changed;
}

/* The chunks of every so many lanes from `lane`, side by side. */
static const sdfg_node *side_by_side(sdfg_lanes *v, const sdfg_node *load, int lane, int count)
{
    sdfg *g = v->g;
    int length = chunk_of(load);
    if (count == 1) {
        sdfg_memlet memlet = sdfg_in_lane(v, load, lane)->memlet;
        memlet.type.lanes = length;
        return sdfg_load(g, memlet);
    }
    const sdfg_node *halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] = side_by_side(v, load, lane + i * length * count / 2, count / 2);
    return sdfg_tasklet(g, SDFG_OP_CONCAT, sdfg_vector(load->type.scalar, length * count), 2,
                        halves);
}

int sdfg_load_transposed(sdfg_lanes *v, const sdfg_stmt *first)
{
    sdfg *g = v->g;
    if (!sdfg_annotation(first, KEY_CHUNK) || v->mask.vars[0] ||
        first->value->type.scalar == SDFG_PTR)
        return 0;
    int length = chunk_of(first->value);
    for (v->copy = 0; v->copy < v->copies; v->copy++) {
        const sdfg_node *vectors[MAX_CHUNK] = {0}, *zipped[MAX_CHUNK] = {0};
        for (int i = 0; i < length; i++)
            vectors[i] =
                sdfg_read(g, sdfg_keep(v, side_by_side(v, first->value, i, v->lanes / length)));
        for (int width = 1; width < length; width *= 2) {
            for (int i = 0; i < length; i++)
                zipped[i] = sdfg_binary(g, i % 2 ? SDFG_OP_ZIP_HIGH : SDFG_OP_ZIP_LOW,
                                        vectors[i / 2], vectors[(i + length) / 2]);
            for (int i = 0; i < length; i++)
                vectors[i] = sdfg_read(g, sdfg_keep(v, zipped[i]));
        }
        const sdfg_stmt *stmt = first;
        for (int i = 0; i < length; i++, stmt = stmt->next)
            sdfg_append(v->out, sdfg_assign(g, v->twins[stmt->var->id].vars[v->copy], vectors[i]));
    }
    return length;
}
