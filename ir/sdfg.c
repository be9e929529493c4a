#include "ir/sdfg.h"

#include <string.h>

sdfg *sdfg_create(const char *function, const char *file)
{
    /* The arena's own state lives in its first chunk. */
    sdfg_arena first = {0};
    sdfg_arena *arena = SDFG_NEW(&first, sdfg_arena, 1);
    *arena = first;
    sdfg *g = SDFG_NEW(arena, sdfg, 1);
    g->arena = arena;
    g->function = sdfg_format(arena, "%s", function);
    g->file = sdfg_format(arena, "%s", file);
    g->entry = sdfg_new_stmt(g, SDFG_SEQUENCE);
    g->check = sdfg_new_stmt(g, SDFG_SEQUENCE);
    g->body = sdfg_new_stmt(g, SDFG_SEQUENCE);
    return g;
}

void sdfg_destroy(sdfg *g)
{
    if (g)
        sdfg_release(g->arena);
}

const char *sdfg_stmt_name(sdfg_stmt_kind kind)
{
    static const char *const names[] = {
#define X(id, name) name,
        SDFG_STMTS(X)
#undef X
    };
    return names[kind];
}

const sdfg_sym *sdfg_known(sdfg *g, const sdfg_sym *sym)
{
    if (sym)
        return sym;
    g->failure = "an index expression is too large";
    return sdfg_int(g, 0);
}

sdfg_var *sdfg_new_var(sdfg *g, const char *name, sdfg_type type, sdfg_role role)
{
    sdfg_var *var = SDFG_NEW(g->arena, sdfg_var, 1);
    *var = (sdfg_var){.id = g->vars.count,
                      .name = sdfg_format(g->arena, "%s", name),
                      .type = type,
                      .role = role,
                      .range = sdfg_values(type.scalar == SDFG_U64 ? SDFG_I64 : type.scalar),
                      .slot = -1};
    SDFG_PUSH(g->arena, g->vars, var);
    return var;
}

sdfg_var *sdfg_twin_var(sdfg *g, const sdfg_var *var)
{
    sdfg_var *twin = sdfg_new_var(g, var->name, var->type, var->role);
    twin->range = var->range;
    twin->extent = var->role == SDFG_TEMPORARY ? var->extent : 0;
    return twin;
}

sdfg_var *sdfg_new_counter(sdfg *g, const char *name, const sdfg_sym *begin, const sdfg_sym *end)
{
    sdfg_var *counter = sdfg_new_var(g, name, sdfg_one(SDFG_I64), SDFG_COUNTER);
    sdfg_range *range = &counter->range;
    if (begin && begin->range.low > range->low && begin->range.low < range->high)
        range->low = begin->range.low;
    if (end && end->range.high <= range->high)
        range->high = end->range.high > range->low ? end->range.high - 1 : range->low;
    return counter;
}

sdfg_var *sdfg_ambient(sdfg *g, sdfg_role role)
{
    SDFG_EACH (var, g->vars)
        if ((*var)->role == role)
            return *var;
    if (role == SDFG_SCRATCH)
        return sdfg_new_var(g, "scratch", sdfg_one(SDFG_PTR), role);
    sdfg_var *threads = sdfg_new_var(g, "threads", sdfg_one(SDFG_I64), role);
    threads->range = (sdfg_range){1, INT32_MAX};
    return threads;
}

static sdfg_stmt *bare_stmt(sdfg *g, sdfg_stmt_kind kind)
{
    sdfg_stmt *stmt = SDFG_NEW(g->arena, sdfg_stmt, 1);
    *stmt = (sdfg_stmt){.id = g->next_id++, .kind = kind, .source = g->here};
    return stmt;
}

sdfg_stmt *sdfg_new_stmt(sdfg *g, sdfg_stmt_kind kind)
{
    sdfg_stmt *stmt = bare_stmt(g, kind);
    for (int i = 0; kind == SDFG_IF && i < 2; i++)
        sdfg_append(stmt, bare_stmt(g, SDFG_SEQUENCE));
    return stmt;
}

static sdfg_stmt *with_value(sdfg *g, sdfg_stmt_kind kind, const sdfg_node *value)
{
    sdfg_stmt *stmt = sdfg_new_stmt(g, kind);
    stmt->value = value;
    return stmt;
}

sdfg_stmt *sdfg_assign(sdfg *g, sdfg_var *var, const sdfg_node *value)
{
    sdfg_stmt *stmt = with_value(g, SDFG_ASSIGN, value);
    stmt->var = var;
    return stmt;
}

sdfg_stmt *sdfg_block(sdfg *g, const sdfg_node *sink)
{
    return with_value(g, SDFG_BLOCK, sink);
}

sdfg_stmt *sdfg_if(sdfg *g, const sdfg_node *test)
{
    return with_value(g, SDFG_IF, test);
}

sdfg_stmt *sdfg_when(sdfg *g, const sdfg_node *test, sdfg_stmt *only)
{
    sdfg_stmt *branch = sdfg_if(g, test);
    sdfg_append(branch->first, only);
    return branch;
}

sdfg_stmt *sdfg_return(sdfg *g, int value)
{
    return with_value(g, SDFG_RETURN, sdfg_number(g, sdfg_one(SDFG_I64), value));
}

sdfg_stmt *sdfg_trap(sdfg *g, const char *reason)
{
    sdfg_stmt *trap = sdfg_new_stmt(g, SDFG_TRAP);
    trap->reason = sdfg_format(g->arena, "%s", reason);
    return trap;
}

sdfg_stmt *sdfg_loop(sdfg *g, sdfg_stmt_kind kind, sdfg_var *counter, const sdfg_sym *begin,
                     const sdfg_sym *end)
{
    sdfg_stmt *loop = sdfg_new_stmt(g, kind);
    loop->var = counter;
    loop->begin = sdfg_known(g, begin);
    loop->end = sdfg_known(g, end);
    return loop;
}

sdfg_stmt *sdfg_new_loop(sdfg *g, sdfg_stmt_kind kind, const char *name, const sdfg_sym *begin,
                         const sdfg_sym *end)
{
    return sdfg_loop(g, kind, sdfg_new_counter(g, name, begin, end), begin, end);
}

const sdfg_sym *sdfg_let(sdfg *g, sdfg_stmt *parent, const char *name, const sdfg_sym *value)
{
    int64_t constant;
    if (!value || sdfg_is_constant(value, &constant))
        return value;
    sdfg_var *var = sdfg_new_counter(g, name, value, sdfg_plus(g, value, 1));
    var->role = SDFG_LOCAL;
    sdfg_append(parent, sdfg_assign(g, var, sdfg_symbolic(g, SDFG_I64, value)));
    return sdfg_symbol(g, var);
}

const sdfg_node *sdfg_hold(sdfg *g, sdfg_stmt *parent, const char *name, const sdfg_node *value)
{
    if (value->kind == SDFG_CONSTANT || (value->var && value->var->role != SDFG_MERGE))
        return value;
    sdfg_var *var = sdfg_new_var(g, name, value->type, SDFG_LOCAL);
    sdfg_append(parent, sdfg_assign(g, var, value));
    return sdfg_read(g, var);
}

sdfg_stmt *sdfg_temporary(sdfg *g, const char *name, const sdfg_sym *bytes)
{
    sdfg_var *var = sdfg_new_var(g, name, sdfg_one(SDFG_PTR), SDFG_TEMPORARY);
    sdfg_is_constant(bytes, &var->extent);
    return sdfg_assign(
        g, var,
        sdfg_library(g, SDFG_LIB_ALLOCA, var->type, 0, NULL, &(sdfg_attribute){.sym = bytes}));
}

sdfg_stmt *sdfg_copy(sdfg *g, const sdfg_stmt *stmt)
{
    sdfg_stmt *copy = SDFG_NEW(g->arena, sdfg_stmt, 1);
    *copy = *stmt;
    copy->id = g->next_id++;
    copy->parent = copy->prev = copy->next = copy->first = copy->last = NULL;
    SDFG_EACH_CHILD (child, stmt)
        sdfg_append(copy, sdfg_copy(g, child));
    return copy;
}

void sdfg_annotate(sdfg *g, sdfg_stmt *stmt, const char *key, const char *value)
{
    sdfg_metadata *item = SDFG_NEW(g->arena, sdfg_metadata, 1);
    *item = (sdfg_metadata){sdfg_format(g->arena, "%s", key), sdfg_format(g->arena, "%s", value),
                            stmt->metadata};
    stmt->metadata = item;
}

const char *sdfg_annotation(const sdfg_stmt *stmt, const char *key)
{
    for (const sdfg_metadata *item = stmt->metadata; item; item = item->next)
        if (!strcmp(item->key, key))
            return item->value;
    return NULL;
}

void sdfg_inherit_metadata(sdfg *g, sdfg_stmt *stmt, const sdfg_stmt *from)
{
    for (const sdfg_metadata *item = from->metadata; item; item = item->next)
        if (!sdfg_annotation(stmt, item->key))
            sdfg_annotate(g, stmt, item->key, item->value);
}

sdfg_stmt *sdfg_detach(sdfg_stmt *stmt)
{
    if (stmt->parent) {
        *(stmt->prev ? &stmt->prev->next : &stmt->parent->first) = stmt->next;
        *(stmt->next ? &stmt->next->prev : &stmt->parent->last) = stmt->prev;
    }
    stmt->parent = stmt->prev = stmt->next = NULL;
    return stmt;
}

/* `stmt` is detached. */
static sdfg_stmt *link_after(sdfg_stmt *stmt, sdfg_stmt *parent, sdfg_stmt *prev)
{
    stmt->parent = parent;
    stmt->prev = prev;
    stmt->next = prev ? prev->next : parent->first;
    *(prev ? &prev->next : &parent->first) = stmt;
    *(stmt->next ? &stmt->next->prev : &parent->last) = stmt;
    return stmt;
}

sdfg_stmt *sdfg_append(sdfg_stmt *parent, sdfg_stmt *stmt)
{
    sdfg_detach(stmt);
    return link_after(stmt, parent, parent->last);
}

sdfg_stmt *sdfg_prepend(sdfg_stmt *parent, sdfg_stmt *stmt)
{
    return link_after(sdfg_detach(stmt), parent, NULL);
}

sdfg_stmt *sdfg_insert_before(sdfg_stmt *place, sdfg_stmt *stmt)
{
    sdfg_detach(stmt);
    return link_after(stmt, place->parent, place->prev);
}

sdfg_stmt *sdfg_insert_after(sdfg_stmt *place, sdfg_stmt *stmt)
{
    return link_after(sdfg_detach(stmt), place->parent, place);
}

void sdfg_append_children(sdfg_stmt *to, sdfg_stmt *from)
{
    SDFG_EACH_CHILD (child, from)
        sdfg_append(to, child);
}

void sdfg_insert_children(sdfg_stmt *place, sdfg_stmt *from)
{
    SDFG_EACH_CHILD (child, from)
        sdfg_insert_before(place, child);
}

void sdfg_replace_with_children(sdfg_stmt *old, sdfg_stmt *sequence)
{
    sdfg_insert_children(old, sequence);
    sdfg_detach(old);
}

bool sdfg_is_counted(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_FOR || stmt->kind == SDFG_MAP || stmt->kind == SDFG_REDUCE;
}

bool sdfg_is_loop(const sdfg_stmt *stmt)
{
    return sdfg_is_counted(stmt) || stmt->kind == SDFG_WHILE;
}

bool sdfg_contains(const sdfg_stmt *outer, const sdfg_stmt *stmt)
{
    while (stmt && stmt != outer)
        stmt = stmt->parent;
    return stmt != NULL;
}

bool sdfg_has_inner_loop(const sdfg_stmt *stmt)
{
    SDFG_EACH_NESTED (inner, stmt)
        if (inner != stmt && sdfg_is_loop(inner))
            return true;
    return false;
}

sdfg_stmt *sdfg_enclosing_loop(const sdfg_stmt *stmt)
{
    sdfg_stmt *loop = stmt->parent;
    while (loop && !sdfg_is_loop(loop))
        loop = loop->parent;
    return loop;
}

sdfg_stmt *sdfg_only_child(const sdfg_stmt *loop)
{
    sdfg_stmt *child = loop->first;
    return child && child == loop->last && sdfg_is_counted(child) ? child : NULL;
}

const sdfg_sym *sdfg_trips(sdfg *g, const sdfg_stmt *loop)
{
    return sdfg_sub(g, loop->end, loop->begin);
}

sdfg_stmt *sdfg_next_nested(const sdfg_stmt *root, const sdfg_stmt *stmt)
{
    if (stmt->first)
        return stmt->first;
    for (; stmt != root; stmt = stmt->parent)
        if (stmt->next)
            return stmt->next;
    return NULL;
}

bool sdfg_is_in_map(const sdfg_stmt *stmt)
{
    while (stmt && stmt->kind != SDFG_MAP)
        stmt = stmt->parent;
    return stmt != NULL;
}
