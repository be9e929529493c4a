#include "passes/analysis/rows.h"

#include "passes/analysis/guards.h"
#include "runtime/abi.h"

enum {
    /* The check merges them all, row by row. */
    MAX_GROUPS = 16,
    ENTRY_BYTES = 8,
    GROUP_WORDS = sizeof(struct sdfg_row_group) / sizeof(int64_t)
};

/* Times an entry's offset, it is where its row begins in the table's array. */
static const int64_t row_distance = (int64_t)1 << 32;

static bool loads_row(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_ASSIGN && stmt->var->role == SDFG_LOCAL &&
           stmt->var->type.scalar == SDFG_PTR && stmt->value->kind == SDFG_LOAD &&
           stmt->value->memlet.base->role == SDFG_INPUT;
}

static sdfg_rows find_rows(sdfg *g)
{
    sdfg_rows rows = {0};
    SDFG_EACH_NESTED (stmt, g->body) {
        if (!loads_row(stmt))
            continue;
        sdfg_row row = {stmt->var, &stmt->value->memlet, NULL};
        SDFG_EACH (other, rows)
            row.array = other->entry->base == row.entry->base ? other->array : row.array;
        if (!row.array)
            row.array = sdfg_new_var(g, row.entry->base->name, row.row->type, SDFG_INPUT);
        SDFG_PUSH(g->arena, rows, row);
    }
    return rows;
}

sdfg_rows sdfg_guarded_rows(sdfg *g)
{
    SDFG_EACH (guard, g->guards)
        if (guard->test)
            return find_rows(g);
    return (sdfg_rows){0};
}

static const sdfg_row *row_of(const sdfg_rows *rows, const sdfg_var *base)
{
    SDFG_EACH (each, *rows)
        if (each->row == base)
            return each;
    return NULL;
}

static sdfg_access rebased(sdfg *g, sdfg_access access, sdfg_var *base, const sdfg_sym *offset)
{
    sdfg_memlet *memlet = SDFG_NEW(g->arena, sdfg_memlet, 1);
    *memlet = *access.memlet;
    memlet->base = base;
    memlet->offset = sdfg_known(g, offset);
    access.memlet = memlet;
    return access;
}

sdfg_access sdfg_in_row_array(sdfg *g, const sdfg_rows *rows, sdfg_access access)
{
    const sdfg_row *row = row_of(rows, access.memlet->base);
    if (!row)
        return access;
    return rebased(
        g, access, row->array,
        sdfg_add(g, sdfg_times(g, row->entry->offset, row_distance), access.memlet->offset));
}

/* The condition for `stmt` to run at every point of a box of counters, or NULL. */
static const sdfg_sym *runs_throughout(const sdfg_scope *region, const sdfg_stmt *stmt)
{
    sdfg *g = region->g;
    const sdfg_sym *offset = stmt->value->memlet.offset, *runs = sdfg_int(g, 1);
    for (const sdfg_stmt *loop = stmt->parent; loop != region->root; loop = loop->parent) {
        if (!sdfg_is_counted(loop) || sdfg_varies(region, loop->begin) ||
            sdfg_varies(region, loop->end))
            return NULL;
        const sdfg_sym *slope = sdfg_slope(g, offset, loop->var);
        if (!slope || sdfg_varies(region, slope))
            return NULL;
        offset = sdfg_replace(g, offset, loop->var, loop->begin);
        runs = sdfg_and(g, runs, sdfg_lt(g, loop->begin, loop->end));
    }
    return offset && !sdfg_varies(region, offset) &&
                   sdfg_content(stmt->value->memlet.offset) % ENTRY_BYTES == 0
               ? runs
               : NULL;
}

/* All accesses through one input, or through the rows of one table. */
typedef struct {
    sdfg_var *base, *table;
    sdfg_span bytes;
    bool written;
} group;

typedef SDFG_LIST(group) groups;

static group *group_of(const groups *all, const sdfg_var *base)
{
    SDFG_EACH (each, *all)
        if (each->base == base)
            return each;
    return NULL;
}

/* None, unless all are known, a row is among them, and the tables stay as they are. */
static groups find_groups(const sdfg_scope *region, const sdfg_rows *rows)
{
    sdfg *g = region->g;
    sdfg_accesses accesses = sdfg_accesses_in(g, g->body);
    groups all = {0};
    bool has_rows = false;
    SDFG_EACH (access, accesses) {
        if (access->memlet->base->role == SDFG_TEMPORARY)
            continue;
        const sdfg_row *row = row_of(rows, access->memlet->base);
        sdfg_access own = row ? rebased(g, *access, row->array, access->memlet->offset) : *access;
        sdfg_span span = sdfg_span_of(region, &own);
        if (!group_of(&all, own.memlet->base))
            SDFG_PUSH(g->arena, all,
                      ((group){own.memlet->base, row ? row->entry->base : NULL, span, false}));
        group *its = group_of(&all, own.memlet->base);
        its->bytes = sdfg_join_spans(g, its->bytes, span);
        its->written |= access->writes;
        has_rows |= row != NULL;
        if (!its->bytes.first || !its->bytes.end || all.count > MAX_GROUPS)
            return (groups){0};
    }
    SDFG_EACH (each, all)
        if (each->table && group_of(&all, each->table)->written)
            return (groups){0};
    return has_rows && sdfg_has_stmt(g->body, SDFG_BLOCK) ? all : (groups){0};
}

/* The entries that the region loads as rows, from first to last. */
static sdfg_span entries_of(const sdfg_scope *region, const sdfg_var *table)
{
    sdfg_span all = {0};
    SDFG_EACH_NESTED (stmt, region->root)
        if (loads_row(stmt) && stmt->value->memlet.base == table) {
            sdfg_span own = sdfg_span_of(region, &(sdfg_access){stmt, &stmt->value->memlet, false});
            all = all.first ? sdfg_join_spans(region->g, all, own) : own;
        }
    return all;
}

static const sdfg_node *make_test(const sdfg_scope *region, groups all)
{
    sdfg *g = region->g;
    const sdfg_node *words[MAX_GROUPS * GROUP_WORDS];
    int count = 0;
    SDFG_EACH (each, all) {
        const sdfg_sym *zero = sdfg_int(g, 0), *table = zero, *length = sdfg_int(g, 1);
        if (each->table) {
            sdfg_span entries = entries_of(region, each->table);
            table = sdfg_add(g, sdfg_symbol(g, each->table), entries.first);
            length =
                sdfg_floordiv(g, sdfg_sub(g, entries.end, entries.first), sdfg_int(g, ENTRY_BYTES));
        }
        const sdfg_sym *fields[GROUP_WORDS] = {
            table,           each->table ? zero : sdfg_symbol(g, each->base),
            length,          each->bytes.first,
            each->bytes.end, sdfg_int(g, each->written)};
        for (int i = 0; i < GROUP_WORDS; i++)
            words[count++] = sdfg_symbolic(g, SDFG_I64, fields[i]);
    }
    return sdfg_library(g, SDFG_LIB_ROWS_APART, sdfg_one(SDFG_BOOL), count, words, NULL);
}

static void hoist_rows(sdfg *g, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        hoist_rows(g, stmt);
    SDFG_EACH_CHILD (stmt, parent)
        if (loads_row(stmt) && parent->var &&
            !sdfg_mentions(stmt->value->memlet.offset, parent->var))
            sdfg_insert_before(parent, stmt);
}

const char *sdfg_guard_row_tables(sdfg *g)
{
    sdfg_rows rows = find_rows(g);
    if (!rows.count)
        return NULL;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    const sdfg_sym *all_read = sdfg_int(g, 1);
    SDFG_EACH_NESTED (stmt, g->body)
        if (loads_row(stmt))
            all_read = sdfg_and(g, all_read, runs_throughout(&region, stmt));
    groups all = all_read ? find_groups(&region, &rows) : (groups){0};
    if (!all.count || sdfg_assume(&region, all_read, g->body, "the loops over rows are not empty"))
        return NULL;
    sdfg_guard guard = {sdfg_int(g, 1), "no written row overlaps another, or an array",
                        .test = make_test(&region, all)};
    SDFG_PUSH(g->arena, g->guards, guard);
    hoist_rows(g, g->body);
    return NULL;
}
