/* Histograms: integers can be added in any order, so each chunk of a loop counts into bins of its
 * own. A bin of the program is touched only if its total changes it.
 *
 *     for i: h[a[i]] += 1
 *     =>  map chunk: { own[chunk] = 0;  for i in the chunk: own[chunk][a[i]] += 1 }
 *         for bin: if (the sum of own[][bin] != 0) h[bin] += that sum
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/guards.h"
#include "passes/analysis/scalars.h"
#include "passes/profit.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

enum {
    MAX_CHUNKS = 32,
    MAX_HISTOGRAMS = 8,
    /* A chunk needs this much work for each byte of its bins, to repay clearing and adding them. */
    TICKS_PER_BYTE = 16,
    /* Keeps the bins of two threads out of each other's cache lines. */
    GAP_BYTES = 128
};

typedef struct {
    sdfg_accesses accesses;
    sdfg_memlet bin; /* the first */
    const sdfg_sym *count, *stride;
    sdfg_var *own;
} histogram;

/* Without the conversions that C puts around arithmetic on small integers. */
static const sdfg_node *unconverted(const sdfg_node *node, const sdfg_memlet *like)
{
    bool keeps_bits = sdfg_is_op(node, SDFG_OP_CAST) &&
                      !sdfg_is_float(node->inputs[0]->type.scalar) &&
                      sdfg_size(node->inputs[0]->type.scalar) >= sdfg_memlet_bytes(like);
    return keeps_bits ? unconverted(node->inputs[0], like) : node;
}

/* Whether the store adds to its own place, and loads from its base for nothing else. */
static bool counts(sdfg *g, const sdfg_access *store, const sdfg_memlet *like)
{
    const sdfg_node *sum = unconverted(store->stmt->value->inputs[0], like);
    sdfg_accesses loads = {0};
    sdfg_add_accesses(g, &loads, NULL, sum);
    bool adds = false;
    for (int i = 0; i < (sdfg_is_op(sum, SDFG_OP_ADD) ? 2 : sdfg_is_op(sum, SDFG_OP_SUB)); i++)
        adds |= sdfg_same_place(&unconverted(sum->inputs[i], like)->memlet, store->memlet);
    return adds && sdfg_same_type(store->memlet->type, like->type) &&
           like->type.scalar <= SDFG_U64 &&
           sdfg_content(store->memlet->offset) % sdfg_memlet_bytes(like) == 0 &&
           sdfg_accesses_through(g, loads, like->base).count == 1;
}

static bool find_histogram(const sdfg_scope *region, sdfg_accesses accesses, histogram *h)
{
    sdfg *g = region->g;
    int unmatched = 0;
    *h = (histogram){accesses, .bin = *accesses.items->memlet};
    SDFG_EACH (access, accesses) {
        unmatched += access->writes ? -1 : 1;
        if (access->writes && !counts(g, access, &h->bin))
            return false;
    }
    sdfg_span span = sdfg_span_of_all(region, accesses);
    const sdfg_sym *size = sdfg_int(g, sdfg_memlet_bytes(&h->bin));
    h->bin.offset = sdfg_mul(g, sdfg_floordiv(g, span.first, size), size);
    h->count =
        sdfg_max(g, sdfg_ceildiv(g, sdfg_sub(g, span.end, h->bin.offset), size), sdfg_int(g, 0));
    h->stride = sdfg_plus(g, sdfg_mul(g, h->count, size), GAP_BYTES);
    return !unmatched && h->stride && h->stride->computable;
}

static sdfg_memlet own_bin(sdfg *g, const histogram *h, const sdfg_var *chunk,
                           const sdfg_sym *offset)
{
    const sdfg_sym *start = sdfg_mul(g, sdfg_symbol(g, (sdfg_var *)chunk), h->stride);
    return (sdfg_memlet){h->own, sdfg_add(g, start, offset), h->bin.type, .alignment = 1};
}

typedef struct {
    const histogram *h;
    const sdfg_var *chunk;
} redirection;

static const sdfg_node *redirect(sdfg_rewriter *r, const sdfg_node *node)
{
    const redirection *to = r->context;
    if (node->memlet.base != to->h->bin.base)
        return NULL;
    sdfg_node shape = *sdfg_rewrite_parts(r, node);
    shape.memlet =
        own_bin(r->g, to->h, to->chunk, sdfg_sub(r->g, node->memlet.offset, to->h->bin.offset));
    return sdfg_make_node(r->g, &shape);
}

static sdfg_stmt *over_bins(sdfg *g, const histogram *h, const sdfg_sym **offset)
{
    sdfg_stmt *bins = sdfg_new_loop(g, SDFG_MAP, "bin", sdfg_int(g, 0), h->count);
    *offset = sdfg_times(g, sdfg_symbol(g, bins->var), sdfg_memlet_bytes(&h->bin));
    return bins;
}

static void count_apart(sdfg *g, sdfg_stmt *chunks, histogram *h)
{
    const sdfg_sym *offset;
    const sdfg_node *zero = sdfg_number(g, h->bin.type, 0);
    h->own = sdfg_insert_before(
                 chunks, sdfg_temporary(g, h->bin.base->name, sdfg_mul(g, chunks->end, h->stride)))
                 ->var;
    sdfg_rewrite(
        &(sdfg_rewriter){.g = g, .hook = redirect, .context = &(redirection){h, chunks->var}},
        chunks);
    sdfg_stmt *bins = sdfg_prepend(chunks, over_bins(g, h, &offset));
    sdfg_append(bins, sdfg_block(g, sdfg_store(g, own_bin(g, h, chunks->var, offset), zero)));

    bins = sdfg_insert_after(chunks, over_bins(g, h, &offset));
    sdfg_var *var = sdfg_new_var(g, "total", h->bin.type, SDFG_MERGE);
    const sdfg_node *total = sdfg_read(g, var);
    sdfg_append(bins, sdfg_assign(g, var, zero));
    sdfg_stmt *each =
        sdfg_append(bins, sdfg_new_loop(g, SDFG_FOR, "chunk", chunks->begin, chunks->end));
    sdfg_append(each, sdfg_assign(g, var,
                                  sdfg_binary(g, SDFG_OP_ADD, total,
                                              sdfg_load(g, own_bin(g, h, each->var, offset)))));
    sdfg_memlet bin = h->bin;
    bin.offset = sdfg_add(g, bin.offset, offset);
    bin.alignment = 1;
    const sdfg_node *store =
        sdfg_store(g, bin, sdfg_binary(g, SDFG_OP_ADD, sdfg_load(g, bin), total));
    sdfg_append(bins, sdfg_when(g, sdfg_binary(g, SDFG_OP_NE, total, zero), sdfg_block(g, store)));
}

static void cut_into_chunks(sdfg *g, sdfg_stmt *loop, const sdfg_sym *count, histogram *all,
                            int histograms)
{
    g->here = loop->source;
    const sdfg_sym *length =
        sdfg_ceildiv(g, sdfg_max(g, sdfg_trips(g, loop), sdfg_int(g, 0)), count);
    sdfg_stmt *chunks =
        sdfg_insert_before(loop, sdfg_new_loop(g, SDFG_MAP, "chunk", sdfg_int(g, 0), count));
    loop->begin =
        sdfg_known(g, sdfg_add(g, loop->begin, sdfg_mul(g, sdfg_symbol(g, chunks->var), length)));
    loop->end = sdfg_known(g, sdfg_min(g, loop->end, sdfg_add(g, loop->begin, length)));
    sdfg_append(chunks, loop);
    sdfg_annotate(g, chunks, SDFG_KEY_CHUNKS, "of the loop in it");
    for (int i = 0; i < histograms; i++)
        count_apart(g, chunks, &all[i]);
    sdfg_annotate(g, chunks, SDFG_KEY_GAIN, "histogram");
    sdfg_annotate(g, chunks, SDFG_KEY_NEEDS_THREADS, "to repay its own bins");
}

static bool split_histograms(sdfg_dependences *deps, sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_accesses accesses = sdfg_accesses_in(g, loop), others = {0};
    sdfg_set seen = sdfg_empty_set(g);
    histogram all[MAX_HISTOGRAMS];
    int count = 0;
    const sdfg_sym *bytes = sdfg_int(g, 0);
    SDFG_EACH (access, accesses) {
        if (sdfg_in(&seen, access->memlet->base))
            continue;
        sdfg_include(&seen, access->memlet->base);
        sdfg_accesses own = sdfg_accesses_through(g, accesses, access->memlet->base);
        if (count < MAX_HISTOGRAMS && access->writes && find_histogram(&region, own, &all[count]))
            bytes = sdfg_add(g, bytes, all[count++].stride);
        else
            SDFG_EACH (each, own)
                SDFG_PUSH(g->arena, others, *each);
    }
    if (!count || sdfg_carried(g, &census, loop) || sdfg_is_mostly_parallel(g, loop) ||
        sdfg_disjoint(deps, loop, loop, others, others))
        return false;
    for (int i = 0; i < count; i++) {
        if (sdfg_disjoint(deps, loop, NULL, all[i].accesses, others))
            return false;
        SDFG_EACH (access, all[i].accesses)
            SDFG_PUSH(g->arena, others, *access);
    }
    const sdfg_sym *chunks =
        sdfg_floordiv(g, sdfg_work(&region, loop), sdfg_times(g, bytes, TICKS_PER_BYTE));
    if (sdfg_assume(&region, sdfg_le(g, sdfg_int(g, 2), chunks), g->body,
                    "there is more to count than there are bins"))
        return false;
    chunks = sdfg_max(g, sdfg_min(g, chunks, sdfg_int(g, MAX_CHUNKS)), sdfg_int(g, 1));
    cut_into_chunks(g, loop, chunks, all, count);
    return true;
}

const char *sdfg_split_histograms(sdfg *g)
{
    return sdfg_free_loops(g, split_histograms);
}
