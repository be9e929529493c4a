/*     for i in [0, rows) { n = m[8]; ... }    =>    entry: if (rows < 1) return; n = m[8]
 *
 * The entry runs before the guards are checked, so it may load only from pages that the original is
 * certain to touch.
 */
#include "passes/normalize/hoist.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/analysis/reach.h"

enum {
    PAGE_BYTES = 4096,
    /* Between fields of one structure. One that straddles a page sends its calls to the original.
     */
    MAX_FIELD_DISTANCE = 256
};

static bool is_movable(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_ASSIGN && stmt->var->role == SDFG_LOCAL &&
           !sdfg_is_float(stmt->var->type.scalar) &&
           (stmt->value->kind == SDFG_LOAD || sdfg_is_harmless(stmt->value));
}

static const sdfg_sym *apart(const sdfg_scope *scope, const sdfg_memlet *load,
                             const sdfg_access *store)
{
    sdfg *g = scope->g;
    if (!store->writes || sdfg_types_differ(load, store->memlet))
        return sdfg_int(g, 1);
    sdfg_span bytes = {load->offset, sdfg_plus(g, load->offset, sdfg_memlet_bytes(load))};
    return sdfg_spans_apart(g, load->base, bytes, store->memlet->base, sdfg_span_of(scope, store));
}

/* What the stores in the scope may do to a load. */
typedef struct {
    bool certainly, before, ever, can_be_guarded;
} clobbers;

static clobbers find_clobbers(const sdfg_scope *scope, const sdfg_stmt *load)
{
    clobbers found = {.can_be_guarded = true};
    bool passed = false;
    SDFG_EACH_NESTED (stmt, scope->root) {
        passed |= stmt == load;
        if (sdfg_is_call(stmt))
            return (clobbers){.certainly = true, .ever = true};
        if (stmt->kind != SDFG_BLOCK || stmt->value->kind != SDFG_STORE)
            continue;
        const sdfg_sym *safe =
            apart(scope, &load->value->memlet, &(sdfg_access){stmt, &stmt->value->memlet, true});
        /* An element of the array that the nest writes is data, and likely among those written. */
        const sdfg_memlet *from = &load->value->memlet;
        found.certainly |= sdfg_equals(safe, 0) ||
                           (!sdfg_equals(safe, 1) && from->base == stmt->value->memlet.base &&
                            from->offset->range.low != from->offset->range.high);
        found.can_be_guarded &= safe != NULL;
        found.ever |= !sdfg_equals(safe, 1);
        found.before |= !passed && found.ever;
    }
    return found;
}

static void require(sdfg *g, const sdfg_sym *condition)
{
    const sdfg_node *fails = sdfg_symbolic(g, SDFG_BOOL, sdfg_not(g, condition));
    SDFG_EACH_CHILD (stmt, g->entry)
        if (stmt->kind == SDFG_IF && sdfg_same_node(stmt->value, fails))
            return;
    if (!sdfg_equals(condition, 1))
        sdfg_append(g->entry, sdfg_when(g, fails, sdfg_return(g, 0)));
}

static bool is_inside_object(const sdfg_memlet *memlet)
{
    return memlet->offset->range.low >= 0 &&
           memlet->offset->range.high + sdfg_memlet_bytes(memlet) <= memlet->base->extent;
}

static bool no_store_can_matter(const sdfg_hoister *h, const sdfg_scope *region)
{
    sdfg_accesses all = sdfg_accesses_in(h->g, region->root);
    SDFG_EACH (load, h->loads)
        SDFG_EACH (store, all)
            if (!sdfg_equals(apart(region, &(*load)->memlet, store), 1))
                return false;
    return true;
}

/* The condition that a place is in a page that the entry has loaded from, or between two such that
 * are adjacent. NULL if it is not near any of those loads. */
static const sdfg_sym *in_loaded_page(const sdfg_hoister *h, const sdfg_memlet *place)
{
    sdfg *g = h->g;
    int64_t below = INT64_MIN, above = INT64_MAX, gap;
    SDFG_EACH (load, h->loads)
        if ((*load)->memlet.base == place->base &&
            sdfg_is_constant(sdfg_sub(g, (*load)->memlet.offset, place->offset), &gap) &&
            gap > -MAX_FIELD_DISTANCE && gap < MAX_FIELD_DISTANCE) {
            below = gap <= 0 && gap > below ? gap : below;
            above = gap >= sdfg_memlet_bytes(place) && gap < above ? gap : above;
        }
    if (below == INT64_MIN && above == INT64_MAX)
        return NULL;
    if (below != INT64_MIN && above != INT64_MAX)
        return sdfg_int(g, 1);
    const sdfg_sym *start = sdfg_address(g, place), *page = sdfg_int(g, PAGE_BYTES);
    const sdfg_sym *low = sdfg_plus(g, start, below != INT64_MIN ? below : 0);
    const sdfg_sym *high =
        sdfg_plus(g, start, below != INT64_MIN ? sdfg_memlet_bytes(place) - 1 : above);
    return sdfg_le(g, sdfg_floordiv(g, high, page), sdfg_floordiv(g, low, page));
}

/* Makes the entry return unless the load of `stmt` touches only pages that the original does. */
static bool make_safe(sdfg_hoister *h, const sdfg_scope *region, const sdfg_stmt *stmt,
                      clobbers stores)
{
    sdfg *g = h->g;
    if (is_inside_object(&stmt->value->memlet))
        return true;
    const sdfg_sym *nearby =
        h->speculates && stores.can_be_guarded ? in_loaded_page(h, &stmt->value->memlet) : NULL;
    if (nearby) {
        require(g, nearby);
        return true;
    }
    const sdfg_sym *runs = sdfg_reached(g, stmt, SDFG_FIRST_CORNER);
    /* A triangular nest is empty at first. */
    const sdfg_sym *later =
        runs && no_store_can_matter(h, region) ? sdfg_reached(g, stmt, SDFG_LAST_CORNER) : NULL;
    runs = later ? sdfg_or(g, runs, later) : runs;
    if (!runs || sdfg_equals(runs, 0) || sdfg_sym_any(runs, sdfg_test_in, &h->doubtful) ||
        sdfg_node_reads_any(stmt->value, sdfg_test_in, &h->doubtful))
        return false;
    /* The bounds in that condition rest on the guards so far. */
    for (; h->guards_in_entry < g->guards.count; h->guards_in_entry++)
        require(g, g->guards.items[h->guards_in_entry].condition);
    require(g, runs);
    return true;
}

static bool hoist_to_entry(sdfg_hoister *h, const sdfg_scope *region, sdfg_stmt *stmt)
{
    sdfg *g = h->g;
    const sdfg_node *value = stmt->value;
    if (!is_movable(stmt) || sdfg_node_reads_any(value, sdfg_is_not_input, NULL))
        return false;
    bool doubtful = sdfg_node_reads_any(value, sdfg_test_in, &h->doubtful);
    SDFG_EACH_CHILD (earlier, g->entry)
        if (earlier->var && sdfg_same_node(earlier->value, value)) {
            stmt->value = sdfg_read(g, earlier->var);
            return true;
        }
    if (value->kind == SDFG_LOAD) {
        clobbers stores = find_clobbers(region, stmt);
        if (stores.certainly || !make_safe(h, region, stmt, stores))
            return false;
        doubtful |= stores.before;
        SDFG_PUSH(g->arena, h->loads, value);
    } else if (value->kind == SDFG_READ || value->kind == SDFG_CONSTANT ||
               (value->kind == SDFG_SYMBOLIC && stmt->var->type.scalar != SDFG_PTR)) {
        return false;
    }
    sdfg_var *input = sdfg_new_var(g, stmt->var->name, stmt->var->type, SDFG_INPUT);
    if (doubtful)
        sdfg_include(&h->doubtful, input);
    sdfg_append(g->entry, sdfg_assign(g, input, value));
    stmt->value = sdfg_read(g, input);
    return true;
}

/* What a While does before its first test runs at least once, so it may as well run before it. */
static bool hoist_from_header(sdfg *g, sdfg_stmt *loop)
{
    sdfg_scope scope = sdfg_scope_of(g, loop);
    bool moved = false;
    SDFG_EACH_CHILD (stmt, loop) {
        if (stmt->kind != SDFG_ASSIGN)
            break;
        if (!is_movable(stmt) || sdfg_node_varies(&scope, stmt->value) ||
            (stmt->value->kind == SDFG_LOAD && find_clobbers(&scope, stmt).ever))
            continue;
        sdfg_exclude(&scope.varying, stmt->var);
        sdfg_insert_before(loop, stmt);
        moved = true;
    }
    return moved;
}

bool sdfg_hoist(sdfg_hoister *h)
{
    sdfg *g = h->g;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    bool moved = false;
    h->doubtful.g = g;
    SDFG_EACH_NESTED (stmt, g->body) {
        g->here = stmt->source;
        moved |= hoist_to_entry(h, &region, stmt);
    }
    SDFG_EACH_NESTED (stmt, g->body)
        if (stmt->kind == SDFG_WHILE)
            moved |= hoist_from_header(g, stmt);
    if (moved || h->speculates)
        return moved;
    h->speculates = true;
    moved = sdfg_hoist(h);
    h->speculates = false;
    return moved;
}

const char *sdfg_guard_hoisted_loads(const sdfg_hoister *h)
{
    sdfg *g = h->g;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    sdfg_accesses all = sdfg_accesses_in(g, g->body);
    SDFG_EACH (load, h->loads)
        SDFG_EACH (store, all) {
            const sdfg_sym *safe = apart(&region, &(*load)->memlet, store);
            const char *from = (*load)->memlet.base->name, *to = store->memlet->base->name;
            if (!sdfg_equals(safe, 1) &&
                sdfg_assume(&region, safe, g->body,
                            sdfg_format(g->arena, "stores to '%s' leave '%s' alone", to, from)))
                return sdfg_format(g->arena, "a store to '%s' may change '%s'", to, from);
        }
    return NULL;
}
