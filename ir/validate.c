#include "ir/validate.h"

#include "ir/walk.h"

#include <string.h>

static bool is_integer(sdfg_scalar scalar)
{
    return scalar >= SDFG_I8 && scalar <= SDFG_U64;
}

static bool is_value(sdfg_type type)
{
    bool may_be_vector = is_integer(type.scalar) || sdfg_is_float(type.scalar);
    return type.scalar != SDFG_VOID && type.lanes >= 1 &&
           type.lanes <= (may_be_vector ? SDFG_MAX_LANES : 1) && !(type.lanes & (type.lanes - 1));
}

/* What a comparison of `type` gives. */
static bool is_test_of(sdfg_type test, sdfg_type type)
{
    sdfg_scalar mask = sdfg_integer(sdfg_size(type.scalar), true);
    return sdfg_same_type(test, sdfg_vector(type.lanes > 1 ? mask : SDFG_BOOL, type.lanes));
}

static bool suits_operands(sdfg_op op, sdfg_scalar scalar)
{
    switch (op) {
    case SDFG_OP_SQRT:
    case SDFG_OP_FMA:
    case SDFG_OP_QUIET_LT:
    case SDFG_OP_QUIET_LE: return sdfg_is_float(scalar);
    case SDFG_OP_MOD:
    case SDFG_OP_SHL:
    case SDFG_OP_SHR: return is_integer(scalar);
    case SDFG_OP_AND:
    case SDFG_OP_OR:
    case SDFG_OP_XOR:
    case SDFG_OP_NOT: return is_integer(scalar) || scalar == SDFG_BOOL;
    case SDFG_OP_CHECKED_ADD:
    case SDFG_OP_CHECKED_MUL: return scalar == SDFG_I64;
    default: return is_integer(scalar) || sdfg_is_float(scalar);
    }
}

static bool conversion_fits(const sdfg_node *node)
{
    sdfg_type to = node->type, from = node->inputs[0]->type;
    switch (node->op) {
    case SDFG_OP_CAST: return to.lanes == from.lanes && to.scalar != SDFG_BOOL;
    case SDFG_OP_BITCAST:
        return to.lanes == from.lanes && sdfg_size(to.scalar) == sdfg_size(from.scalar);
    case SDFG_OP_LANE:
        return sdfg_same_type(to, sdfg_one(from.scalar)) && from.lanes > 1 &&
               node->inputs[1]->kind == SDFG_CONSTANT &&
               node->inputs[1]->bits < (uint64_t)from.lanes;
    case SDFG_OP_CONCAT:
        return from.lanes > 1 && sdfg_same_type(from, node->inputs[1]->type) &&
               sdfg_same_type(to, sdfg_vector(from.scalar, 2 * from.lanes));
    case SDFG_OP_ANY: return to.scalar == SDFG_BOOL && from.lanes > 1 && is_test_of(from, from);
    default:
        for (int i = 0; i < node->arity; i++)
            if (!sdfg_same_type(node->inputs[i]->type, sdfg_one(to.scalar)))
                return false;
        return to.lanes > 1;
    }
}

static bool tasklet_fits(const sdfg_node *node)
{
    const sdfg_op_info *info = &sdfg_ops[node->op];
    if (node->arity != (info->arity < 0 ? node->type.lanes : info->arity))
        return false;
    if (node->op >= SDFG_OP_REVERSE && node->type.lanes == 1)
        return false;
    if (node->op >= SDFG_OP_ZIP_LOW &&
        node->type.lanes * sdfg_size(node->type.scalar) < SDFG_ZIP_BYTES)
        return false;
    if (info->result == SDFG_RESULT_GIVEN)
        return conversion_fits(node);
    sdfg_type first = node->inputs[0]->type, last = node->inputs[node->arity - 1]->type;
    for (int i = info->result == SDFG_RESULT_SECOND; i < node->arity; i++)
        if (!sdfg_same_type(node->inputs[i]->type, last))
            return false;
    if (info->result == SDFG_RESULT_SECOND)
        return sdfg_same_type(node->type, last) &&
               (node->op == SDFG_OP_CHOOSE ? first.scalar == SDFG_BOOL : is_test_of(first, last));
    return suits_operands(node->op, last.scalar) &&
           (info->result == SDFG_RESULT_TEST ? is_test_of : sdfg_same_type)(node->type, last);
}

static bool is_no_symbol(void *unused, sdfg_var *var)
{
    (void)unused;
    return var->type.lanes > 1 || sdfg_is_float(var->type.scalar);
}

static bool is_sym(const sdfg_sym *sym)
{
    return sym && !sdfg_sym_any(sym, is_no_symbol, NULL);
}

static bool memlet_fits(const sdfg_memlet *memlet, sdfg_type type)
{
    int alignment = memlet->alignment;
    return memlet->base && memlet->base->type.scalar == SDFG_PTR && is_sym(memlet->offset) &&
           memlet->offset->computable && sdfg_same_type(memlet->type, type) &&
           type.scalar != SDFG_BOOL && alignment > 0 && !(alignment & (alignment - 1)) &&
           (!memlet->predicate || (type.lanes > 1 && is_test_of(memlet->predicate->type, type)));
}

static bool suits_letter(sdfg_type type, char letter)
{
    const char *letters = type.scalar == SDFG_VOID   ? "v?"
                          : type.scalar == SDFG_PTR  ? "ps?"
                          : type.scalar == SDFG_I64  ? "is?"
                          : type.scalar == SDFG_BOOL ? "bs?"
                                                     : "s?";
    return letter && type.lanes == 1 && strchr(letters, letter);
}

static bool signature_fits(const sdfg_node *node)
{
    const char *signature = sdfg_library_of(node->opcode)->signature, *next = signature + 2;
    for (int i = 0; i < node->arity; i++, next += next[1] != '*')
        if (!suits_letter(node->inputs[i]->type, *next))
            return false;
    return suits_letter(node->type, *signature) && (!*next || next[1] == '*');
}

static bool attribute_fits(sdfg_attribute_kind kind, sdfg_attribute attribute)
{
    if (kind == SDFG_ATTRIBUTE_AXES)
        SDFG_EACH (axis, attribute.axes)
            if (axis->counter->role != SDFG_COUNTER || !is_sym(axis->extent) ||
                !axis->extent->computable)
                return false;
    return kind != SDFG_ATTRIBUTE_SYM || is_sym(attribute.sym);
}

static bool is_store(const sdfg_node *node)
{
    return sdfg_without_withs(node)->kind == SDFG_STORE;
}

static bool fold_fits(const sdfg_node *node)
{
    const sdfg_attribute *parts = node->attributes;
    const sdfg_node *result = parts[SDFG_FOLD_RESULT].node;
    sdfg_type sum = parts[SDFG_FOLD_SUM].var->type;
    bool in_place = sdfg_equals(parts[SDFG_FOLD_IN_PLACE].sym, 1);
    return sdfg_same_type(parts[SDFG_FOLD_START].node->type, sum) &&
           sdfg_same_type(parts[SDFG_FOLD_UPDATE].node->type, sum) &&
           parts[SDFG_FOLD_TAKEN].node->type.scalar == SDFG_BOOL &&
           parts[SDFG_FOLD_STEPS].axes.count &&
           (in_place || sdfg_equals(parts[SDFG_FOLD_IN_PLACE].sym, 0)) &&
           sdfg_same_type(node->type, result->type) &&
           (is_store(result) ||
            (is_value(result->type) && !in_place && !parts[SDFG_FOLD_INDICES].axes.count));
}

static bool gemm_fits(const sdfg_attribute *parts)
{
    sdfg_type sum = parts[SDFG_GEMM_SUM].var->type;
    return is_store(parts[SDFG_GEMM_RESULT].node) &&
           sdfg_same_type(parts[SDFG_GEMM_LEFT].node->type, parts[SDFG_GEMM_A].var->type) &&
           sdfg_same_type(parts[SDFG_GEMM_RIGHT].node->type, parts[SDFG_GEMM_B].var->type) &&
           sdfg_same_type(parts[SDFG_GEMM_START].node->type, sum) &&
           sdfg_same_type(parts[SDFG_GEMM_UPDATE].node->type, sum);
}

static bool library_fits(const sdfg_node *node)
{
    const sdfg_attribute *parts = node->attributes;
    const sdfg_form *form = sdfg_form_of(node);
    for (int i = 0; i < form->attribute_count; i++)
        if (!attribute_fits(form->attributes[i].kind, parts[i]))
            return false;
    if (!signature_fits(node))
        return false;
    if (form == &sdfg_form_WITH)
        return sdfg_same_type(parts[SDFG_WITH_VALUE].node->type,
                              parts[SDFG_WITH_CONTAINER].var->type) &&
               sdfg_same_type(node->type, parts[SDFG_WITH_USER].node->type);
    if (form == &sdfg_form_MAP)
        return parts[SDFG_MAP_TAKEN].node->type.scalar == SDFG_BOOL &&
               is_store(parts[SDFG_MAP_RESULT].node);
    if (form == &sdfg_form_BYTES)
        return parts[SDFG_BYTES_ELEMENT].node->type.scalar > SDFG_BOOL;
    if (form == &sdfg_form_FOLD)
        return fold_fits(node);
    return form == &sdfg_form_GEMM ? gemm_fits(parts) : !form->fits || form->fits(node);
}

static bool node_fits(const sdfg_node *node)
{
    for (int i = 0; i < node->arity; i++)
        if (!is_value(node->inputs[i]->type))
            return false;
    if (node->kind == SDFG_LIBRARY)
        return library_fits(node);
    if (node->kind == SDFG_STORE)
        return node->arity == 1 && node->type.scalar == SDFG_VOID &&
               memlet_fits(&node->memlet, node->inputs[0]->type);
    if (!is_value(node->type) || (node->arity && node->kind != SDFG_TASKLET))
        return false;
    switch (node->kind) {
    case SDFG_SYMBOLIC:
        return is_sym(node->sym) && node->type.lanes == 1 && !sdfg_is_float(node->type.scalar);
    case SDFG_READ: return node->var && sdfg_same_type(node->var->type, node->type);
    case SDFG_LOAD: return memlet_fits(&node->memlet, node->type);
    case SDFG_TASKLET: return tasklet_fits(node);
    default: return true;
    }
}

static bool find_misfit(void *found, const sdfg_node *node)
{
    *(const sdfg_node **)found = node;
    return !node_fits(node);
}

static bool has_value(const sdfg_stmt *stmt, sdfg_scalar scalar)
{
    return stmt->value && stmt->value->type.scalar == scalar && stmt->value->type.lanes == 1;
}

static bool edge_has_target(const sdfg_stmt *edge)
{
    const sdfg_stmt *states = edge;
    while (states && states->kind != SDFG_STATES)
        states = states->parent;
    for (const sdfg_stmt *state = states ? states->first : NULL; state; state = state->next)
        if (state->label == edge->label)
            return !edge->next;
    return false;
}

static const char *loop_fault(const sdfg_stmt *loop)
{
    if (!loop->var || loop->var->role != SDFG_COUNTER)
        return "a loop needs a counter";
    if (!is_sym(loop->begin) || !is_sym(loop->end) || !loop->begin->computable ||
        !loop->end->computable)
        return "a loop needs computable bounds";
    if (loop->schedule && loop->kind == SDFG_FOR)
        return "a For runs in sequence";
    bool threaded = loop->schedule == SDFG_THREADS;
    return (threaded ? has_value(loop, SDFG_I64) : !loop->value)
               ? NULL
               : "exactly the threaded loops have an estimate";
}

static const char *stmt_fault(const sdfg_stmt *stmt)
{
    const sdfg_stmt *loop = sdfg_enclosing_loop(stmt), *parent = stmt->parent;
    bool is_leaf = stmt->kind != SDFG_SEQUENCE && stmt->kind != SDFG_IF && !sdfg_is_loop(stmt) &&
                   stmt->kind != SDFG_STATES && stmt->kind != SDFG_STATE;
    if (is_leaf && stmt->first && !sdfg_is_nest(stmt))
        return "this kind of statement has no children";
    if ((stmt->kind == SDFG_SEQUENCE) != (!parent || parent->kind == SDFG_IF))
        return "exactly the parts and the sides of a branch are sequences";
    if ((stmt->kind == SDFG_STATE) != (parent && parent->kind == SDFG_STATES))
        return "exactly the children of States are states";
    if (sdfg_is_counted(stmt))
        return loop_fault(stmt);
    if (stmt->schedule || stmt->begin || stmt->end || (stmt->var && stmt->kind != SDFG_ASSIGN))
        return "it has a field of another kind of statement";
    switch (stmt->kind) {
    case SDFG_BLOCK:
        return has_value(stmt, SDFG_VOID) ? NULL : "a block needs a node with no value";
    case SDFG_ASSIGN:
        return stmt->var && stmt->value && stmt->var->role != SDFG_COUNTER &&
                       sdfg_same_type(stmt->var->type, stmt->value->type)
                   ? NULL
                   : "an assignment needs a container and a value of one type";
    case SDFG_IF:
        return has_value(stmt, SDFG_BOOL) && stmt->first && stmt->first->next == stmt->last
                   ? NULL
                   : "a branch needs a bool and two sides";
    case SDFG_RETURN: return has_value(stmt, SDFG_I64) ? NULL : "a return needs an i64";
    case SDFG_BREAK: return loop && loop->kind == SDFG_WHILE ? NULL : "a break needs a While";
    case SDFG_TRAP: return stmt->reason ? NULL : "a trap needs a reason";
    case SDFG_STATES: return stmt->first ? NULL : "States need a first state";
    case SDFG_EDGE:
        return edge_has_target(stmt) ? NULL : "an edge must come last, and name a state";
    default: return NULL;
    }
}

static bool is_stray_counter(void *stmt, sdfg_var *var)
{
    const sdfg_stmt *loop = ((const sdfg_stmt *)stmt)->parent;
    while (loop && loop->var != var)
        loop = loop->parent;
    return var->role == SDFG_COUNTER && !loop;
}

static bool is_inner_statement(void *value, const sdfg_node *node)
{
    sdfg_stmt alone = {.value = node};
    return node != value && (sdfg_is_nest(&alone) || sdfg_is_call(&alone));
}

static const char *part_fault(sdfg *g, const sdfg_stmt *part)
{
    SDFG_EACH_NESTED (stmt, part) {
        const sdfg_node *node;
        if (sdfg_node_any(stmt->value, find_misfit, (void *)&node))
            return sdfg_format(g->arena, "statement %d: %s node %d has the wrong type or inputs",
                               stmt->id, sdfg_node_kind_name(node->kind), node->id);
        const char *fault = stmt_fault(stmt);
        if (!fault && sdfg_stmt_reads_any(stmt, is_stray_counter, stmt))
            fault = "it reads a counter outside its loop";
        if (!fault &&
            sdfg_node_any(stmt->value, is_inner_statement,
                          stmt->var || stmt->kind == SDFG_BLOCK ? (void *)stmt->value : NULL))
            fault = "a nest or a call is the whole value of a block or an assignment";
        if (!fault && !sdfg_is_nest(stmt) && sdfg_node_calls(stmt->value, SDFG_LIB_WITH))
            fault = "core.with stands only in the attributes of another node";
        if (!fault && stmt->var && stmt->var->role == SDFG_INPUT && part != g->entry)
            fault = "only the entry assigns inputs";
        if (fault)
            return sdfg_format(g->arena, "statement %d: %s", stmt->id, fault);
    }
    return NULL;
}

static bool is_unknown_to_guards(void *scanned, sdfg_var *var)
{
    return var->role != SDFG_INPUT && !sdfg_in(scanned, var);
}

const char *sdfg_validate(sdfg *g)
{
    SDFG_EACH (var, g->vars)
        if (!is_value((*var)->type) ||
            ((*var)->role == SDFG_COUNTER && !sdfg_same_type((*var)->type, sdfg_one(SDFG_I64))))
            return sdfg_format(g->arena, "container %d: its type does not suit it", (*var)->id);
    sdfg_set scanned = sdfg_empty_set(g);
    SDFG_EACH (guard, g->guards) {
        const char *fault = guard->scan ? part_fault(g, guard->scan) : NULL;
        if (fault)
            return fault;
        if (!is_sym(guard->condition) ||
            sdfg_sym_any(guard->condition, is_unknown_to_guards, &scanned))
            return sdfg_format(g->arena, "the guard that %s needs more than inputs", guard->text);
        for (int i = 0; guard->ends[0] && i < 2; i++) {
            if (is_no_symbol(NULL, guard->ends[i]))
                return sdfg_format(g->arena, "the guard that %s has an end that is no integer",
                                   guard->text);
            sdfg_include(&scanned, guard->ends[i]);
        }
    }
    SDFG_EACH (guard, g->guards) {
        const sdfg_node *node;
        if (guard->test && (guard->test->type.scalar != SDFG_BOOL ||
                            sdfg_node_any(guard->test, find_misfit, (void *)&node) ||
                            sdfg_node_calls(guard->test, SDFG_LIB_WITH) ||
                            sdfg_node_reads_any(guard->test, sdfg_is_not_input, NULL)))
            return sdfg_format(g->arena, "the guard that %s has a faulty test", guard->text);
    }
    const sdfg_stmt *own[] = {g->entry, g->check, g->body};
    const char *fault = NULL;
    for (int i = 0; !fault && i < 3 + g->parts.count; i++)
        fault = part_fault(g, i < 3 ? own[i] : g->parts.items[i - 3].body);
    return fault;
}
