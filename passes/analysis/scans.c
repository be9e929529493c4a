#include "passes/analysis/scans.h"

#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/normalize/normalize.h"
#include "passes/schedule/schedule.h"

enum { MAX_SCANS = 8 };

/* Of the work of the region. Two threads gain little on more. */
static const double max_share = 0.35;

typedef struct {
    sdfg_var *scanned;
    sdfg_access load;
} unguarded;

typedef struct {
    sdfg_scope region;
    sdfg_accesses all;
    SDFG_LIST(unguarded) later;
} scanner;

static bool is_bounded(const sdfg_scope *region, const sdfg_sym *sym, const sdfg_stmt *at)
{
    return sdfg_lower_bound(region, sym, at) && sdfg_upper_bound(region, sym, at);
}

/* The containers that stand between the accesses and their spans. */
static sdfg_set find_wanted(const scanner *s)
{
    sdfg_set wanted = sdfg_empty_set(s->region.g);
    SDFG_EACH (access, s->all) {
        if (access->memlet->base->role != SDFG_INPUT || sdfg_span_of(&s->region, access).first)
            continue;
        sdfg_sym_any(access->memlet->offset, sdfg_collect, &wanted);
        for (const sdfg_stmt *loop = access->stmt; (loop = sdfg_enclosing_loop(loop));)
            if (loop->var && sdfg_in(&wanted, loop->var))
                sdfg_stmt_reads_any(loop, sdfg_collect, &wanted);
    }
    return wanted;
}

/* Guards that the region's stores leave the load alone. */
static bool keep_unchanged(const scanner *s, sdfg_var *scanned, const sdfg_access *load)
{
    sdfg *g = s->region.g;
    sdfg_var *from = load->memlet->base;
    if (sdfg_find_opaque(g->body))
        return false;
    SDFG_EACH (store, s->all) {
        sdfg_var *to = store->memlet->base;
        int first = g->guards.count;
        if (!store->writes || sdfg_types_differ(load->memlet, store->memlet))
            continue;
        const sdfg_sym *apart = sdfg_spans_apart(g, from, sdfg_span_of(&s->region, load), to,
                                                 sdfg_span_of(&s->region, store));
        if (from == to || sdfg_assume(&s->region, apart, g->body,
                                      sdfg_format(g->arena, "stores to '%s' leave '%s' alone",
                                                  to->name, from->name)))
            return false;
        if (g->guards.count > first)
            g->guards.items[first].scanned = scanned;
    }
    return true;
}

static bool is_data(void *region, sdfg_var *var)
{
    return sdfg_in(&((const sdfg_scope *)region)->varying, var) && var->role != SDFG_COUNTER;
}

/* Whether the slice reads the same places, whatever it finds there. */
static bool is_oblivious(const scanner *s, const sdfg_stmt *slice, sdfg_accesses loads)
{
    void *region = (void *)&s->region;
    SDFG_EACH_NESTED (stmt, slice)
        if (stmt->kind == SDFG_WHILE || sdfg_has_op(stmt->value, SDFG_OP_CHOOSE) ||
            (stmt->kind != SDFG_ASSIGN &&
             (sdfg_stmt_reads_any(stmt, is_data, region) || sdfg_node_has(stmt->value, SDFG_LOAD))))
            return false;
    SDFG_EACH (load, loads)
        if (sdfg_sym_any(load->memlet->offset, is_data, region))
            return false;
    return true;
}

/* The guards on what a scan loads come before it, or it could stray from the pages that the
 * original touches. Those of an oblivious scan may wait for the spans of scatters. */
static bool add_scan(scanner *s, sdfg_var *var)
{
    sdfg *g = s->region.g;
    sdfg_stmt *slice = sdfg_copy(g, g->body);
    sdfg_keep_slice(g, slice, var);
    sdfg_accesses loads = sdfg_accesses_in(g, slice);
    if (sdfg_has_node(slice, SDFG_LIBRARY))
        return false;
    SDFG_EACH (load, loads) {
        if (load->memlet->base->role != SDFG_INPUT)
            return false;
        if (is_oblivious(s, slice, loads))
            SDFG_PUSH(g->arena, s->later, ((unguarded){var, *load}));
        else if (!keep_unchanged(s, var, load))
            return false;
    }
    sdfg_guard guard = {sdfg_int(g, 1), sdfg_format(g->arena, "'%s' can be scanned", var->name),
                        .scanned = var};
    guard.scan = sdfg_build_scan(g, sdfg_copy(g, slice), var, guard.ends);
    SDFG_PUSH(g->arena, g->guards, guard);
    return g->forced || sdfg_ticks(g, guard.scan) <= max_share * sdfg_ticks(g, g->body);
}

static bool settle(scanner *s)
{
    SDFG_EACH (each, s->later)
        if (!keep_unchanged(s, each->scanned, &each->load))
            return false;
    s->later.count = 0;
    return true;
}

/* Removes each Trap with the branch that leads only to it. Returns the first that has none. */
static const sdfg_stmt *remove_traps(sdfg_stmt *parent)
{
    const sdfg_stmt *stays = parent->kind == SDFG_TRAP ? parent : NULL;
    SDFG_EACH_CHILD (stmt, parent)
        if (sdfg_leads_to_trap(stmt))
            sdfg_detach(stmt);
        else if (!stays)
            stays = remove_traps(stmt);
    return stays;
}

/* For assertions about data. The scan ends where the first of them would fail. */
const char *sdfg_scan_for_traps(sdfg *g)
{
    const sdfg_stmt *trap = g->body;
    while (trap && trap->kind != SDFG_TRAP)
        trap = sdfg_next_nested(g->body, trap);
    if (!trap)
        return NULL;
    scanner s = {sdfg_scope_of(g, g->body), .all = sdfg_accesses_in(g, g->body)};
    sdfg_stmt *slice = sdfg_copy(g, g->body);
    sdfg_keep_slice(g, slice, NULL);
    sdfg_accesses loads = sdfg_accesses_in(g, slice);
    bool safe = !sdfg_has_node(slice, SDFG_LIBRARY) &&
                (g->forced || sdfg_ticks(g, slice) <= max_share * sdfg_ticks(g, g->body));
    SDFG_EACH (load, loads)
        safe = safe && load->memlet->base->role == SDFG_INPUT && keep_unchanged(&s, NULL, load);
    if (!safe || remove_traps(g->body))
        return sdfg_format(g->arena, "no guard can show that %s on line %d", trap->reason,
                           trap->source.line);
    sdfg_rename_written(g, slice);
    SDFG_PUSH(g->arena, g->guards, ((sdfg_guard){sdfg_int(g, 1), trap->reason, .scan = slice}));
    sdfg_remove_dead_code(g, g->body);
    return NULL;
}

const char *sdfg_add_scans(sdfg *g)
{
    scanner s = {sdfg_scope_of(g, g->body), .all = sdfg_accesses_in(g, g->body)};
    s.region.scans = true;
    sdfg_set wanted = find_wanted(&s);
    int first = g->guards.count, count = 0;
    SDFG_EACH_NESTED (stmt, wanted.words ? g->body : NULL) {
        sdfg_var *var = stmt->var;
        if (stmt->kind != SDFG_ASSIGN || var->role != SDFG_LOCAL || !sdfg_in(&wanted, var) ||
            var->type.scalar == SDFG_PTR || is_bounded(&s.region, sdfg_symbol(g, var), stmt) ||
            ++count > MAX_SCANS)
            continue;
        int guards = g->guards.count, later = s.later.count;
        if (!add_scan(&s, var))
            g->guards.count = guards, s.later.count = later;
    }
    if (!settle(&s))
        g->guards.count = first;
    return NULL;
}

const char *sdfg_drop_scans(sdfg *g)
{
    sdfg_set needed = sdfg_empty_set(g);
    for (int round = 0; round <= MAX_SCANS; round++)
        SDFG_EACH (guard, g->guards) {
            if (guard->ends[0] &&
                (sdfg_in(&needed, guard->ends[0]) || sdfg_in(&needed, guard->ends[1])))
                sdfg_include(&needed, guard->scanned);
            if (!guard->scanned || sdfg_in(&needed, guard->scanned))
                sdfg_sym_any(guard->condition, sdfg_collect, &needed);
        }
    int kept = 0;
    SDFG_EACH (guard, g->guards) {
        if (guard->scanned && !sdfg_in(&needed, guard->scanned))
            continue;
        g->guards.items[kept++] = *guard;
        if (guard->scan && !sdfg_annotation(g->body, SDFG_KEY_NEEDS_THREADS))
            sdfg_annotate(g, g->body, SDFG_KEY_NEEDS_THREADS, "to repay its scans");
    }
    g->guards.count = kept;
    return NULL;
}
