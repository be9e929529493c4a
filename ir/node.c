#include "ir/node.h"

#include "ir/sdfg.h"

#include <string.h>

const sdfg_op_info sdfg_ops[] = {
#define SDFG_OP(id, name, arity, result) {name, arity, SDFG_RESULT_##result},
#include "ir/ops.def"
#undef SDFG_OP
};

const char *sdfg_node_kind_name(sdfg_node_kind kind)
{
    static const char *const names[SDFG_NODE_KIND_COUNT] = {
        "constant", "symbolic", "read", "load", "store", "tasklet", "library"};
    return names[kind];
}

const sdfg_form *sdfg_form_of(const sdfg_node *node)
{
    return node->kind == SDFG_LIBRARY ? sdfg_library_of(node->opcode)->form : &sdfg_form_PLAIN;
}

static void add_size(sdfg_node *node, const sdfg_node *part)
{
    if (__builtin_add_overflow(node->size, part->size, &node->size))
        node->size = INT32_MAX;
}

static void copy_attributes(sdfg *g, sdfg_node *node)
{
    const sdfg_form *form = sdfg_form_of(node);
    sdfg_attribute *own = SDFG_NEW(g->arena, sdfg_attribute, form->attribute_count);
    for (int i = 0; i < form->attribute_count; i++) {
        sdfg_attribute_kind kind = form->attributes[i].kind;
        if (kind == SDFG_ATTRIBUTE_AXES)
            SDFG_EACH (axis, node->attributes[i].axes)
                SDFG_PUSH(g->arena, own[i].axes,
                          ((sdfg_axis){axis->counter, sdfg_known(g, axis->extent)}));
        else
            own[i] = node->attributes[i];
        if (kind == SDFG_ATTRIBUTE_SYM)
            own[i].sym = sdfg_known(g, own[i].sym);
        if (kind == SDFG_ATTRIBUTE_NODE)
            add_size(node, own[i].node);
    }
    node->attributes = own;
}

const sdfg_node *sdfg_make_node(sdfg *g, const sdfg_node *shape)
{
    sdfg_node *node = SDFG_NEW(g->arena, sdfg_node, 1);
    const sdfg_node **inputs = SDFG_NEW(g->arena, const sdfg_node *, shape->arity);
    *node = *shape;
    node->id = g->next_id++;
    node->inputs = inputs;
    node->size = 1;
    for (int i = 0; i < shape->arity; i++)
        add_size(node, inputs[i] = shape->inputs[i]);
    if (node->kind == SDFG_SYMBOLIC)
        node->sym = sdfg_known(g, node->sym);
    if (node->kind == SDFG_LOAD || node->kind == SDFG_STORE)
        node->memlet.offset = sdfg_known(g, node->memlet.offset);
    if (node->kind == SDFG_LIBRARY)
        copy_attributes(g, node);
    return node;
}

const sdfg_node *sdfg_constant(sdfg *g, sdfg_type type, uint64_t bits)
{
    bits = sdfg_extend(type.scalar, bits);
    return sdfg_make_node(g, &(sdfg_node){.kind = SDFG_CONSTANT, .type = type, .bits = bits});
}

const sdfg_node *sdfg_number(sdfg *g, sdfg_type type, int value)
{
    union {
        float f32;
        double f64;
        uint32_t u32;
        uint64_t u64;
    } number = {.u64 = (uint64_t)value};
    if (type.scalar == SDFG_F32)
        number.f32 = (float)value;
    if (type.scalar == SDFG_F64)
        number.f64 = value;
    return sdfg_constant(g, type, type.scalar == SDFG_F32 ? number.u32 : number.u64);
}

const sdfg_node *sdfg_symbolic(sdfg *g, sdfg_scalar type, const sdfg_sym *sym)
{
    int64_t value;
    if (sdfg_is_constant(sym, &value))
        return sdfg_constant(g, sdfg_one(type), (uint64_t)value);
    const sdfg_atom *atom = sdfg_as_atom(sym);
    if (atom && atom->var && atom->var->type.scalar == type)
        return sdfg_read(g, atom->var);
    return sdfg_make_node(g,
                          &(sdfg_node){.kind = SDFG_SYMBOLIC, .type = sdfg_one(type), .sym = sym});
}

const sdfg_node *sdfg_read(sdfg *g, sdfg_var *var)
{
    return sdfg_make_node(g, &(sdfg_node){.kind = SDFG_READ, .type = var->type, .var = var});
}

const sdfg_node *sdfg_load(sdfg *g, sdfg_memlet memlet)
{
    return sdfg_make_node(g,
                          &(sdfg_node){.kind = SDFG_LOAD, .type = memlet.type, .memlet = memlet});
}

const sdfg_node *sdfg_store(sdfg *g, sdfg_memlet memlet, const sdfg_node *value)
{
    return sdfg_make_node(g, &(sdfg_node){.kind = SDFG_STORE,
                                          .type = sdfg_one(SDFG_VOID),
                                          .arity = 1,
                                          .inputs = &value,
                                          .memlet = memlet});
}

const sdfg_node *sdfg_load_as(sdfg *g, sdfg_type type, sdfg_memlet memlet)
{
    const sdfg_node *value = sdfg_load(g, memlet);
    return type.scalar == SDFG_BOOL
               ? sdfg_binary(g, SDFG_OP_NE, value, sdfg_number(g, memlet.type, 0))
               : value;
}

const sdfg_node *sdfg_store_as(sdfg *g, sdfg_memlet memlet, const sdfg_node *value)
{
    return sdfg_store(g, memlet, sdfg_cast(g, memlet.type.scalar, value));
}

const sdfg_node *sdfg_at_offset(sdfg *g, const sdfg_node *access, const sdfg_sym *offset)
{
    sdfg_node shape = *access;
    shape.memlet.offset = offset;
    return sdfg_make_node(g, &shape);
}

const sdfg_node *sdfg_tasklet(sdfg *g, sdfg_op op, sdfg_type type, int arity,
                              const sdfg_node *const *inputs)
{
    return sdfg_make_node(
        g, &(sdfg_node){
               .kind = SDFG_TASKLET, .type = type, .arity = arity, .inputs = inputs, .op = op});
}

const sdfg_node *sdfg_unary(sdfg *g, sdfg_op op, const sdfg_node *a)
{
    return sdfg_tasklet(g, op, a->type, 1, &a);
}

const sdfg_node *sdfg_binary(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b)
{
    sdfg_type type = a->type;
    if (sdfg_ops[op].result == SDFG_RESULT_TEST)
        type.scalar = type.lanes > 1 ? sdfg_integer(sdfg_size(type.scalar), true) : SDFG_BOOL;
    return sdfg_tasklet(g, op, type, 2, (const sdfg_node *[]){a, b});
}

const sdfg_node *sdfg_ternary(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b,
                              const sdfg_node *c)
{
    return sdfg_tasklet(g, op, b->type, 3, (const sdfg_node *[]){a, b, c});
}

const sdfg_node *sdfg_cast(sdfg *g, sdfg_scalar scalar, const sdfg_node *a)
{
    sdfg_type type = sdfg_vector(scalar, a->type.lanes);
    if (a->type.scalar == scalar)
        return a;
    if (a->kind == SDFG_CONSTANT && !sdfg_is_float(scalar) && !sdfg_is_float(a->type.scalar))
        return sdfg_constant(g, type, a->bits);
    return sdfg_tasklet(g, SDFG_OP_CAST, type, 1, &a);
}

const sdfg_node *sdfg_negate_test(sdfg *g, const sdfg_node *test)
{
    if (test->kind == SDFG_SYMBOLIC)
        return sdfg_symbolic(g, SDFG_BOOL, sdfg_not(g, test->sym));
    return sdfg_is_op(test, SDFG_OP_NOT) ? test->inputs[0] : sdfg_unary(g, SDFG_OP_NOT, test);
}

const sdfg_node *sdfg_library(sdfg *g, sdfg_opcode opcode, sdfg_type type, int arity,
                              const sdfg_node *const *inputs, const sdfg_attribute *attributes)
{
    return sdfg_make_node(g, &(sdfg_node){.kind = SDFG_LIBRARY,
                                          .type = type,
                                          .arity = arity,
                                          .inputs = inputs,
                                          .opcode = opcode,
                                          .attributes = attributes});
}

const sdfg_sym *sdfg_node_sym(sdfg *g, const sdfg_node *node)
{
    sdfg_scalar scalar = node->type.scalar;
    if (node->type.lanes > 1 || sdfg_is_float(scalar))
        return NULL;
    if (node->kind == SDFG_CONSTANT)
        return scalar == SDFG_U64 && node->bits > INT64_MAX ? NULL
                                                            : sdfg_int(g, (int64_t)node->bits);
    if (node->kind == SDFG_READ && scalar != SDFG_U64 &&
        (node->var->role == SDFG_COUNTER || node->var->role == SDFG_INPUT))
        return sdfg_symbol(g, node->var);
    return node->sym;
}

bool sdfg_is_library(const sdfg_node *node, sdfg_opcode opcode)
{
    return node->kind == SDFG_LIBRARY && node->opcode == opcode;
}

const sdfg_node *sdfg_without_withs(const sdfg_node *node)
{
    while (sdfg_is_library(node, SDFG_LIB_WITH))
        node = node->attributes[SDFG_WITH_USER].node;
    return node;
}

bool sdfg_is_op(const sdfg_node *node, sdfg_op op)
{
    return node->kind == SDFG_TASKLET && node->op == op;
}

int sdfg_source_lane(const sdfg_node *node, int lane)
{
    int lanes = node->type.lanes, group = SDFG_ZIP_BYTES / sdfg_size(node->type.scalar);
    if (node->op >= SDFG_OP_ZIP_LOW)
        return lane % 2 * lanes + lane / group * group +
               (lane % group + (node->op == SDFG_OP_ZIP_HIGH ? group : 0)) / 2;
    return node->op == SDFG_OP_REVERSE ? lanes - 1 - lane : 2 * lane + (2 * lane >= lanes);
}

bool sdfg_same_place(const sdfg_memlet *a, const sdfg_memlet *b)
{
    return a->base == b->base && a->offset == b->offset && sdfg_same_type(a->type, b->type) &&
           a->predicate == b->predicate;
}

/* Nodes with other effects than errno's differ from all others. */
static bool same_attributes(const sdfg_node *a, const sdfg_node *b)
{
    const sdfg_attribute *x = a->attributes, *y = b->attributes;
    if (a->opcode != b->opcode)
        return false;
    if (a->opcode == SDFG_LIB_CMATH)
        return !strcmp(x[SDFG_CMATH_FUNCTION].text, y[SDFG_CMATH_FUNCTION].text);
    return a->opcode == SDFG_LIB_WITH &&
           sdfg_same_node(x[SDFG_WITH_VALUE].node, y[SDFG_WITH_VALUE].node) &&
           sdfg_same_node(x[SDFG_WITH_USER].node, y[SDFG_WITH_USER].node);
}

bool sdfg_same_node(const sdfg_node *a, const sdfg_node *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || !sdfg_same_type(a->type, b->type) || a->arity != b->arity ||
        a->bits != b->bits || a->sym != b->sym || a->var != b->var || a->op != b->op ||
        !sdfg_same_place(&a->memlet, &b->memlet) ||
        (a->kind == SDFG_LIBRARY && !same_attributes(a, b)))
        return false;
    for (int i = 0; i < a->arity; i++)
        if (!sdfg_same_node(a->inputs[i], b->inputs[i]))
            return false;
    return true;
}

int sdfg_memlet_bytes(const sdfg_memlet *memlet)
{
    return sdfg_size(memlet->type.scalar) * memlet->type.lanes;
}

const sdfg_sym *sdfg_address(sdfg *g, const sdfg_memlet *memlet)
{
    return sdfg_add(g, sdfg_symbol(g, memlet->base), memlet->offset);
}
