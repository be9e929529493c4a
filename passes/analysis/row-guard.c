/* The guard on row tables. It reads the tables, so it has to keep to what the original reads. */
#include "passes/analysis/guards.h"
#include "passes/analysis/reach.h"
#include "passes/analysis/rows.h"
#include "passes/schedule/schedule.h"
#include "runtime/abi.h"

enum {
    /* The check merges them all, row by row. */
    MAX_GROUPS = 48,
    /* Those of five loops. */
    MAX_CORNERS = 32,
    ENTRY_BYTES = 8,
    GROUP_WORDS = sizeof(struct sdfg_row_group) / sizeof(int64_t)
};

/* All accesses through one input, or through the rows of one table. */
typedef struct {
    sdfg_var *base;
    const sdfg_row *row; /* the first, if they are rows */
    sdfg_span bytes;
    bool written;
} group;

typedef struct {
    sdfg *g;
    sdfg_scope region;
    sdfg_rows rows;
    SDFG_LIST(group) groups;
    SDFG_LIST(const sdfg_node *) words; /* of the test */
} builder;

static group *group_of(const builder *b, const sdfg_var *base)
{
    SDFG_EACH (each, b->groups)
        if (each->base == base)
            return each;
    return NULL;
}

/* Returns whether all are known, a row is among them, and the tables stay as they are. */
static bool find_groups(builder *b)
{
    sdfg *g = b->g;
    sdfg_accesses accesses = sdfg_accesses_in(g, g->body);
    bool has_rows = false;
    SDFG_EACH (access, accesses) {
        if (access->memlet->base->role == SDFG_TEMPORARY)
            continue;
        const sdfg_row *row = sdfg_row_of(&b->rows, access->memlet->base);
        sdfg_memlet place = *access->memlet;
        place.base = row ? row->array : place.base;
        sdfg_span span = sdfg_span_of(&b->region, &(sdfg_access){access->stmt, &place, false});
        if (!group_of(b, place.base))
            SDFG_PUSH(g->arena, b->groups, ((group){place.base, row, span, false}));
        group *its = group_of(b, place.base);
        its->bytes = sdfg_join_spans(g, its->bytes, span);
        its->written |= access->writes;
        has_rows |= row != NULL;
        if (!its->bytes.first || !its->bytes.end)
            return false;
    }
    SDFG_EACH (row, b->rows)
        if (group_of(b, row->table)->written || sdfg_content(row->entry->offset) % ENTRY_BYTES)
            return false;
    return has_rows && sdfg_has_stmt(g->body, SDFG_BLOCK);
}

static sdfg_span entries_of(const builder *b, const sdfg_row *row)
{
    return (sdfg_span){
        sdfg_lower_bound(&b->region, row->entry->offset, row->load),
        sdfg_plus(b->g, sdfg_upper_bound(&b->region, row->entry->offset, row->load), ENTRY_BYTES)};
}

static bool assume_read(const builder *b, const sdfg_sym *condition)
{
    return sdfg_is_plausible(b->g, condition) &&
           sdfg_assume(&b->region, condition, b->g->body, "the loops over rows are not empty") ==
               SDFG_ASSUMED;
}

/* Guards that some load from the table gets as far as one end of its entries. */
static bool reaches_end(const builder *b, const sdfg_var *table, sdfg_span entries, bool upper)
{
    sdfg *g = b->g;
    SDFG_EACH (row, b->rows)
        for (int corner = 0; row->table == table && corner < MAX_CORNERS; corner++) {
            const sdfg_sym *at = sdfg_in_corner(g, row->load, corner, row->entry->offset);
            const sdfg_sym *far = upper ? sdfg_le(g, entries.end, sdfg_plus(g, at, ENTRY_BYTES))
                                        : sdfg_le(g, at, entries.first);
            if (!sdfg_varies(&b->region, at) &&
                assume_read(b, sdfg_and(g, far, sdfg_reached(g, row->load, corner))))
                return true;
        }
    return false;
}

static const sdfg_sym *count_of(sdfg *g, sdfg_span entries)
{
    return sdfg_floordiv(g, sdfg_sub(g, entries.end, entries.first), sdfg_int(g, ENTRY_BYTES));
}

/* The fields of an sdfg_row_group. `inner` is empty unless the table has two levels. */
static bool add_words(builder *b, const group *own, const sdfg_row *outer, sdfg_span entries,
                      sdfg_span inner, bool continues)
{
    sdfg *g = b->g;
    const sdfg_sym *zero = sdfg_int(g, 0);
    const sdfg_sym *fields[GROUP_WORDS] = {
        outer ? sdfg_add(g, sdfg_symbol(g, outer->table), entries.first) : zero,
        outer ? zero : sdfg_symbol(g, own->base),
        outer ? count_of(g, entries) : sdfg_int(g, 1),
        own->bytes.first,
        own->bytes.end,
        sdfg_int(g, own->written),
        inner.first ? sdfg_floordiv(g, inner.first, sdfg_int(g, ENTRY_BYTES)) : zero,
        inner.first ? count_of(g, inner) : zero,
        sdfg_int(g, continues)};
    for (int i = 0; i < GROUP_WORDS; i++) {
        if (!fields[i])
            return false;
        SDFG_PUSH(g->arena, b->words, sdfg_symbolic(g, SDFG_I64, fields[i]));
    }
    return b->words.count <= MAX_GROUPS * GROUP_WORDS;
}

static bool add_table(builder *b, const group *own)
{
    sdfg_span entries = entries_of(b, own->row);
    SDFG_EACH (row, b->rows)
        if (row->array == own->base)
            entries = sdfg_join_spans(b->g, entries, entries_of(b, row));
    return reaches_end(b, own->row->table, entries, false) &&
           reaches_end(b, own->row->table, entries, true) &&
           add_words(b, own, own->row, entries, (sdfg_span){0}, false);
}

/* Guards that the row is loaded for every pair of a plane and an entry between their extremes. */
static bool fills_box(const builder *b, const sdfg_row *row)
{
    sdfg *g = b->g;
    const sdfg_sym *offsets[] = {sdfg_row_of(&b->rows, row->entry->base)->entry->offset,
                                 row->entry->offset};
    int counters[2] = {0};
    for (const sdfg_stmt *loop = row->load; (loop = sdfg_enclosing_loop(loop));) {
        if (!loop->var)
            continue;
        if (sdfg_stmt_reads_any(loop, sdfg_is_not_input, NULL) ||
            (sdfg_mentions(offsets[0], loop->var) && sdfg_mentions(offsets[1], loop->var)))
            return false;
        for (int level = 0; level < 2; level++) {
            const sdfg_sym *step = sdfg_abs(g, sdfg_slope(g, offsets[level], loop->var));
            if (!sdfg_equals(step, 0) && (!sdfg_equals(step, ENTRY_BYTES) || counters[level]++))
                return false;
        }
    }
    const sdfg_sym *first =
        sdfg_in_corner(g, row->load, SDFG_FIRST_CORNER, sdfg_add(g, offsets[0], offsets[1]));
    return first && !sdfg_varies(&b->region, first) &&
           assume_read(b, sdfg_reached(g, row->load, SDFG_LAST_CORNER));
}

/* Each load of a row from a plane is a box of the table. */
static bool add_boxes(builder *b, const group *own)
{
    int start = b->words.count;
    SDFG_EACH (row, b->rows) {
        const sdfg_row *plane = sdfg_row_of(&b->rows, row->entry->base);
        bool is_new = row->array == own->base;
        for (const sdfg_row *earlier = b->rows.items; is_new && earlier < row; earlier++)
            is_new = earlier->array != own->base || earlier->load->parent != row->load->parent ||
                     earlier->position != row->position;
        if (is_new && !(fills_box(b, row) && entries_of(b, row).first &&
                        add_words(b, own, plane, entries_of(b, plane), entries_of(b, row),
                                  b->words.count > start)))
            return false;
    }
    return true;
}

static void hoist_rows(const builder *b, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        hoist_rows(b, stmt);
    SDFG_EACH_CHILD (stmt, parent) {
        if (!parent->var || !sdfg_row_of(&b->rows, stmt->var))
            continue;
        sdfg_scope loop = sdfg_scope_of(b->g, parent);
        if (!sdfg_node_varies(&loop, stmt->value))
            sdfg_insert_before(parent, stmt);
    }
}

const char *sdfg_guard_row_tables(sdfg *g)
{
    builder b = {g, .rows = sdfg_find_rows(g)};
    if (!b.rows.count || sdfg_find_opaque(g->body))
        return NULL;
    b.region = sdfg_scope_of(g, g->body);
    int guards = g->guards.count;
    bool known = find_groups(&b), has_planes = false;
    SDFG_EACH (each, b.groups) {
        bool in_plane = each->row && sdfg_row_of(&b.rows, each->row->entry->base);
        has_planes |= in_plane;
        known = known &&
                (in_plane    ? add_boxes(&b, each)
                 : each->row ? add_table(&b, each)
                             : add_words(&b, each, NULL, (sdfg_span){0}, (sdfg_span){0}, false));
    }
    if (!known) {
        g->guards.count = guards;
        return NULL;
    }
    sdfg_guard guard = {sdfg_int(g, 1), "no written row overlaps another, or an array",
                        .test = sdfg_library(g, SDFG_LIB_ROWS_APART, sdfg_one(SDFG_BOOL),
                                             b.words.count, b.words.items, NULL)};
    SDFG_PUSH(g->arena, g->guards, guard);
    if (has_planes)
        sdfg_annotate(g, g->body, SDFG_KEY_COSTLY, "lists all rows");
    hoist_rows(&b, g->body);
    return NULL;
}
