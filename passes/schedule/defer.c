/* Deferring: a loop whose sums or scatters must keep their order hands them their operands through
 * a buffer. The rest of the loop is then a Map.
 *
 *     for i: { d = f(i);  a[i] = d;  s = s + d * d }
 *     =>  for block: map task:
 *             if (task == 0) for i in the block before: s = s + buffer[i]
 *             else map i in a piece of the block: { d = f(i);  a[i] = d;  buffer[i] = d * d }
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/normalize/normalize.h"
#include "passes/profit.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/ordered.h"
#include "passes/schedule/schedule.h"

enum {
    /* Of each of the two blocks in flight: they stay in the second cache. */
    BLOCK_BYTES = 128 << 10,
    MIN_PIECES = 32,
    /* Iterations in a piece: enough for several vectors across them, or to repay starting one. */
    NEST_PIECE = 64,
    PLAIN_PIECE = 256,
    /* Short enough for the processor to overlap one strip's sum with the next one's vectors. */
    STRIP = 16,
    /* The free part must outweigh the ordered part so many times: to repay a buffer, to repay
     * sending it to another core, and to gain by vectors what that form loses on one thread. */
    STRIP_RATIO = 2,
    PIPELINE_RATIO = 6,
    ONE_THREAD_RATIO = 12,
    WORD_BYTES = 8
};

/* A value that the free part hands to the ordered part. */
typedef struct {
    sdfg_stmt *place; /* an assignment of it to `copy` */
    sdfg_var *source;
    sdfg_memlet cell;      /* with the offset in the first iteration, and no base yet */
    const sdfg_sym *bytes; /* for each iteration */
} handover;

typedef struct {
    sdfg *g;
    sdfg_dependences *deps;
    sdfg_ordered o;
    sdfg_scope scope;
    sdfg_set stored; /* the bases that the free part writes */
    SDFG_LIST(handover) handovers;
    sdfg_stmt *at; /* the statement being cut */
    bool refused;
} splitter;

static bool is_free_value(void *context, sdfg_var *var)
{
    const splitter *s = context;
    return sdfg_in(&s->scope.varying, var) && !sdfg_in(&s->o.vars, var) &&
           var->role != SDFG_COUNTER;
}

static sdfg_var *hand_over(splitter *s, sdfg_stmt *before, const sdfg_node *value)
{
    sdfg *g = s->g;
    sdfg_var *copy =
        sdfg_new_var(g, value->var ? value->var->name : "operand", value->type, SDFG_LOCAL);
    handover h = {sdfg_insert_before(before, sdfg_assign(g, copy, value)), value->var,
                  .bytes = NULL};
    h.cell.type = value->type.scalar == SDFG_BOOL ? sdfg_one(SDFG_U8) : value->type;
    h.cell.alignment = 1;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    h.cell.offset = sdfg_int(g, 0);
    h.bytes = sdfg_int(g, sdfg_memlet_bytes(&h.cell));
    for (const sdfg_stmt *loop = before; (loop = sdfg_enclosing_loop(loop)) != s->o.loop;) {
        /* Whole planes would not stay in the cache, so a loop further in does better. */
        s->refused |=
            sdfg_enclosing_loop(loop) != s->o.loop && sdfg_typical_trips(g, loop) >= MIN_PIECES;
        const sdfg_sym *done =
            loop->var ? sdfg_sub(g, sdfg_symbol(g, loop->var), loop->begin) : NULL;
        const sdfg_sym *most = sdfg_upper_bound(&region, sdfg_trips(g, loop), loop);
        h.cell.offset = sdfg_add(g, h.cell.offset, sdfg_mul(g, done, h.bytes));
        h.bytes = sdfg_mul(g, h.bytes, sdfg_max(g, most, sdfg_int(g, 1)));
    }
    s->refused |= !h.cell.offset || !h.bytes || !h.bytes->computable ||
                  sdfg_sym_any(h.cell.offset, is_free_value, s) ||
                  (value->var && value->var->role == SDFG_TEMPORARY);
    SDFG_PUSH(g->arena, s->handovers, h);
    return copy;
}

/* Hands over the largest trees that need no order, unless repeating them is as cheap. */
static const sdfg_node *cut_tree(sdfg_rewriter *r, const sdfg_node *node)
{
    splitter *s = r->context;
    bool is_cheap =
        !node->arity && !(node->kind == SDFG_LOAD && sdfg_in(&s->stored, node->memlet.base));
    if (is_cheap || node->kind == SDFG_STORE || sdfg_needs_order(&s->o, node) ||
        (!sdfg_node_varies(&s->scope, node) && !sdfg_node_has(node, SDFG_LOAD)))
        return NULL;
    return sdfg_read(s->g, hand_over(s, s->at, node));
}

typedef struct {
    splitter *s;
    sdfg_rewriter r;
} renamer;

/* Hands over a container as far out as it stays the same. */
static bool cut_container(void *context, sdfg_var *var)
{
    renamer *names = context;
    splitter *s = names->s;
    if (!is_free_value(s, var))
        return false;
    sdfg_stmt *before = s->at;
    while (before->parent != s->o.loop) {
        sdfg_stmt *outer =
            before->parent->kind == SDFG_SEQUENCE ? before->parent->parent : before->parent;
        sdfg_set written = sdfg_written(s->g, outer);
        if (sdfg_in(&written, var))
            break;
        before = outer;
    }
    sdfg_var *copy = NULL;
    SDFG_EACH (h, s->handovers)
        for (const sdfg_stmt *later = h->source == var ? h->place : NULL; later;
             later = later->next) {
            sdfg_set written = sdfg_written(s->g, later);
            copy = later == before ? h->place->var : copy;
            if (sdfg_in(&written, var))
                break;
        }
    sdfg_bind_var(&names->r, var, copy ? copy : hand_over(s, before, sdfg_read(s->g, var)));
    return false;
}

static bool has_ordered(const splitter *s, const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (sdfg_is_ordered(&s->o, stmt))
            return true;
    return false;
}

/* Makes the ordered statements, and the control around them, read only what is handed over. */
static void cut(splitter *s, sdfg_stmt *parent, bool under_order)
{
    SDFG_EACH_CHILD (stmt, parent) {
        bool ordered = under_order || sdfg_is_ordered(&s->o, stmt);
        if (!ordered && !has_ordered(s, stmt))
            continue;
        renamer names = {s, {.g = s->g}};
        s->at = stmt;
        s->g->here = stmt->source;
        if (!under_order)
            stmt->value = sdfg_rewrite_node(
                &(sdfg_rewriter){.g = s->g, .hook = cut_tree, .context = s}, stmt->value);
        sdfg_stmt_reads_any(stmt, cut_container, &names);
        stmt->value = sdfg_rewrite_node(&names.r, stmt->value);
        stmt->begin = sdfg_rewrite_sym(&names.r, stmt->begin);
        stmt->end = sdfg_rewrite_sym(&names.r, stmt->end);
        cut(s, stmt, ordered);
    }
}

/* The iterations of the loop, in blocks of pieces, and the buffers of two blocks. */
typedef struct {
    sdfg_stmt *before, *blocks, *tasks, *after;
    const sdfg_sym *piece, *block;
    int in_flight; /* blocks */
} pipeline;

static pipeline make_pipeline(const splitter *s, const sdfg_stmt *loop)
{
    sdfg *g = s->g;
    const sdfg_sym *zero = sdfg_int(g, 0), *bytes = sdfg_int(g, 1),
                   *trips = sdfg_max(g, sdfg_trips(g, loop), zero);
    pipeline p = {sdfg_new_stmt(g, SDFG_SEQUENCE), .after = sdfg_new_stmt(g, SDFG_SEQUENCE),
                  .in_flight = 2};
    SDFG_EACH (h, s->handovers)
        bytes = sdfg_add(g, bytes, h->bytes);
    p.piece = sdfg_int(g, bytes && bytes->range.high > bytes->range.low ? 1
                          : sdfg_has_inner_loop(loop)                   ? NEST_PIECE
                                                                        : PLAIN_PIECE);
    const sdfg_sym *pieces =
        sdfg_max(g, sdfg_floordiv(g, sdfg_int(g, BLOCK_BYTES), sdfg_mul(g, bytes, p.piece)),
                 sdfg_int(g, MIN_PIECES));
    p.block = sdfg_mul(g, pieces, p.piece);
    p.blocks =
        sdfg_new_loop(g, SDFG_FOR, "block", zero, sdfg_plus(g, sdfg_ceildiv(g, trips, p.block), 1));
    p.tasks = sdfg_append(
        p.blocks,
        sdfg_new_loop(g, SDFG_MAP, "task", zero,
                      sdfg_plus(g, sdfg_min(g, pieces, sdfg_ceildiv(g, trips, p.piece)), 1)));
    return p;
}

static pipeline make_strips(sdfg *g, const sdfg_stmt *loop)
{
    const sdfg_sym *length = sdfg_int(g, STRIP);
    return (pipeline){sdfg_new_stmt(g, SDFG_SEQUENCE),
                      sdfg_new_loop(g, SDFG_FOR, "strip", sdfg_int(g, 0),
                                    sdfg_floordiv(g, sdfg_trips(g, loop), length)),
                      .after = sdfg_new_stmt(g, SDFG_SEQUENCE), .block = length, .in_flight = 1};
}

static const handover *handover_to(const splitter *s, const sdfg_var *copy)
{
    SDFG_EACH (h, s->handovers)
        if (h->place->var == copy)
            return h;
    return NULL;
}

/* Leaves a copy of the loop one of its two parts. `slot` is the iteration's place in the buffers.
 */
static void keep_part(const splitter *s, sdfg_stmt *parent, bool ordered, const sdfg_sym *slot)
{
    sdfg *g = s->g;
    SDFG_EACH_CHILD (stmt, parent) {
        const handover *h = handover_to(s, stmt->var);
        if (h) {
            sdfg_memlet cell = h->cell;
            cell.offset = sdfg_add(g, cell.offset, sdfg_mul(g, slot, h->bytes));
            if (ordered)
                stmt->value = sdfg_load_as(g, stmt->var->type, cell);
            else
                sdfg_insert_after(stmt,
                                  sdfg_block(g, sdfg_store_as(g, cell, sdfg_read(g, stmt->var))));
        } else if (sdfg_is_ordered(&s->o, stmt)
                       ? !ordered
                       : ordered && stmt->kind != SDFG_SEQUENCE && !has_ordered(s, stmt)) {
            sdfg_detach(stmt);
        } else if (!sdfg_is_ordered(&s->o, stmt)) {
            keep_part(s, stmt, ordered, slot);
        }
    }
}

/* What a Map assigns is its own, so the carried containers wait in memory between blocks. */
static void carry_through_memory(const splitter *s, const pipeline *p, sdfg_stmt *part)
{
    sdfg *g = s->g;
    sdfg_set used = sdfg_used(g, part), written = sdfg_written(g, part);
    for (int id = 0, count = g->vars.count; id < count; id++) {
        sdfg_var *var = g->vars.items[id];
        if (!sdfg_in(&s->o.carried, var) || !(sdfg_in(&used, var) || sdfg_in(&written, var)))
            continue;
        sdfg_memlet cell = {
            sdfg_append(p->before, sdfg_temporary(g, var->name, sdfg_int(g, WORD_BYTES)))->var,
            sdfg_int(g, 0), var->type.scalar == SDFG_BOOL ? sdfg_one(SDFG_U8) : var->type,
            .alignment = 1};
        sdfg_var *own = sdfg_new_var(g, var->name, var->type, SDFG_MERGE);
        sdfg_rewriter r = {.g = g};
        sdfg_bind_var(&r, var, own);
        sdfg_rewrite(&r, part);
        sdfg_append(p->before, sdfg_block(g, sdfg_store_as(g, cell, sdfg_read(g, var))));
        sdfg_prepend(part, sdfg_assign(g, own, sdfg_load_as(g, var->type, cell)));
        sdfg_append(part, sdfg_block(g, sdfg_store_as(g, cell, sdfg_read(g, own))));
        sdfg_append(p->after, sdfg_assign(g, var, sdfg_load_as(g, var->type, cell)));
    }
}

/* The loop's two parts, each over all iterations. */
static void make_parts(splitter *s, const pipeline *p, sdfg_stmt *parts[2])
{
    sdfg *g = s->g;
    sdfg_stmt *loop = s->o.loop;
    const sdfg_sym *done = sdfg_sub(g, sdfg_symbol(g, loop->var), loop->begin);
    const sdfg_sym *slots = sdfg_min(g, sdfg_times(g, p->block, p->in_flight), sdfg_trips(g, loop));
    SDFG_EACH (h, s->handovers)
        h->cell.base = sdfg_append(p->before, sdfg_temporary(g, h->place->var->name,
                                                             sdfg_mul(g, slots, h->bytes)))
                           ->var;
    for (int ordered = 0; ordered < 2; ordered++) {
        const sdfg_sym *block =
            sdfg_plus(g, sdfg_symbol(g, p->blocks->var), ordered * (1 - p->in_flight));
        const sdfg_sym *half = sdfg_mod(g, sdfg_plus(g, block, 2), sdfg_int(g, p->in_flight));
        parts[ordered] = sdfg_copy(g, loop);
        keep_part(s, parts[ordered], ordered,
                  sdfg_add(g, done, sdfg_mul(g, sdfg_sub(g, half, block), p->block)));
    }
}

/* Both parts evaluate the tests of free branches around ordered statements. */
static void sort_accesses(splitter *s, const sdfg_stmt *parent, bool under_order,
                          sdfg_accesses lists[2])
{
    SDFG_EACH_CHILD (stmt, parent) {
        bool ordered = under_order || sdfg_is_ordered(&s->o, stmt);
        if (!ordered)
            sdfg_add_accesses(s->g, &lists[0], stmt, stmt->value);
        if (ordered || has_ordered(s, stmt)) {
            sdfg_add_accesses(s->g, &lists[1], stmt, stmt->value);
            s->refused |= sdfg_sets_errno(s->g, stmt->value);
        }
        sort_accesses(s, stmt, ordered, lists);
    }
}

static bool parts_may_overlap(splitter *s)
{
    sdfg_accesses lists[2] = {{0}, {0}};
    const sdfg_stmt *loop = s->o.loop;
    sort_accesses(s, loop, false, lists);
    sdfg_refresh_dependences(s->deps);
    return !s->refused && !sdfg_disjoint(s->deps, loop, loop, lists[0], lists[0]) &&
           !sdfg_disjoint(s->deps, loop, NULL, lists[0], lists[1]);
}

static void assemble(const splitter *s, const pipeline *p, sdfg_stmt *parts[2])
{
    sdfg *g = s->g;
    const sdfg_stmt *loop = s->o.loop;
    const sdfg_sym *task = sdfg_symbol(g, p->tasks->var), *block = sdfg_symbol(g, p->blocks->var);
    const sdfg_sym *start = sdfg_add(g, loop->begin, sdfg_mul(g, block, p->block));
    const sdfg_sym *piece = sdfg_add(g, start, sdfg_mul(g, sdfg_plus(g, task, -1), p->piece));
    const sdfg_sym *ends[2][2] = {{piece, sdfg_add(g, piece, p->piece)},
                                  {sdfg_sub(g, start, p->block), start}};
    sdfg_stmt *branch =
        sdfg_append(p->tasks, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, sdfg_ne0(g, task))));
    for (int ordered = 0; ordered < 2; ordered++) {
        sdfg_stmt *part = sdfg_append(ordered ? branch->last : branch->first, parts[ordered]);
        part->begin = sdfg_known(g, sdfg_max(g, loop->begin, ends[ordered][0]));
        part->end = sdfg_known(g, sdfg_min(g, loop->end, ends[ordered][1]));
    }
    parts[0]->kind = SDFG_MAP;
    carry_through_memory(s, p, branch->last);
    sdfg_rename_written(g, branch->first);
    sdfg_remove_dead_code(g, p->tasks);
    sdfg_annotate(g, parts[1], SDFG_KEY_RARE, "in one task");
}

/* The loop itself runs what is left after the whole strips. */
static void assemble_strips(const splitter *s, const pipeline *p, sdfg_stmt *parts[2])
{
    sdfg *g = s->g;
    const sdfg_sym *zero = sdfg_int(g, 0);
    sdfg_stmt *rest = sdfg_append(p->after, sdfg_copy(g, s->o.loop));
    const sdfg_sym *start =
        sdfg_add(g, rest->begin, sdfg_mul(g, sdfg_symbol(g, p->blocks->var), p->block));
    rest->begin = sdfg_known(
        g, sdfg_add(g, rest->begin, sdfg_mul(g, sdfg_max(g, p->blocks->end, zero), p->block)));
    sdfg_annotate(g, rest, SDFG_KEY_REMAINDER, sdfg_format(g->arena, "%d", STRIP));
    for (int ordered = 0; ordered < 2; ordered++) {
        sdfg_stmt *part = sdfg_append(p->blocks, sdfg_new_loop(g, ordered ? SDFG_FOR : SDFG_MAP,
                                                               rest->var->name, zero, p->block));
        sdfg_rewriter r = {.g = g};
        sdfg_bind_sym(&r, rest->var, sdfg_add(g, start, sdfg_symbol(g, part->var)));
        SDFG_EACH_NESTED (stmt, parts[ordered])
            if (stmt->kind == SDFG_ASSIGN && !sdfg_in(&s->o.carried, stmt->var))
                sdfg_bind_var(&r, stmt->var, sdfg_twin_var(g, stmt->var));
        sdfg_append_children(part, parts[ordered]);
        sdfg_detach(parts[ordered]);
        sdfg_rewrite(&r, part);
    }
    sdfg_annotate(g, p->blocks, SDFG_KEY_BLOCKS, "of one loop");
}

static void assemble_whole(sdfg *g, const pipeline *p, sdfg_stmt *parts[2])
{
    sdfg_append(p->blocks, parts[0])->kind = SDFG_MAP;
    sdfg_rename_written(g, parts[0]);
    sdfg_remove_dead_code(g, parts[0]);
    sdfg_clip(g, parts[0]);
    sdfg_remove_dead_code(g, parts[0]);
    sdfg_append(p->blocks, parts[1]);
}

/* The free part has to fit vectors, and what is carried has to allow a second copy of the loop. */
static bool suits_strips(const splitter *s)
{
    SDFG_EACH (var, s->g->vars)
        if (sdfg_in(&s->o.carried, *var) && (*var)->role != SDFG_MERGE)
            return false;
    return !sdfg_has_inner_loop(s->o.loop) && !sdfg_has_node(s->o.loop, SDFG_LIBRARY);
}

/* Works on a copy, which stands in for the loop meanwhile. */
static bool defer_copy(sdfg_dependences *deps, sdfg_stmt *loop, bool whole)
{
    sdfg *g = deps->region.g;
    sdfg_remove_choices(g, loop);
    sdfg_refresh_dependences(deps);
    sdfg_census census = sdfg_take_census(g, g->body);
    splitter s = {g, deps, sdfg_find_ordered(deps, &census, loop), sdfg_scope_of(g, loop),
                  .stored = sdfg_empty_set(g)};
    SDFG_EACH_NESTED (stmt, loop)
        if (stmt->kind == SDFG_BLOCK && stmt->value->memlet.base)
            sdfg_include(&s.stored, stmt->value->memlet.base);
    cut(&s, loop, false);
    if (s.refused || !s.handovers.count)
        return false;

    g->here = loop->source;
    pipeline p = make_pipeline(&s, loop);
    sdfg_stmt *parts[2];
    make_parts(&s, &p, parts);
    double ratio = sdfg_ticks(g, parts[0]) / sdfg_ticks(g, parts[1]);
    if (whole) {
        if (ratio < ONE_THREAD_RATIO)
            return false;
        p = make_strips(g, loop);
        p.blocks = sdfg_new_loop(g, SDFG_FOR, "strip", sdfg_int(g, 0), sdfg_int(g, 1));
        p.block = sdfg_known(g, sdfg_trips(g, loop));
        make_parts(&s, &p, parts);
    } else if (ratio < PIPELINE_RATIO) {
        if (ratio < STRIP_RATIO || !suits_strips(&s))
            return false;
        p = make_strips(g, loop);
        make_parts(&s, &p, parts);
    }
    if (!parts_may_overlap(&s))
        return false;
    sdfg_insert_children(loop, p.before);
    sdfg_insert_before(loop, parts[0]);
    sdfg_detach(loop);
    sdfg_refresh_dependences(deps);
    SDFG_EACH_CHILD (stmt, parts[0])
        sdfg_mark_maps(deps, stmt);
    sdfg_insert_after(parts[0], loop);
    if (whole)
        assemble_whole(g, &p, parts);
    else if (p.tasks)
        assemble(&s, &p, parts);
    else
        assemble_strips(&s, &p, parts);
    sdfg_annotate(g, p.blocks, SDFG_KEY_GAIN, "deferred");
    if (p.tasks && ratio < ONE_THREAD_RATIO)
        sdfg_annotate(g, p.blocks, SDFG_KEY_NEEDS_THREADS, "to hide the ordered part");
    sdfg_insert_children(loop, p.before);
    sdfg_insert_before(loop, p.blocks);
    sdfg_insert_children(loop, p.after);
    return true;
}

bool sdfg_defer_loop(sdfg_dependences *deps, sdfg_stmt *loop, bool whole)
{
    sdfg *g = deps->region.g;
    if (sdfg_typical_trips(g, loop) < MIN_PIECES)
        return false;
    sdfg_stmt *copy = sdfg_insert_before(loop, sdfg_copy(g, loop));
    sdfg_detach(loop);
    bool deferred = defer_copy(deps, copy, whole);
    if (!deferred)
        sdfg_insert_before(copy, loop);
    sdfg_detach(copy);
    sdfg_refresh_dependences(deps);
    return deferred;
}

static bool defer(sdfg_dependences *deps, sdfg_stmt *loop)
{
    return sdfg_defer_loop(deps, loop, false);
}

const char *sdfg_defer(sdfg *g)
{
    return sdfg_free_loops(g, defer);
}
