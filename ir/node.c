#include "ir/node.h"

#include "ir/sdfg.h"

const sdfg_op_info sdfg_ops[] = {
#define SDFG_OP(id, name, arity, result) {name, arity, SDFG_RESULT_##result},
#include "ir/ops.def"
#undef SDFG_OP
};

const sdfg_library_info sdfg_libraries[] = {
#define ATTRIBUTE(id, name, kind) {name, SDFG_ATTRIBUTE_##kind},
#define SDFG_LIBRARY(id, dialect, name, list) {dialect, name, SDFG_##id##_ATTRIBUTES, {list{0}}},
#include "ir/dialects/all.def"
#undef SDFG_LIBRARY
#undef ATTRIBUTE
};

const char *sdfg_node_kind_name(sdfg_node_kind kind)
{
    static const char *const names[SDFG_NODE_KIND_COUNT] = {
        "constant", "symbolic", "read", "load", "store", "tasklet", "library"};
    return names[kind];
}

const sdfg_node *sdfg_make_node(sdfg *g, const sdfg_node *shape)
{
    sdfg_node *node = SDFG_NEW(g->arena, sdfg_node, 1);
    const sdfg_node **inputs = SDFG_NEW(g->arena, const sdfg_node *, shape->arity);
    *node = *shape;
    node->id = g->next_id++;
    node->inputs = inputs;
    node->size = 1;
    for (int i = 0; i < shape->arity; i++) {
        inputs[i] = shape->inputs[i];
        if (__builtin_add_overflow(node->size, inputs[i]->size, &node->size))
            node->size = INT32_MAX;
    }
    if (node->kind == SDFG_SYMBOLIC)
        node->sym = sdfg_known(g, node->sym);
    if (node->kind == SDFG_LOAD || node->kind == SDFG_STORE)
        node->memlet.offset = sdfg_known(g, node->memlet.offset);
    if (node->kind == SDFG_LIBRARY) {
        const sdfg_library_info *info = &sdfg_libraries[node->opcode];
        sdfg_attribute *attributes = SDFG_NEW(g->arena, sdfg_attribute, info->attribute_count);
        for (int i = 0; i < info->attribute_count; i++) {
            attributes[i] = shape->attributes[i];
            if (info->attributes[i].kind == SDFG_ATTRIBUTE_SYM)
                attributes[i].sym = sdfg_known(g, attributes[i].sym);
        }
        node->attributes = attributes;
    }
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

bool sdfg_is_op(const sdfg_node *node, sdfg_op op)
{
    return node->kind == SDFG_TASKLET && node->op == op;
}

int sdfg_source_lane(sdfg_op op, int lanes, int lane)
{
    return op == SDFG_OP_REVERSE ? lanes - 1 - lane : 2 * lane + (2 * lane >= lanes);
}

bool sdfg_same_place(const sdfg_memlet *a, const sdfg_memlet *b)
{
    return a->base == b->base && a->offset == b->offset && sdfg_same_type(a->type, b->type) &&
           a->predicate == b->predicate;
}

bool sdfg_same_node(const sdfg_node *a, const sdfg_node *b)
{
    if (a == b)
        return true;
    if (sdfg_is_library(a, SDFG_LIB_WITH) && sdfg_is_library(b, SDFG_LIB_WITH))
        return sdfg_same_node(a->attributes[SDFG_WITH_POINTER].node,
                              b->attributes[SDFG_WITH_POINTER].node) &&
               sdfg_same_node(a->attributes[SDFG_WITH_ACCESS].node,
                              b->attributes[SDFG_WITH_ACCESS].node);
    if (a->kind != b->kind || a->kind == SDFG_LIBRARY || !sdfg_same_type(a->type, b->type) ||
        a->arity != b->arity || a->bits != b->bits || a->sym != b->sym || a->var != b->var ||
        a->op != b->op || !sdfg_same_place(&a->memlet, &b->memlet))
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
