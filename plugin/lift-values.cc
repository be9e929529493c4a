/* Lifting types, operands, memory references and operations. */
#include "plugin/lifter.h"

const sdfg_node *lifter::refuse(const char *reason)
{
    if (!refusal)
        refusal =
            statements ? sdfg_format(g->arena, "%s on line %d", reason, g->here.line) : reason;
    return sdfg_number(g, sdfg_one(SDFG_I32), 0);
}

bool lifter::is_inside(basic_block bb) const
{
    return bb && r.contains(bb);
}

bool lifter::is_used_outside(tree name) const
{
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, name)
        if (!is_gimple_debug(USE_STMT(use)) && !is_inside(gimple_bb(USE_STMT(use))))
            return true;
    return false;
}

sdfg_scalar scalar_in_memory(tree type)
{
    if (POINTER_TYPE_P(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type))))
        return SDFG_PTR;
    if (TREE_CODE(type) == BOOLEAN_TYPE && TYPE_PRECISION(type) == 1 && TYPE_UNSIGNED(type))
        return int_size_in_bytes(type) == 1 ? SDFG_U8 : SDFG_VOID;
    if (INTEGRAL_TYPE_P(type) && type_has_mode_precision_p(type))
        return sdfg_integer(TYPE_PRECISION(type) / BITS_PER_UNIT, !TYPE_UNSIGNED(type));
    if (SCALAR_FLOAT_TYPE_P(type) && TYPE_MODE(type) == TYPE_MODE(float_type_node))
        return SDFG_F32;
    return SCALAR_FLOAT_TYPE_P(type) && TYPE_MODE(type) == DFmode ? SDFG_F64 : SDFG_VOID;
}

sdfg_scalar lifter::scalar_of(tree type)
{
    sdfg_scalar scalar = scalar_in_memory(type);
    if (scalar != SDFG_VOID)
        return scalar == SDFG_U8 && TYPE_PRECISION(type) == 1 ? SDFG_BOOL : scalar;
    char *spelling = print_generic_expr_to_str(TYPE_MAIN_VARIANT(type));
    refuse(INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < 64
               ? "it accesses a bit-field"
               : sdfg_format(g->arena, "it has a value of type '%s'", spelling));
    free(spelling);
    return SDFG_I32;
}

/* The SSA name that an operand is, or is one part of; or null. */
static tree register_of(tree operand)
{
    bool is_part = TREE_CODE(operand) == REALPART_EXPR || TREE_CODE(operand) == IMAGPART_EXPR;
    operand = is_part && COMPLEX_FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(operand, 0)))
                  ? TREE_OPERAND(operand, 0)
                  : operand;
    return TREE_CODE(operand) == SSA_NAME ? operand : nullptr;
}

sdfg_var *lifter::add_input(tree source, const char *name, sdfg_scalar scalar)
{
    r.inputs.push_back({sdfg_new_var(g, name, sdfg_one(scalar), SDFG_INPUT), source});
    return r.inputs.back().var;
}

sdfg_var *lifter::container(tree name)
{
    tree whole = register_of(name);
    name = name == whole ? name : parts_of(whole)[TREE_CODE(name) == IMAGPART_EXPR];
    sdfg_var *&var = containers[name];
    if (var)
        return var;
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(whole))
        refuse("it has a value that a computed jump carries");
    sdfg_scalar scalar = scalar_of(TREE_TYPE(name));
    if (!is_inside(gimple_bb(SSA_NAME_DEF_STMT(whole))))
        return var = add_input(name, name_of(name), scalar);
    return var = sdfg_new_var(g, name_of(name), sdfg_one(scalar), SDFG_LOCAL);
}

const sdfg_node *lifter::address(tree base, tree offset, poly_int64 bits)
{
    if (!multiple_p(bits, BITS_PER_UNIT))
        return refuse("it accesses a bit-field");
    if (TREE_CODE(base) == SSA_NAME)
        return refuse("it takes part of a value that is not in memory");
    uint64_t bytes = bits.to_constant() / BITS_PER_UNIT;
    bool indirect = TREE_CODE(base) == MEM_REF;
    const sdfg_node *sum =
        sdfg_cast(g, SDFG_U64,
                  indirect ? value(TREE_OPERAND(base, 0)) : sdfg_read(g, address_of_object(base)));
    bytes += indirect ? TREE_INT_CST_LOW(TREE_OPERAND(base, 1)) : 0;
    if (offset)
        sum = sdfg_binary(g, SDFG_OP_ADD, sum, sdfg_cast(g, SDFG_U64, value(offset)));
    if (bytes)
        sum = sdfg_binary(g, SDFG_OP_ADD, sum, sdfg_constant(g, sum->type, bytes));
    return sdfg_cast(g, SDFG_PTR, sum);
}

const sdfg_node *lifter::address_of(tree reference)
{
    poly_int64 size, position;
    tree offset;
    machine_mode mode;
    int unused = 0;
    tree base =
        get_inner_reference(reference, &size, &position, &offset, &mode, &unused, &unused, &unused);
    if (!ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
        return refuse("it accesses another address space");
    return address(base, offset, position);
}

sdfg_memlet lifter::memlet(tree reference)
{
    poly_int64 size, position;
    tree offset, type = TREE_TYPE(reference);
    machine_mode mode;
    int is_unsigned, reversed = 0, is_volatile = 0;
    tree base = get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned,
                                    &reversed, &is_volatile);
    sdfg_scalar scalar = scalar_of(type);
    int bytes = sdfg_size(scalar), alignment = get_object_alignment(reference) / BITS_PER_UNIT;
    if (reversed || maybe_ne(size, bytes * BITS_PER_UNIT) ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(type)))
        refuse(sdfg_format(g->arena, "it accesses '%s', which has a layout of its own,",
                           name_of(reference)));
    tree pointer = TREE_CODE(reference) == MEM_REF ? TREE_OPERAND(reference, 0) : NULL_TREE;
    may_access_errno |= scalar == SDFG_I32 && pointer && TREE_CODE(pointer) == SSA_NAME &&
                        !is_inside(gimple_bb(SSA_NAME_DEF_STMT(pointer)));

    sdfg_memlet place = {};
    place.base = sdfg_new_var(g, name_of(base), sdfg_one(SDFG_PTR), SDFG_LOCAL);
    assign(place.base, convert(SDFG_PTR, address(base, offset, position)));
    place.offset = sdfg_int(g, 0);
    place.type = sdfg_one(scalar == SDFG_BOOL ? SDFG_U8 : scalar);
    place.alignment = MAX(1, MIN(alignment, bytes));
    place.typed = flag_strict_aliasing && bytes > 1 && get_alias_set(type) != 0 &&
                  get_alias_set(reference) == get_alias_set(type);
    return place;
}

/* The local variable that a reference is part of, if GCC could still keep it in registers. */
static tree private_variable(tree reference)
{
    tree base = get_base_address(reference);
    return base && DECL_P(base) && !is_global_var(base) && !TREE_ADDRESSABLE(base) ? base : nullptr;
}

const sdfg_node *lifter::load(tree reference)
{
    tree variable = private_variable(reference);
    poly_int64 unused;
    /* Taking its address would slow the original down. */
    if (variable && r.nest && !is_stored[variable] &&
        get_addr_base_and_unit_offset(reference, &unused))
        return sdfg_read(g,
                         add_input(reference, name_of(reference), scalar_of(TREE_TYPE(reference))));
    sdfg_memlet place = memlet(reference);
    const sdfg_node *address = sdfg_read(g, place.base);
    auto object = containers.find(get_base_address(reference));
    bool is_constant = object != containers.end() && object->second && object->second->contents;
    const sdfg_node *loaded =
        is_constant ? sdfg_library(g, SDFG_LIB_LOAD_CONST, place.type, 1, &address, nullptr)
                    : sdfg_load(g, place);
    return convert(scalar_of(TREE_TYPE(reference)), loaded);
}

void lifter::assign(tree target, const sdfg_node *from)
{
    from = convert(scalar_of(TREE_TYPE(target)), from);
    if (register_of(target)) {
        assign(container(target), from);
        return;
    }
    sdfg_memlet place = memlet(target);
    sdfg_append(out, sdfg_block(g, sdfg_store(g, place, sdfg_cast(g, place.type.scalar, from))));
}

static uint64_t bits_of(tree constant)
{
    unsigned char bytes[sizeof(uint64_t)] = {};
    uint64_t bits = 0;
    for (int i = native_encode_expr(constant, bytes, sizeof bytes); i-- > 0;)
        bits = bits << BITS_PER_UNIT | bytes[i];
    return bits;
}

const sdfg_node *lifter::value(tree operand)
{
    sdfg_type type = sdfg_one(scalar_of(TREE_TYPE(operand)));
    tree_code code = TREE_CODE(operand);
    if (refusal)
        return sdfg_number(g, type, 0);
    if (tree name = register_of(operand)) {
        tree variable = SSA_NAME_VAR(name);
        bool undefined = SSA_NAME_IS_DEFAULT_DEF(name) && (!variable || VAR_P(variable));
        return undefined ? sdfg_number(g, type, 0) : sdfg_read(g, container(operand));
    }
    if (code == INTEGER_CST || code == REAL_CST)
        return sdfg_constant(g, type, bits_of(operand));
    if (code == ADDR_EXPR)
        return address_of(TREE_OPERAND(operand, 0));
    if (code == VIEW_CONVERT_EXPR && is_gimple_val(TREE_OPERAND(operand, 0)))
        return operation(code, TREE_TYPE(operand), TREE_OPERAND(operand, 0), nullptr, nullptr);
    if (DECL_P(operand) || REFERENCE_CLASS_P(operand))
        return load(operand);
    if (!UNARY_CLASS_P(operand) && !BINARY_CLASS_P(operand) && !COMPARISON_CLASS_P(operand))
        return refuse("it has an unusual operand");
    return operation(code, TREE_TYPE(operand), TREE_OPERAND(operand, 0),
                     UNARY_CLASS_P(operand) ? nullptr : TREE_OPERAND(operand, 1), nullptr);
}

const sdfg_node *lifter::convert(sdfg_scalar scalar, const sdfg_node *from)
{
    if (scalar == from->type.scalar)
        return from;
    /* That is how the processor does it, which shows when the value is out of range. */
    if (scalar == SDFG_U32 && sdfg_is_float(from->type.scalar))
        from = sdfg_cast(g, SDFG_I64, from);
    if (scalar != SDFG_BOOL)
        return sdfg_cast(g, scalar, from);
    from = sdfg_cast(g, SDFG_I32, from);
    return sdfg_binary(g, SDFG_OP_NE,
                       sdfg_binary(g, SDFG_OP_AND, from, sdfg_number(g, from->type, 1)),
                       sdfg_number(g, from->type, 0));
}

const sdfg_node *lifter::arithmetic(sdfg_op op, tree type, const sdfg_node *a, const sdfg_node *b)
{
    sdfg_scalar scalar = scalar_of(type), within = scalar;
    bool logic = op >= SDFG_OP_AND && op <= SDFG_OP_NOT;
    bool overflows = op <= SDFG_OP_MUL || op == SDFG_OP_NEG;
    if (scalar == SDFG_PTR)
        within = SDFG_U64;
    else if (scalar == SDFG_BOOL && !logic)
        within = SDFG_I32;
    else if (overflows && INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_WRAPS(type))
        within = sdfg_integer(sdfg_size(scalar), false);
    a = convert(within, a);
    if (op == SDFG_OP_ABS && INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_WRAPS(type))
        return convert(scalar,
                       convert(sdfg_integer(sdfg_size(scalar), false), sdfg_unary(g, op, a)));
    return convert(scalar, b ? sdfg_binary(g, op, a, convert(within, b)) : sdfg_unary(g, op, a));
}

const sdfg_node *lifter::comparison(tree_code code, const sdfg_node *a, const sdfg_node *b)
{
    sdfg_scalar scalar = a->type.scalar;
    if (scalar == SDFG_BOOL && b->kind == SDFG_CONSTANT && (code == EQ_EXPR || code == NE_EXPR))
        return (code == EQ_EXPR) == (b->bits != 0) ? a : sdfg_negate_test(g, a);
    scalar = scalar == SDFG_PTR ? SDFG_U64 : scalar == SDFG_BOOL ? SDFG_I32 : scalar;
    a = sdfg_cast(g, scalar, a);
    b = sdfg_cast(g, scalar, b);
    switch (code) {
    case EQ_EXPR: return sdfg_binary(g, SDFG_OP_EQ, a, b);
    case NE_EXPR: return sdfg_binary(g, SDFG_OP_NE, a, b);
    case LT_EXPR: return sdfg_binary(g, SDFG_OP_LT, a, b);
    case LE_EXPR: return sdfg_binary(g, SDFG_OP_LE, a, b);
    case UNLT_EXPR: return sdfg_negate_test(g, sdfg_binary(g, SDFG_OP_QUIET_LE, b, a));
    case UNLE_EXPR: return sdfg_negate_test(g, sdfg_binary(g, SDFG_OP_QUIET_LT, b, a));
    case GT_EXPR:
    case GE_EXPR:
    case UNGT_EXPR:
    case UNGE_EXPR: return comparison(swap_tree_comparison(code), b, a);
    case UNORDERED_EXPR:
        return sdfg_binary(g, SDFG_OP_OR, comparison(NE_EXPR, a, a), comparison(NE_EXPR, b, b));
    case ORDERED_EXPR: return sdfg_negate_test(g, comparison(UNORDERED_EXPR, a, b));
    default: return refuse("it has an unusual comparison");
    }
}

static sdfg_op op_of(tree_code code)
{
    switch (code) {
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR: return SDFG_OP_ADD;
    case MINUS_EXPR: return SDFG_OP_SUB;
    case MULT_EXPR: return SDFG_OP_MUL;
    case RDIV_EXPR:
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR: return SDFG_OP_DIV;
    case TRUNC_MOD_EXPR: return SDFG_OP_MOD;
    case NEGATE_EXPR: return SDFG_OP_NEG;
    case ABS_EXPR: return SDFG_OP_ABS;
    case MIN_EXPR: return SDFG_OP_MIN;
    case MAX_EXPR: return SDFG_OP_MAX;
    case BIT_AND_EXPR: return SDFG_OP_AND;
    case BIT_IOR_EXPR: return SDFG_OP_OR;
    case BIT_XOR_EXPR: return SDFG_OP_XOR;
    case BIT_NOT_EXPR: return SDFG_OP_NOT;
    case LSHIFT_EXPR: return SDFG_OP_SHL;
    case RSHIFT_EXPR: return SDFG_OP_SHR;
    default: return SDFG_OP_COUNT;
    }
}

const sdfg_node *lifter::operation(tree_code code, tree type, tree a, tree b, tree c)
{
    sdfg_scalar scalar = scalar_of(type);
    const sdfg_node *x = value(a), *y = b ? value(b) : nullptr;
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return convert(scalar, comparison(code, x, y));
    if (op_of(code) != SDFG_OP_COUNT)
        return arithmetic(op_of(code), type, x, y);
    switch (code) {
    CASE_CONVERT:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR: return convert(scalar, x);
    case ABSU_EXPR: return convert(scalar, sdfg_unary(g, SDFG_OP_ABS, x));
    case POINTER_DIFF_EXPR: return convert(scalar, arithmetic(SDFG_OP_SUB, sizetype, x, y));
    case COND_EXPR: return sdfg_ternary(g, SDFG_OP_BLEND, convert(SDFG_BOOL, x), y, value(c));
    case VIEW_CONVERT_EXPR:
        if (sdfg_is_float(scalar) == sdfg_is_float(x->type.scalar))
            return convert(scalar, x);
        if (scalar != SDFG_PTR && x->type.scalar != SDFG_PTR)
            return sdfg_tasklet(g, SDFG_OP_BITCAST, sdfg_one(scalar), 1, &x);
        break;
    default: break;
    }
    return refuse(sdfg_format(g->arena, "it has the operation '%s'", get_tree_code_name(code)));
}
