/*     for t: map j: map i: ...    =>    copies in; for t: launch(kernel 0); copies out
 */
#include "offload/offload.h"

#include "offload/source.h"
#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/expanders/expanders.h"

#include <stdlib.h>

enum {
    AXES = 3,
    BLOCK_THREADS = 256,
    WARP_THREADS = 32,
    /* The limit on y and z. Threads stride over whatever the grid does not cover. */
    MAX_GRID = 65535,
    /* With fewer threads than this, a large GPU takes as long as with this many. */
    BUSY_THREADS = 1 << 16,
    TICKS_PER_OPERATION = 2
};

typedef struct {
    sdfg *g;
    sdfg_scope region;
    sdfg_transfers transfers;
    sdfg_device_version *version;
    FILE *source;
    int kernels;
} mapper;

static const char *obstacle(const sdfg_stmt *stmt, bool in_kernel)
{
    in_kernel |= stmt->kind == SDFG_MAP;
    if (stmt->kind == SDFG_WHILE)
        return "a loop cannot be counted";
    if (sdfg_allocates(stmt))
        return "it has a temporary array";
    if (sdfg_node_calls(stmt->value, SDFG_LIB_CALL) || sdfg_is_call(stmt))
        return "it calls a function of the host";
    if (sdfg_node_has(stmt->value, SDFG_LIBRARY))
        return "a GPU's maths library gives other bits";
    if (!in_kernel && stmt->value && !sdfg_is_harmless(stmt->value))
        return "part of its work is sequential";
    const char *found = NULL;
    SDFG_EACH_CHILD (child, stmt)
        found = found ? found : obstacle(child, in_kernel);
    return found;
}

/* Different bases are known to be apart, since the kernel is a Map. */
static bool is_overwritten(const sdfg_accesses *all, const sdfg_stmt *assignment)
{
    SDFG_EACH (load, *all)
        SDFG_EACH (store, *all)
            if (load->stmt == assignment && store->writes &&
                store->memlet->base == load->memlet->base)
                return true;
    return false;
}

/* The Map that ends `outer`, if its bounds are fixed in the kernel and each of its threads can
 * repeat what comes before it. */
static sdfg_stmt *next_level(const sdfg_scope *kernel, const sdfg_accesses *all,
                             const sdfg_stmt *outer)
{
    SDFG_EACH_CHILD (stmt, outer)
        if (stmt->kind != (stmt->next ? SDFG_ASSIGN : SDFG_MAP) || is_overwritten(all, stmt))
            return NULL;
    sdfg_stmt *map = outer->last;
    return map && !sdfg_varies(kernel, map->begin) && !sdfg_varies(kernel, map->end) ? map : NULL;
}

/* Puts up to three Maps on the grid, the one with the smallest strides on x. Returns how many. */
static int choose_axes(sdfg *g, sdfg_stmt *top, sdfg_stmt **axes)
{
    sdfg_scope kernel = sdfg_scope_of(g, top);
    sdfg_accesses all = sdfg_accesses_in(g, top);
    int count = 0, costs[AXES + 1];
    for (sdfg_stmt *map = top; map; map = next_level(&kernel, &all, map)) {
        int cost = 0, at = count;
        SDFG_EACH (access, all)
            cost += (1 + access->writes) * sdfg_stride_ticks(g, access->memlet, map->var);
        for (; at > 0 && costs[at - 1] >= cost; at--)
            costs[at] = costs[at - 1], axes[at] = axes[at - 1];
        costs[at] = cost, axes[at] = map;
        count += count < AXES;
    }
    for (int axis = 0; axis < count; axis++) {
        axes[axis]->schedule = SDFG_GPU_GRID;
        sdfg_annotate(g, axes[axis], SDFG_KEY_AXIS, (char[]){(char)('x' + axis), 0});
    }
    return count;
}

static const sdfg_sym *most_trips(const mapper *m, const sdfg_stmt *loop)
{
    return sdfg_max(m->g, sdfg_upper_bound(&m->region, sdfg_trips(m->g, loop), loop),
                    sdfg_int(m->g, 1));
}

static void add_estimates(mapper *m, const sdfg_stmt *top, sdfg_stmt *const *axes, int count)
{
    sdfg *g = m->g;
    const sdfg_sym *launches = sdfg_int(g, 1), *threads = launches;
    for (const sdfg_stmt *loop = top; (loop = sdfg_enclosing_loop(loop));)
        launches = sdfg_mul(g, launches, most_trips(m, loop));
    for (int axis = 0; axis < count; axis++)
        threads = sdfg_mul(g, threads, most_trips(m, axes[axis]));
    const sdfg_sym *idle = sdfg_ceildiv(g, sdfg_int(g, BUSY_THREADS), threads);
    const sdfg_sym *work =
        sdfg_floordiv(g, sdfg_work(&m->region, top), sdfg_int(g, TICKS_PER_OPERATION));
    m->version->work =
        sdfg_add(g, m->version->work, sdfg_mul(g, sdfg_mul(g, work, idle), launches));
    m->version->grids = sdfg_add(g, m->version->grids, launches);
}

static void launch(mapper *m, sdfg_stmt *top)
{
    sdfg *g = m->g;
    sdfg_stmt *axes[AXES + 1];
    int count = choose_axes(g, top, axes);
    int block[AXES] = {count > 1 ? WARP_THREADS : BLOCK_THREADS, 0, 1};
    block[1] = BLOCK_THREADS / block[0];
    const sdfg_sym *one = sdfg_int(g, 1), *arguments[1 + 2 * AXES] = {sdfg_int(g, m->kernels)};
    for (int axis = 0; axis < AXES; axis++) {
        const sdfg_sym *size = arguments[1 + AXES + axis] = sdfg_int(g, block[axis]);
        const sdfg_sym *blocks =
            axis < count ? sdfg_ceildiv(g, sdfg_trips(g, axes[axis]), size) : one;
        arguments[1 + axis] = sdfg_min(g, sdfg_max(g, blocks, one), sdfg_int(g, MAX_GRID));
    }
    add_estimates(m, top, axes, count);

    sdfg_vars scalars = sdfg_free_vars(g, top);
    g->here = top->source;
    sdfg_insert_before(top,
                       sdfg_request(g, SDFG_LIB_DEVICE_LAUNCH, 1 + 2 * AXES, arguments, scalars));

    sdfg_stmt *kernel = sdfg_new_stmt(g, SDFG_SEQUENCE);
    sdfg_append(kernel, top);
    /* The counters of the host's loops are plain values in a kernel. */
    sdfg_rewriter r = {.g = g};
    SDFG_EACH (var, scalars)
        if ((*var)->role == SDFG_COUNTER) {
            sdfg_var *value = sdfg_new_var(g, (*var)->name, (*var)->type, SDFG_LOCAL);
            sdfg_bind_var(&r, *var, value);
            *var = value;
        }
    sdfg_rewrite(&r, kernel);
    sdfg_print_kernel(m->source, g, m->kernels, kernel, m->transfers.bases, scalars);
    SDFG_PUSH(g->arena, g->parts,
              ((sdfg_part){sdfg_format(g->arena, "kernel %d", m->kernels), kernel}));
    m->kernels++;
}

static void launch_maps(mapper *m, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        (stmt->kind == SDFG_MAP ? launch : launch_maps)(m, stmt);
}

const char *sdfg_offload(sdfg *g, sdfg_stmt *host, sdfg_device_version *version)
{
    const char *refusal = sdfg_expand_nests(g, host, NULL, &(int64_t){0});
    mapper m = {g, sdfg_scope_of(g, host), .version = version};
    SDFG_EACH (guard, g->guards)
        if (guard->scan)
            return "its guards have to scan data";
    if (!refusal && !sdfg_has_stmt(host, SDFG_MAP))
        return "only the CPU has a parallel form of it";
    if (refusal || (refusal = obstacle(host, false)) ||
        (refusal = sdfg_plan_transfers(g, host, &m.transfers)))
        return refusal;

    char *text;
    size_t bytes;
    if (!(m.source = open_memstream(&text, &bytes)))
        return "there is no memory for the kernels";
    *version = (sdfg_device_version){host, NULL, sdfg_int(g, 0), m.transfers.bytes, sdfg_int(g, 0)};
    sdfg_print_prelude(m.source);
    launch_maps(&m, host);
    fclose(m.source);
    version->source = sdfg_format(g->arena, "%s", text);
    free(text);

    sdfg_insert_children(host->first, m.transfers.before);
    sdfg_append_children(host, m.transfers.after);
    SDFG_PUSH(g->arena, g->parts, ((sdfg_part){"device", host}));
    /* An estimate past the limits of syms keeps the region on the CPU, unless the user insists. */
    if (!version->work || !version->bytes || !version->grids)
        version->work = sdfg_int(g, INT64_MAX);
    return NULL;
}
