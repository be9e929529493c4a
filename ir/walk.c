#include "ir/walk.h"

#include <string.h>

static int attribute_count(const sdfg_node *node)
{
    return node->kind == SDFG_LIBRARY ? sdfg_form_of(node)->attribute_count : 0;
}

static sdfg_attribute_kind attribute_kind(const sdfg_node *node, int index)
{
    return sdfg_form_of(node)->attributes[index].kind;
}

bool sdfg_node_any(const sdfg_node *node, sdfg_node_test *test, void *context)
{
    if (!node)
        return false;
    if (test(context, node))
        return true;
    for (int i = 0; i < node->arity; i++)
        if (sdfg_node_any(node->inputs[i], test, context))
            return true;
    for (int i = 0; i < attribute_count(node); i++)
        if (attribute_kind(node, i) == SDFG_ATTRIBUTE_NODE &&
            sdfg_node_any(node->attributes[i].node, test, context))
            return true;
    return false;
}

typedef struct {
    const sdfg_node *binder;
    sdfg_var_test *test;
    void *context;
} outside_test;

static bool test_unless_bound(void *context, sdfg_var *var)
{
    const outside_test *outside = context;
    for (int i = 0; i < attribute_count(outside->binder); i++) {
        const sdfg_attribute *attribute = &outside->binder->attributes[i];
        if (attribute_kind(outside->binder, i) == SDFG_ATTRIBUTE_BOUND && attribute->var == var)
            return false;
        if (attribute_kind(outside->binder, i) == SDFG_ATTRIBUTE_AXES)
            SDFG_EACH (axis, attribute->axes)
                if (axis->counter == var)
                    return false;
    }
    return outside->test(outside->context, var);
}

bool sdfg_node_reads_any(const sdfg_node *node, sdfg_var_test *test, void *context)
{
    if (!node)
        return false;
    sdfg_var *direct[] = {node->var, node->memlet.base, node->memlet.predicate};
    for (int i = 0; i < 3; i++)
        if (direct[i] && test(context, direct[i]))
            return true;
    if (sdfg_sym_any(node->sym, test, context) || sdfg_sym_any(node->memlet.offset, test, context))
        return true;
    for (int i = 0; i < node->arity; i++)
        if (sdfg_node_reads_any(node->inputs[i], test, context))
            return true;
    outside_test outside = {node, test, context};
    for (int i = 0; i < attribute_count(node); i++) {
        if (attribute_kind(node, i) == SDFG_ATTRIBUTE_SYM &&
            sdfg_sym_any(node->attributes[i].sym, test, context))
            return true;
        if (attribute_kind(node, i) == SDFG_ATTRIBUTE_NODE &&
            sdfg_node_reads_any(node->attributes[i].node, test_unless_bound, &outside))
            return true;
        if (attribute_kind(node, i) == SDFG_ATTRIBUTE_AXES)
            SDFG_EACH (axis, node->attributes[i].axes)
                if (sdfg_sym_any(axis->extent, test_unless_bound, &outside))
                    return true;
    }
    return false;
}

bool sdfg_stmt_reads_any(const sdfg_stmt *stmt, sdfg_var_test *test, void *context)
{
    return sdfg_node_reads_any(stmt->value, test, context) ||
           sdfg_sym_any(stmt->begin, test, context) || sdfg_sym_any(stmt->end, test, context);
}

bool sdfg_is_not_input(void *unused, sdfg_var *var)
{
    (void)unused;
    return var->role != SDFG_INPUT;
}

static bool is_var(void *context, sdfg_var *var)
{
    return var == context;
}

bool sdfg_node_reads(const sdfg_node *node, const sdfg_var *var)
{
    return sdfg_node_reads_any(node, is_var, (void *)var);
}

static bool is_kind(void *kind, const sdfg_node *node)
{
    return node->kind == *(sdfg_node_kind *)kind;
}

bool sdfg_node_has(const sdfg_node *node, sdfg_node_kind kind)
{
    return sdfg_node_any(node, is_kind, &kind);
}

static bool has_opcode(void *opcode, const sdfg_node *node)
{
    return sdfg_is_library(node, *(sdfg_opcode *)opcode);
}

bool sdfg_node_calls(const sdfg_node *node, sdfg_opcode opcode)
{
    return sdfg_node_any(node, has_opcode, &opcode);
}

bool sdfg_has_stmt(const sdfg_stmt *root, sdfg_stmt_kind kind)
{
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->kind == kind)
            return true;
    return false;
}

bool sdfg_has_node(const sdfg_stmt *root, sdfg_node_kind kind)
{
    SDFG_EACH_NESTED (stmt, root)
        if (sdfg_node_has(stmt->value, kind))
            return true;
    return false;
}

bool sdfg_is_library_block(const sdfg_stmt *stmt, sdfg_opcode opcode)
{
    return stmt->kind == SDFG_BLOCK && sdfg_is_library(stmt->value, opcode);
}

bool sdfg_allocates(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_ASSIGN && sdfg_is_library(stmt->value, SDFG_LIB_ALLOCA);
}

bool sdfg_is_nest(const sdfg_stmt *stmt)
{
    return stmt->value && sdfg_form_of(stmt->value)->is_nest;
}

bool sdfg_is_call(const sdfg_stmt *stmt)
{
    return stmt->value && sdfg_form_of(stmt->value) == &sdfg_form_CALL &&
           !sdfg_equals(stmt->value->attributes[SDFG_CALL_CONSTANT].sym, 1);
}

const sdfg_stmt *sdfg_find_opaque(const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (sdfg_is_nest(stmt) || sdfg_is_call(stmt))
            return stmt;
    return NULL;
}

sdfg_set sdfg_empty_set(sdfg *g)
{
    return (sdfg_set){.g = g};
}

static void resize(sdfg_set *set, int word_count)
{
    uint64_t *words = SDFG_NEW(set->g->arena, uint64_t, word_count);
    if (set->words)
        memcpy(words, set->words, sizeof *words * (size_t)set->word_count);
    set->words = words;
    set->word_count = word_count;
}

sdfg_set sdfg_copy_set(const sdfg_set *set)
{
    sdfg_set copy = *set;
    resize(&copy, set->word_count);
    return copy;
}

bool sdfg_in(const sdfg_set *set, const sdfg_var *var)
{
    return set->words && var->id / 64 < set->word_count &&
           (set->words[var->id / 64] >> (var->id % 64) & 1);
}

void sdfg_include(sdfg_set *set, const sdfg_var *var)
{
    if (!set->words || var->id / 64 >= set->word_count)
        resize(set, set->g->vars.count / 64 + 1);
    set->words[var->id / 64] |= (uint64_t)1 << (var->id % 64);
}

void sdfg_exclude(sdfg_set *set, const sdfg_var *var)
{
    if (sdfg_in(set, var))
        set->words[var->id / 64] ^= (uint64_t)1 << (var->id % 64);
}

bool sdfg_test_in(void *set, sdfg_var *var)
{
    return sdfg_in(set, var);
}

bool sdfg_collect(void *set, sdfg_var *var)
{
    sdfg_include(set, var);
    return false;
}

sdfg_set sdfg_written(sdfg *g, const sdfg_stmt *root)
{
    sdfg_set set = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->var)
            sdfg_include(&set, stmt->var);
    return set;
}

sdfg_set sdfg_used(sdfg *g, const sdfg_stmt *root)
{
    sdfg_set set = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, root)
        sdfg_stmt_reads_any(stmt, sdfg_collect, &set);
    return set;
}

sdfg_vars sdfg_free_vars(sdfg *g, const sdfg_stmt *root)
{
    sdfg_set used = sdfg_used(g, root), written = sdfg_written(g, root);
    sdfg_vars all = {0};
    SDFG_EACH (var, g->vars)
        if (sdfg_in(&used, *var) && !sdfg_in(&written, *var))
            SDFG_PUSH(g->arena, all, *var);
    return all;
}

void sdfg_bind_var(sdfg_rewriter *r, const sdfg_var *from, sdfg_var *to)
{
    SDFG_PUSH(r->g->arena, r->bindings, ((sdfg_binding){.from = from, .var = to}));
}

void sdfg_bind_sym(sdfg_rewriter *r, const sdfg_var *from, const sdfg_sym *to)
{
    SDFG_PUSH(r->g->arena, r->bindings,
              ((sdfg_binding){.from = from, .sym = sdfg_known(r->g, to)}));
}

void sdfg_bind_node(sdfg_rewriter *r, const sdfg_var *from, const sdfg_node *to)
{
    SDFG_PUSH(r->g->arena, r->bindings, ((sdfg_binding){.from = from, .node = to}));
}

static sdfg_binding binding_of(const sdfg_rewriter *r, const sdfg_var *var)
{
    for (int i = var ? r->bindings.count : 0; i-- > 0;)
        if (r->bindings.items[i].from == var)
            return r->bindings.items[i];
    return (sdfg_binding){0};
}

static sdfg_var *renamed(const sdfg_rewriter *r, sdfg_var *var)
{
    sdfg_var *other = binding_of(r, var).var;
    return other ? other : var;
}

static const sdfg_sym *rewrite_atom(sdfg *g, const sdfg_atom *atom, void *rewriter)
{
    if (!atom->var)
        return sdfg_map_arguments(g, atom, rewrite_atom, rewriter);
    const sdfg_sym *sym = binding_of(rewriter, atom->var).sym;
    return sym ? sym : sdfg_symbol(g, renamed(rewriter, atom->var));
}

const sdfg_sym *sdfg_rewrite_sym(sdfg_rewriter *r, const sdfg_sym *sym)
{
    if (!sym || !r->bindings.count)
        return sym;
    return sdfg_known(r->g, sdfg_map_atoms(r->g, sym, rewrite_atom, r));
}

static sdfg_axes rewrite_axes(sdfg_rewriter *r, sdfg_axes axes)
{
    sdfg_axes new = {0};
    SDFG_EACH (axis, axes)
        SDFG_PUSH(r->g->arena, new,
                  ((sdfg_axis){renamed(r, axis->counter), sdfg_rewrite_sym(r, axis->extent)}));
    return new;
}

const sdfg_node *sdfg_rewrite_parts(sdfg_rewriter *r, const sdfg_node *node)
{
    sdfg *g = r->g;
    sdfg_binding binding = binding_of(r, node->var);
    if (binding.node)
        return binding.node;
    if (binding.sym || node->sym)
        return sdfg_symbolic(g, node->type.scalar,
                             binding.sym ? binding.sym : sdfg_rewrite_sym(r, node->sym));

    sdfg_node shape = *node;
    const sdfg_node **inputs = SDFG_NEW(g->arena, const sdfg_node *, node->arity);
    sdfg_attribute attributes[SDFG_MAX_ATTRIBUTES];
    for (int i = 0; i < node->arity; i++)
        inputs[i] = sdfg_rewrite_node(r, node->inputs[i]);
    for (int i = 0; i < attribute_count(node); i++) {
        sdfg_attribute *attribute = &attributes[i];
        *attribute = node->attributes[i];
        switch (attribute_kind(node, i)) {
        case SDFG_ATTRIBUTE_TEXT:
            attribute->text = sdfg_format(g->arena, "%s", attribute->text);
            break;
        case SDFG_ATTRIBUTE_SYM: attribute->sym = sdfg_rewrite_sym(r, attribute->sym); break;
        case SDFG_ATTRIBUTE_BOUND: attribute->var = renamed(r, attribute->var); break;
        case SDFG_ATTRIBUTE_AXES: attribute->axes = rewrite_axes(r, attribute->axes); break;
        case SDFG_ATTRIBUTE_NODE: attribute->node = sdfg_rewrite_node(r, attribute->node); break;
        case SDFG_ATTRIBUTE_DATA: break;
        }
    }
    shape.inputs = inputs;
    shape.attributes = node->kind == SDFG_LIBRARY ? attributes : NULL;
    shape.var = renamed(r, node->var);
    shape.memlet.base = renamed(r, node->memlet.base);
    shape.memlet.predicate = renamed(r, node->memlet.predicate);
    shape.memlet.offset = sdfg_rewrite_sym(r, node->memlet.offset);
    return sdfg_make_node(g, &shape);
}

const sdfg_node *sdfg_rewrite_node(sdfg_rewriter *r, const sdfg_node *node)
{
    const sdfg_node *chosen = node && r->hook ? r->hook(r, node) : NULL;
    return chosen || !node ? chosen : sdfg_rewrite_parts(r, node);
}

sdfg_stmt *sdfg_rewrite(sdfg_rewriter *r, sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root) {
        stmt->var = renamed(r, stmt->var);
        stmt->value = sdfg_rewrite_node(r, stmt->value);
        stmt->begin = sdfg_rewrite_sym(r, stmt->begin);
        stmt->end = sdfg_rewrite_sym(r, stmt->end);
    }
    return root;
}

void sdfg_rename_written(sdfg *g, sdfg_stmt *root)
{
    sdfg_rewriter r = {.g = g};
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->var)
            sdfg_bind_var(&r, stmt->var, sdfg_twin_var(g, stmt->var));
    sdfg_rewrite(&r, root);
}
