/* Small arrays that live for one iteration become containers, so that they no longer tie the
 * iterations together. The short loops over them are unrolled first.
 *
 *     for i: { t = allocate(8);  for q in [0, 2): t[q] = a[i][q];  b[i] = t[0] * t[1] }
 *     =>  for i: { t0 = a[i][0];  t1 = a[i][1];  b[i] = t0 * t1 }
 */
#include "passes/analysis/access.h"
#include "passes/analysis/scalars.h"
#include "passes/normalize/normalize.h"

enum { MAX_TRIPS = 32, MAX_UNROLLED_STATEMENTS = 3000, MAX_ARRAY_BYTES = 512 };

static bool indexes_array(sdfg *g, const sdfg_stmt *loop, const sdfg_set *arrays)
{
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_accesses all = sdfg_accesses_in(g, loop);
    SDFG_EACH (access, all)
        if (sdfg_in(arrays, access->memlet->base) && sdfg_varies(&scope, access->memlet->offset))
            return true;
    return false;
}

/* The last copy keeps the names, for what follows the loop. */
static void unroll(sdfg *g, sdfg_stmt *loop, int64_t trips)
{
    for (int64_t trip = 0; trip < trips; trip++) {
        sdfg_rewriter r = {.g = g};
        SDFG_EACH_NESTED (stmt, loop)
            if (stmt != loop && stmt->var && stmt->var->role != SDFG_MERGE && trip + 1 < trips)
                sdfg_bind_var(&r, stmt->var, sdfg_twin_var(g, stmt->var));
        sdfg_bind_sym(&r, loop->var, sdfg_plus(g, loop->begin, trip));
        SDFG_EACH_CHILD (stmt, loop)
            sdfg_insert_before(loop, sdfg_rewrite(&r, sdfg_copy(g, stmt)));
    }
    sdfg_detach(loop);
}

static void unroll_within(sdfg *g, sdfg_stmt *parent, const sdfg_set *arrays, int64_t *budget)
{
    SDFG_EACH_CHILD (loop, parent) {
        int64_t trips, size = 0;
        unroll_within(g, loop, arrays, budget);
        if (!sdfg_is_counted(loop) || !sdfg_is_constant(sdfg_trips(g, loop), &trips) || trips < 0 ||
            trips > MAX_TRIPS || !indexes_array(g, loop, arrays))
            continue;
        SDFG_EACH_NESTED (stmt, loop)
            size += trips;
        if (size <= *budget) {
            *budget -= size;
            unroll(g, loop, trips);
        }
    }
}

static sdfg_set find_arrays(sdfg *g)
{
    sdfg_set arrays = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, g->body)
        if (sdfg_allocates(stmt) && stmt->var->extent > 0 && stmt->var->extent <= MAX_ARRAY_BYTES)
            sdfg_include(&arrays, stmt->var);
    return arrays;
}

bool sdfg_unroll_over_local_arrays(sdfg *g)
{
    sdfg_set arrays = find_arrays(g);
    int64_t budget = MAX_UNROLLED_STATEMENTS;
    if (arrays.words)
        unroll_within(g, g->body, &arrays, &budget);
    return budget < MAX_UNROLLED_STATEMENTS;
}

typedef struct {
    sdfg_var *array;
    sdfg_var *elements[MAX_ARRAY_BYTES]; /* by the offset of each of their bytes */
} scalars;

/* Returns whether the accesses are all the array is used for, each at a fixed element. */
static bool find_elements(sdfg *g, scalars *s)
{
    sdfg_accesses all = sdfg_accesses_in(g, g->body);
    int uses = sdfg_take_census(g, g->body).reads[s->array->id];

    SDFG_EACH (access, all) {
        const sdfg_memlet *memlet = access->memlet;
        int64_t offset, size = sdfg_memlet_bytes(memlet);
        if (memlet->base != s->array)
            continue;
        uses--;
        if (!sdfg_is_constant(memlet->offset, &offset) || offset < 0 || offset % size ||
            offset + size > s->array->extent)
            return false;
        sdfg_var *element = s->elements[offset];
        element = element ? element : sdfg_new_var(g, s->array->name, memlet->type, SDFG_MERGE);
        for (int64_t at = offset; at < offset + size; at++) {
            if ((s->elements[at] && s->elements[at] != element) ||
                !sdfg_same_type(element->type, memlet->type))
                return false;
            s->elements[at] = element;
        }
    }
    return uses == 0;
}

static const sdfg_node *read_element(sdfg_rewriter *r, const sdfg_node *node)
{
    const scalars *s = r->context;
    if (node->kind != SDFG_LOAD || node->memlet.base != s->array)
        return NULL;
    return sdfg_read(r->g, s->elements[sdfg_constant_term(node->memlet.offset)]);
}

/* An element is assigned where its life begins too, so that no loop inside takes it for its own. */
static void use_elements(sdfg *g, scalars *s)
{
    sdfg_rewrite(&(sdfg_rewriter){.g = g, .hook = read_element, .context = s}, g->body);
    SDFG_EACH_NESTED (stmt, g->body) {
        const sdfg_node *value = stmt->value;
        g->here = stmt->source;
        for (int at = 0; stmt->var == s->array && at < MAX_ARRAY_BYTES; at++) {
            sdfg_var *element = s->elements[at];
            if (element && (!at || element != s->elements[at - 1]))
                sdfg_insert_before(stmt, sdfg_assign(g, element, sdfg_number(g, element->type, 0)));
        }
        if (stmt->kind == SDFG_BLOCK && value->memlet.base == s->array) {
            stmt->kind = SDFG_ASSIGN;
            stmt->var = s->elements[sdfg_constant_term(value->memlet.offset)];
            stmt->value = value->inputs[0];
        }
    }
}

void sdfg_scalarize_local_arrays(sdfg *g)
{
    sdfg_set arrays = find_arrays(g);
    for (int id = 0, count = g->vars.count; id < count; id++) {
        if (!sdfg_in(&arrays, g->vars.items[id]))
            continue;
        scalars s = {.array = g->vars.items[id]};
        if (find_elements(g, &s))
            use_elements(g, &s);
    }
    sdfg_remove_dead_code(g, g->body);
}
