/* Raising: the largest loops that are a map or a fold become nodes, and then the runs of statements
 * that are an idiom. Each keeps its statements as its children, so nothing is lost by it.
 */
#include "passes/recognize/classify.h"
#include "passes/recognize/groups.h"
#include "passes/recognize/recognize.h"

#include <string.h>

typedef struct {
    const sdfg_node *node;
    sdfg_var *target;
    sdfg_stmt *first, *last;
} find;

typedef struct {
    sdfg *g;
    sdfg_dependences deps;
    sdfg_census census;
    SDFG_LIST(find) finds; /* one comes before those around it */
} raiser;

const char *sdfg_node_name(sdfg *g, sdfg_opcode opcode)
{
    const sdfg_library_info *info = sdfg_library_of(opcode);
    return sdfg_format(g->arena, "%s.%s", info->dialect, info->name);
}

void sdfg_name_node(sdfg *g, sdfg_stmt *stmt, const char *name)
{
    const char *known = sdfg_annotation(stmt, SDFG_KEY_NODES);
    if (!known)
        sdfg_annotate(g, stmt, SDFG_KEY_NODES, name);
    else if (!strstr(sdfg_format(g->arena, " %s,", known), sdfg_format(g->arena, " %s,", name)))
        sdfg_annotate(g, stmt, SDFG_KEY_NODES, sdfg_format(g->arena, "%s, %s", known, name));
}

/* A guard that only a node needs could fail, and take the rest of the region with it. */
static bool may_add_guards(const sdfg *g, const sdfg_stmt *loop, const sdfg_fold *fold)
{
    return fold->indices.count > 1 || loop->parent == g->body;
}

static bool raise_loop(raiser *r, sdfg_stmt *loop)
{
    sdfg *g = r->g;
    int guards = g->guards.count;
    sdfg_view view;
    bool fits = sdfg_view_loop(&r->deps, &r->census, loop, &view) &&
                (g->guards.count == guards || may_add_guards(g, loop, &view.fold));
    const sdfg_node *node = fits ? sdfg_classify(g, &view) : NULL;
    if (node && !g->failure) {
        SDFG_PUSH(g->arena, r->finds, ((find){node, view.target, loop, loop}));
        return true;
    }
    g->guards.count = guards;
    g->failure = NULL;
    return false;
}

static void add_group(raiser *r, sdfg_group group)
{
    if (group.opcode != SDFG_LIB_CONCAT && group.opcode != SDFG_LIB_CONST_PADDING)
        sdfg_note_joining(r->g, group.first, group.last);
    for (;;) {
        sdfg_stmt *first = group.first, *parent = first->parent;
        while (first->prev && first->prev->kind == SDFG_ASSIGN)
            first = first->prev;
        if (parent->kind != SDFG_MAP || first->prev || group.last->next)
            break;
        group.first = group.last = parent;
    }
    const sdfg_node *node = sdfg_library(r->g, group.opcode, sdfg_one(SDFG_VOID), 0, NULL, NULL);
    SDFG_PUSH(r->g->arena, r->finds, ((find){node, NULL, group.first, group.last}));
}

/* The array that a find only fills, or copies to; or NULL. */
static const sdfg_var *destination(const raiser *r, const sdfg_stmt *stmt, bool *fills)
{
    SDFG_EACH (each, r->finds) {
        sdfg_opcode opcode = each->node->opcode;
        *fills = opcode == SDFG_LIB_FILL || opcode == SDFG_LIB_MEMSET;
        if (each->first == stmt && (*fills || opcode == SDFG_LIB_COPY ||
                                    opcode == SDFG_LIB_MEMCPY || opcode == SDFG_LIB_RESHAPE))
            SDFG_EACH_NESTED (inner, stmt)
                if (inner->kind == SDFG_BLOCK)
                    return inner->value->memlet.base;
    }
    return NULL;
}

/* Copies into one array, one after another, join their sources; with fills among them they pad. */
static sdfg_stmt *find_assembly(raiser *r, sdfg_stmt *first)
{
    bool fills;
    int counts[2] = {0};
    const sdfg_var *array = destination(r, first, &fills);
    sdfg_stmt *last = first;
    for (sdfg_stmt *stmt = first;
         array && stmt && (stmt->kind == SDFG_ASSIGN || destination(r, stmt, &fills) == array);
         stmt = stmt->next)
        if (stmt->kind != SDFG_ASSIGN)
            counts[fills]++, last = stmt;
    if (counts[0] && counts[0] + counts[1] > 1)
        add_group(r,
                  (sdfg_group){counts[1] ? SDFG_LIB_CONST_PADDING : SDFG_LIB_CONCAT, first, last});
    return last;
}

static void raise_within(raiser *r, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (!sdfg_is_nest(stmt) && !raise_loop(r, stmt))
            raise_within(r, stmt);
    sdfg_group group;
    sdfg_stmt *from = parent->kind == SDFG_IF ? NULL : parent->first;
    for (; sdfg_find_group(r->g, &r->census, from, &group); from = group.last->next)
        add_group(r, group);
    for (; from; from = from->next)
        from = find_assembly(r, from);
}

/* The statement, or the last node that has been put around it. */
static sdfg_stmt *outermost(sdfg_stmt *stmt)
{
    while (sdfg_is_nest(stmt->parent))
        stmt = stmt->parent;
    return stmt;
}

static void wrap(sdfg *g, const find *found)
{
    sdfg_stmt *stmt = outermost(found->first), *end = outermost(found->last)->next;
    g->here = found->first->source;
    sdfg_stmt *node =
        found->target ? sdfg_assign(g, found->target, found->node) : sdfg_block(g, found->node);
    sdfg_insert_before(stmt, node);
    while (node->next != end)
        sdfg_append(node, node->next);
}

/* The region's name leaves out the stages of a group. */
static void name_within(sdfg *g, sdfg_stmt *parent, bool names_region)
{
    SDFG_EACH_CHILD (stmt, parent) {
        const char *name = sdfg_is_nest(stmt) ? sdfg_node_name(g, stmt->value->opcode) : NULL;
        if (name)
            sdfg_name_node(g, stmt, name);
        if (name && names_region)
            sdfg_name_node(g, g->body, name);
        name_within(g, stmt, names_region && !name);
    }
}

const char *sdfg_raise_nodes(sdfg *g)
{
    raiser r = {g, sdfg_open_dependences(g), .census = sdfg_take_census(g, g->body)};
    raise_within(&r, g->body);
    sdfg_close_dependences(&r.deps);
    SDFG_EACH (found, r.finds)
        wrap(g, found);
    name_within(g, g->body, true);
    return NULL;
}
