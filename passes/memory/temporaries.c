#include "passes/memory/temporaries.h"

#include "passes/analysis/guards.h"

enum {
    LINE_BYTES = 64,
    /* For each thread. */
    MAX_SCRATCH_BYTES = 1 << 28
};

/* The array whose life the statement ends, or NULL. */
static sdfg_var *discarded_by(const sdfg_stmt *stmt)
{
    return sdfg_is_library_block(stmt, SDFG_LIB_DISCARD) ? stmt->value->inputs[0]->var : NULL;
}

/* Whether every way to the end of `parent` discards the array after its last use. */
static bool always_discards(sdfg *g, const sdfg_stmt *parent, const sdfg_var *array)
{
    for (const sdfg_stmt *stmt = parent->last; stmt; stmt = stmt->prev) {
        sdfg_set used = sdfg_used(g, stmt);
        if (sdfg_in(&used, array))
            return discarded_by(stmt) == array ||
                   (stmt->kind == SDFG_IF && always_discards(g, stmt->first, array) &&
                    always_discards(g, stmt->last, array));
    }
    return false;
}

static void remove_discards(sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (discarded_by(stmt))
            sdfg_detach(stmt);
        else
            remove_discards(stmt);
}

static bool is_used_outside(sdfg *g, const sdfg_stmt *loop, const sdfg_var *array)
{
    SDFG_EACH_NESTED (stmt, g->body)
        if (!discarded_by(stmt) && sdfg_node_reads(stmt->value, array) &&
            !sdfg_contains(loop, stmt))
            return true;
    return false;
}

void sdfg_allocate_local_arrays(sdfg *g)
{
    SDFG_EACH_NESTED (stmt, g->body) {
        sdfg_var *array = discarded_by(stmt);
        sdfg_stmt *loop = sdfg_enclosing_loop(stmt);
        if (!array || array->role != SDFG_INPUT || !array->extent || !loop ||
            !always_discards(g, loop, array) || is_used_outside(g, loop, array))
            continue;
        g->here = loop->source;
        sdfg_stmt *allocation = sdfg_temporary(g, array->name, sdfg_int(g, array->extent));
        sdfg_rewriter r = {.g = g};
        sdfg_bind_var(&r, array, allocation->var);
        sdfg_prepend(sdfg_rewrite(&r, loop), allocation);
    }
    remove_discards(g->body);
}

typedef struct {
    sdfg_var *array;
    const sdfg_sym *offset;
} place;

typedef struct {
    sdfg *g;
    SDFG_LIST(place) places;
    const sdfg_sym *bytes;
} layout;

/* Copies of one allocation, in remainders and in other versions, share their place. */
static const sdfg_sym *place_of(layout *all, sdfg_var *array)
{
    SDFG_EACH (each, all->places)
        if (each->array == array)
            return each->offset;
    return NULL;
}

static bool make_room(layout *all, const sdfg_scope *scope, const sdfg_stmt *allocation)
{
    sdfg *g = all->g;
    const sdfg_sym *line = sdfg_int(g, LINE_BYTES);
    const sdfg_sym *size =
        sdfg_upper_bound(scope, allocation->value->attributes[SDFG_ALLOCA_BYTES].sym, allocation);
    SDFG_PUSH(g->arena, all->places, ((place){allocation->var, all->bytes}));
    all->bytes = sdfg_add(
        g, all->bytes, sdfg_mul(g, sdfg_ceildiv(g, sdfg_max(g, size, sdfg_int(g, 1)), line), line));
    return all->bytes && all->bytes->computable;
}

const char *sdfg_place_temporaries(sdfg *g, sdfg_stmt *const *versions, int count,
                                   const sdfg_sym **bytes)
{
    layout all = {g, .bytes = *bytes};
    sdfg_scope region = sdfg_scope_of(g, g->body);
    SDFG_EACH_NESTED (stmt, g->body)
        if (sdfg_allocates(stmt) && !place_of(&all, stmt->var) && !make_room(&all, &region, stmt))
            return sdfg_format(g->arena, "the size of '%s' has no known limit", stmt->var->name);
    SDFG_EACH (guard, g->guards)
        SDFG_EACH_NESTED (stmt, guard->scan)
            if (sdfg_allocates(stmt))
                make_room(&all, &region, stmt);
    if (!all.places.count)
        return NULL;
    const sdfg_sym *scratch = sdfg_symbol(g, sdfg_ambient(g, SDFG_SCRATCH));
    for (int i = 0; i < count; i++)
        SDFG_EACH_NESTED (stmt, versions[i])
            if (sdfg_allocates(stmt))
                stmt->value =
                    sdfg_symbolic(g, SDFG_PTR, sdfg_add(g, scratch, place_of(&all, stmt->var)));
    *bytes = all.bytes;
    return sdfg_assume(&region, sdfg_le(g, all.bytes, sdfg_int(g, MAX_SCRATCH_BYTES)), g->body,
                       "its temporary arrays take at most 256 MiB")
               ? "its temporary arrays are too large"
               : NULL;
}
