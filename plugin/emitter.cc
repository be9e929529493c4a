#include "plugin/emitter.h"

#include "plugin/loader.h"

enum { WORD_BYTES = 8 };

tree type_of(sdfg_type type)
{
    tree scalar;
    switch (type.scalar) {
    case SDFG_VOID: return void_type_node;
    case SDFG_BOOL: return boolean_type_node;
    case SDFG_PTR: return ptr_type_node;
    case SDFG_F32: scalar = float_type_node; break;
    case SDFG_F64: scalar = double_type_node; break;
    default:
        scalar = build_nonstandard_integer_type(BITS_PER_UNIT * sdfg_size(type.scalar),
                                                !sdfg_is_signed(type.scalar));
    }
    return type.lanes > 1 ? build_vector_type(scalar, type.lanes) : scalar;
}

tree word_type()
{
    return type_of(sdfg_one(SDFG_I64));
}

void emitter::add(gimple *stmt)
{
    gimple_set_location(stmt, place);
    gimple_seq_add_stmt_without_update(&code, stmt);
}

tree emitter::compute(tree_code op, tree type, tree a, tree b, tree c)
{
    tree result = make_ssa_name(type);
    if (op == VIEW_CONVERT_EXPR || op == REALPART_EXPR || op == IMAGPART_EXPR)
        add(gimple_build_assign(result, build1(op, type, a)));
    else if (get_gimple_rhs_class(op) == GIMPLE_SINGLE_RHS)
        add(gimple_build_assign(result, a));
    else
        add(gimple_build_assign(result, op, a, b, c));
    return result;
}

tree emitter::call(gcall *stmt, tree type)
{
    tree result = VOID_TYPE_P(type) ? nullptr : make_ssa_name(type);
    gimple_call_set_lhs(stmt, result);
    gimple_call_set_nothrow(stmt, true);
    add(stmt);
    return result;
}

tree emitter::convert(tree type, tree from)
{
    if (useless_type_conversion_p(type, TREE_TYPE(from)))
        return from;
    tree_code op =
        VECTOR_TYPE_P(type) || VECTOR_TYPE_P(TREE_TYPE(from)) ? VIEW_CONVERT_EXPR : NOP_EXPR;
    tree folded = CONSTANT_CLASS_P(from) ? fold_unary(op, type, from) : nullptr;
    if (folded && CONSTANT_CLASS_P(folded))
        return TREE_OVERFLOW(folded) ? drop_tree_overflow(folded) : folded;
    return compute(op, type, from);
}

static tree any_memory(int64_t value)
{
    return build_int_cst(build_pointer_type_for_mode(char_type_node, ptr_mode, true), value);
}

tree emitter::memory(tree type, tree address, int64_t offset, int alignment)
{
    return build2(MEM_REF, build_aligned_type(type, alignment * BITS_PER_UNIT),
                  unshare_expr(address), any_memory(offset));
}

tree emitter::load_word(tree type, tree words, int64_t index)
{
    return compute(MEM_REF, type, memory(type, words, index * WORD_BYTES, WORD_BYTES));
}

void emitter::store_word(tree words, int64_t index, tree from)
{
    add(gimple_build_assign(memory(TREE_TYPE(from), words, index * WORD_BYTES, WORD_BYTES), from));
}

tree emitter::allocate_words(int count)
{
    tree array = create_tmp_var(build_array_type_nelts(word_type(), count), "sdfg_words");
    TREE_ADDRESSABLE(array) = 1;
    return build_fold_addr_expr(array);
}

tree emitter::local(tree type)
{
    tree var = create_tmp_reg(type);
    suppress_warning(var);
    return var;
}

void emitter::jump_unless(tree test, tree label)
{
    tree next = new_label();
    add(gimple_build_cond(NE_EXPR, test, boolean_false_node, next, label));
    put_label(next);
}

/* Integers always wrap, since inactive lanes and hoisted code may overflow. */
tree emitter::wrapping(tree_code op, tree a, tree b)
{
    tree type = TREE_TYPE(a), within = FLOAT_TYPE_P(type) ? type : unsigned_type_for(type);
    a = convert(within, a);
    return convert(type, compute(op, within, a, b ? convert(within, b) : nullptr));
}

tree emitter::checked(internal_fn op, tree a, tree b)
{
    tree type = TREE_TYPE(a);
    tree pair = call(gimple_build_call_internal(op, 2, a, b), build_complex_type(type));
    tree flag = compute(IMAGPART_EXPR, type, pair);
    overflow = overflow ? compute(BIT_IOR_EXPR, type, overflow, flag) : flag;
    return compute(REALPART_EXPR, type, pair);
}

tree emitter::take_overflow()
{
    tree flag = overflow;
    overflow = nullptr;
    return flag ? compute(NE_EXPR, boolean_type_node, flag, build_zero_cst(TREE_TYPE(flag))) : flag;
}

tree emitter::truth(tree mask)
{
    tree type = TREE_TYPE(mask);
    return compute(NE_EXPR, truth_type_for(type), mask, build_zero_cst(type));
}

tree emitter::compare(tree_code op, tree type, tree a, tree b)
{
    if (!VECTOR_TYPE_P(type))
        return compute(op, type, a, b);
    return compute(VEC_COND_EXPR, type, compute(op, truth_type_for(TREE_TYPE(a)), a, b),
                   build_all_ones_cst(type), build_zero_cst(type));
}

/* GCC's unordered vector comparisons raise "invalid", so lanes with a NaN compare zeros instead. */
tree emitter::compare_quietly(tree_code op, tree type, tree a, tree b)
{
    if (!VECTOR_TYPE_P(type))
        return compute(BIT_NOT_EXPR, type,
                       compute(op == LT_EXPR ? UNGE_EXPR : UNGT_EXPR, type, a, b));
    tree ordered = compare(ORDERED_EXPR, type, a, b), floats = TREE_TYPE(a);
    a = convert(floats, compute(BIT_AND_EXPR, type, convert(type, a), ordered));
    b = convert(floats, compute(BIT_AND_EXPR, type, convert(type, b), ordered));
    return compute(BIT_AND_EXPR, type, compare(op, type, a, b), ordered);
}

/* From optabs-tree.h, which needs a header that GCC does not install. */
extern bool supportable_convert_operation(tree_code, tree, tree, tree_code *);

/* Vectors convert in the steps that processors have instructions for. */
tree emitter::cast(sdfg_type to, sdfg_type from, tree a)
{
    bool to_float = sdfg_is_float(to.scalar), from_float = sdfg_is_float(from.scalar);
    int to_size = sdfg_size(to.scalar), from_size = sdfg_size(from.scalar);
    sdfg_scalar between = SDFG_VOID;
    tree_code direct;
    /* GCC would widen a vector by halves, or by lanes, even where one instruction does it. */
    if (to.lanes > 1 && to_float == from_float && to_size > from_size &&
        supportable_convert_operation(NOP_EXPR, type_of(to), type_of(from), &direct))
        return compute(direct, type_of(to), a);
    if ((to.scalar == SDFG_PTR || from.scalar == SDFG_PTR) && to_size != from_size)
        between = SDFG_I64;
    else if (to_float != from_float && (to_float ? from_size : to_size) < 4)
        between = SDFG_I32;
    else if (to.lanes > 1 && !to_float && !from_float && 2 * to_size < from_size)
        between = sdfg_integer(from_size / 2, false);
    else if (to.lanes > 1 && !to_float && !from_float && to_size > 2 * from_size)
        between = sdfg_integer(2 * from_size, sdfg_is_signed(from.scalar));
    if (between != SDFG_VOID) {
        sdfg_type step = sdfg_vector(between, to.lanes);
        return cast(to, step, cast(step, from, a));
    }
    if (to.lanes > 1 && (to_float != from_float || to_size != from_size))
        return call(gimple_build_call_internal(IFN_VEC_CONVERT, 1, a), type_of(to));
    if (to_float != from_float)
        return compute(to_float ? FLOAT_EXPR : FIX_TRUNC_EXPR, type_of(to), a);
    return to_float ? compute(NOP_EXPR, type_of(to), a) : convert(type_of(to), a);
}

tree emitter::piece(tree type, tree vector, int index)
{
    tree bits = TYPE_SIZE(type);
    return compute(
        BIT_FIELD_REF, type,
        build3(BIT_FIELD_REF, type, vector, bits, bitsize_int(index * tree_to_shwi(bits))));
}

tree emitter::pack(tree type, const std::vector<tree> &lanes)
{
    vec<constructor_elt, va_gc> *elements = nullptr;
    bool constant = true;
    for (tree lane : lanes) {
        CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, lane);
        constant &= CONSTANT_CLASS_P(lane);
    }
    return constant ? build_vector_from_ctor(type, elements)
                    : compute(CONSTRUCTOR, type, build_constructor(type, elements));
}

tree emitter::permute(const sdfg_node *node, tree a, tree b)
{
    int count = node->type.lanes;
    tree places = type_of(sdfg_vector(sdfg_integer(sdfg_size(node->type.scalar), false), count));
    std::vector<tree> lanes(count);
    for (int lane = 0; lane < count; lane++)
        lanes[lane] = build_int_cst(TREE_TYPE(places), sdfg_source_lane(node, lane));
    return compute(VEC_PERM_EXPR, type_of(node->type), a, b, pack(places, lanes));
}

tree emitter::any(tree mask)
{
    int words = int_size_in_bytes(TREE_TYPE(mask)) / WORD_BYTES;
    mask = convert(type_of(sdfg_vector(SDFG_I64, words)), mask);
    while ((words /= 2) > 0) {
        tree half = type_of(sdfg_vector(SDFG_I64, words));
        mask = compute(BIT_IOR_EXPR, half, piece(half, mask, 0), piece(half, mask, 1));
    }
    return compute(NE_EXPR, boolean_type_node, mask, build_zero_cst(word_type()));
}

static gcall *builtin_call(built_in_function function, const std::vector<tree> &in)
{
    auto_vec<tree> arguments;
    for (tree each : in)
        arguments.safe_push(each);
    return gimple_build_call_vec(builtin_decl_explicit(function), arguments);
}

/* One instruction if there is one, or else the library's function on each lane. */
tree emitter::lanewise(internal_fn op, built_in_function scalar, const std::vector<tree> &in)
{
    tree type = TREE_TYPE(in[0]);
    if (direct_internal_fn_supported_p(op, type, OPTIMIZE_FOR_SPEED))
        return call(in.size() == 1 ? gimple_build_call_internal(op, 1, in[0])
                                   : gimple_build_call_internal(op, 3, in[0], in[1], in[2]),
                    type);
    if (!VECTOR_TYPE_P(type))
        return call(builtin_call(scalar, in), type);
    std::vector<tree> lanes;
    for (unsigned lane = 0; lane < TYPE_VECTOR_SUBPARTS(type).to_constant(); lane++) {
        std::vector<tree> own;
        for (tree each : in)
            own.push_back(piece(TREE_TYPE(type), each, lane));
        lanes.push_back(lanewise(op, scalar, own));
    }
    return pack(type, lanes);
}

static bool is_single(tree type)
{
    return element_precision(type) == TYPE_PRECISION(float_type_node);
}

tree emitter::square_root(tree a)
{
    tree type = TREE_TYPE(a);
    built_in_function function = is_single(type) ? BUILT_IN_SQRTF : BUILT_IN_SQRT;
    if (!VECTOR_TYPE_P(type))
        return call(builtin_call(function, {a}), type);
    tree root = lanewise(IFN_SQRT, function, {a});
    if (g->keeps_errno) {
        tree done = new_label(), scalar = TREE_TYPE(type);
        int lanes = TYPE_VECTOR_SUBPARTS(type).to_constant();
        tree masks = type_of(sdfg_vector(is_single(type) ? SDFG_I32 : SDFG_I64, lanes));
        jump_unless(any(compare(UNORDERED_EXPR, masks, root, root)), done);
        jump_unless(any(compare_quietly(LT_EXPR, masks, a, build_zero_cst(type))), done);
        call(builtin_call(function, {build_minus_one_cst(scalar)}), scalar);
        put_label(done);
    }
    return root;
}

tree emitter::choose(const sdfg_node *node)
{
    tree result = local(type_of(node->type)), otherwise = new_label(), done = new_label();
    jump_unless(value(node->inputs[0]), otherwise);
    add(gimple_build_assign(result, value(node->inputs[1])));
    jump(done);
    put_label(otherwise);
    add(gimple_build_assign(result, value(node->inputs[2])));
    put_label(done);
    return result;
}

tree emitter::tasklet(const sdfg_node *node, const std::vector<tree> &in)
{
    tree type = type_of(node->type), a = in[0], b = in[in.size() > 1];
    bool floats = FLOAT_TYPE_P(TREE_TYPE(a));
    switch (node->op) {
    case SDFG_OP_ADD: return wrapping(PLUS_EXPR, a, b);
    case SDFG_OP_SUB: return wrapping(MINUS_EXPR, a, b);
    case SDFG_OP_MUL: return wrapping(MULT_EXPR, a, b);
    case SDFG_OP_NEG: return wrapping(NEGATE_EXPR, a, nullptr);
    case SDFG_OP_DIV: return compute(floats ? RDIV_EXPR : TRUNC_DIV_EXPR, type, a, b);
    case SDFG_OP_MOD: return compute(TRUNC_MOD_EXPR, type, a, b);
    case SDFG_OP_ABS:
        if (floats)
            return compute(ABS_EXPR, type, a);
        return TYPE_UNSIGNED(type) ? a
                                   : convert(type, compute(ABSU_EXPR, unsigned_type_for(type), a));
    case SDFG_OP_MIN: return compute(MIN_EXPR, type, a, b);
    case SDFG_OP_MAX: return compute(MAX_EXPR, type, a, b);
    case SDFG_OP_SQRT: return square_root(a);
    case SDFG_OP_FMA: return lanewise(IFN_FMA, is_single(type) ? BUILT_IN_FMAF : BUILT_IN_FMA, in);
    case SDFG_OP_AND: return compute(BIT_AND_EXPR, type, a, b);
    case SDFG_OP_OR: return compute(BIT_IOR_EXPR, type, a, b);
    case SDFG_OP_XOR: return compute(BIT_XOR_EXPR, type, a, b);
    case SDFG_OP_NOT: return compute(BIT_NOT_EXPR, type, a);
    case SDFG_OP_SHL: return wrapping(LSHIFT_EXPR, a, b);
    case SDFG_OP_SHR: return compute(RSHIFT_EXPR, type, a, b);
    case SDFG_OP_CHECKED_ADD: return checked(IFN_ADD_OVERFLOW, a, b);
    case SDFG_OP_CHECKED_MUL: return checked(IFN_MUL_OVERFLOW, a, b);
    case SDFG_OP_EQ: return compare(EQ_EXPR, type, a, b);
    case SDFG_OP_NE: return compare(NE_EXPR, type, a, b);
    case SDFG_OP_LT: return compare(LT_EXPR, type, a, b);
    case SDFG_OP_LE: return compare(LE_EXPR, type, a, b);
    case SDFG_OP_QUIET_LT: return compare_quietly(LT_EXPR, type, a, b);
    case SDFG_OP_QUIET_LE: return compare_quietly(LE_EXPR, type, a, b);
    case SDFG_OP_BLEND:
        return VECTOR_TYPE_P(type) ? compute(VEC_COND_EXPR, type, truth(a), b, in[2])
                                   : compute(COND_EXPR, type, a, b, in[2]);
    case SDFG_OP_CAST: return cast(node->type, node->inputs[0]->type, a);
    case SDFG_OP_BITCAST: return compute(VIEW_CONVERT_EXPR, type, a);
    case SDFG_OP_SPLAT: return pack(type, std::vector<tree>(node->type.lanes, a));
    case SDFG_OP_CONCAT:
    case SDFG_OP_PACK: return pack(type, in);
    case SDFG_OP_LANE: return piece(type, a, tree_to_shwi(b));
    case SDFG_OP_ANY: return any(a);
    case SDFG_OP_ZIP_LOW:
    case SDFG_OP_ZIP_HIGH:
    case SDFG_OP_REVERSE:
    case SDFG_OP_ALTERNATE: return permute(node, a, b);
    case SDFG_OP_CHOOSE:
    case SDFG_OP_COUNT: break;
    }
    gcc_unreachable();
}

tree emitter::access(const sdfg_memlet &memlet, tree stored)
{
    tree type = type_of(memlet.type), address = variable(memlet.base);
    int64_t fixed = memlet.predicate ? 0 : sdfg_constant_term(memlet.offset);
    const sdfg_sym *rest = sdfg_plus(g, memlet.offset, -fixed);
    if (!sdfg_equals(rest, 0))
        address =
            compute(POINTER_PLUS_EXPR, ptr_type_node, address, convert(sizetype, value(rest)));
    if (memlet.predicate) {
        tree alignment = any_memory(memlet.alignment * BITS_PER_UNIT);
        tree mask = truth(variable(memlet.predicate));
        return stored ? call(gimple_build_call_internal(IFN_MASK_STORE, 4, address, alignment, mask,
                                                        stored),
                             void_type_node)
                      : call(gimple_build_call_internal(IFN_MASK_LOAD, 3, address, alignment, mask),
                             type);
    }
    tree bytes = memory(type, address, fixed, memlet.alignment);
    if (!stored)
        return compute(MEM_REF, type, bytes);
    add(gimple_build_assign(bytes, stored));
    return nullptr;
}

tree emitter::in_words(const std::vector<tree> &values)
{
    tree words = allocate_words(MAX(values.size(), 1));
    for (size_t i = 0; i < values.size(); i++)
        store_word(words, i, values[i]);
    return words;
}

tree emitter::rows_apart(const std::vector<tree> &in)
{
    tree count = build_int_cst(word_type(), in.size() * WORD_BYTES / sizeof(sdfg_row_group));
    tree apart = call(gimple_build_call(rows_function(), 2, in_words(in), count), word_type());
    return compute(NE_EXPR, boolean_type_node, apart, build_zero_cst(word_type()));
}

static tree constant(const sdfg_node *node)
{
    tree scalar = type_of(sdfg_one(node->type.scalar));
    unsigned char bytes[sizeof node->bits];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = node->bits >> (BITS_PER_UNIT * i);
    tree lane = native_interpret_expr(scalar, bytes, sizeof bytes);
    return node->type.lanes > 1 ? build_vector_from_val(type_of(node->type), lane) : lane;
}

static built_in_function maths_function(const char *name)
{
    static std::map<std::string, built_in_function> known;
    for (int code = known.empty() ? END_BUILTINS : 0; code-- > BUILT_IN_NONE + 1;)
        known[maths_name(built_in_function(code))] = built_in_function(code);
    return known.at(name);
}

tree emitter::call_function(const sdfg_node *node, const std::vector<tree> &in)
{
    tree function = find_callee(node->attributes[SDFG_CALL_FUNCTION].text);
    tree result = node->type.scalar == SDFG_VOID ? void_type_node : TREE_TYPE(TREE_TYPE(function));
    auto_vec<tree> arguments;
    for (tree each : in)
        arguments.safe_push(each);
    tree given = call(gimple_build_call_vec(function, arguments), result);
    return given ? convert(type_of(node->type), given) : nullptr;
}

std::vector<tree> emitter::inputs_of(const sdfg_node *node)
{
    std::vector<tree> in(node->arity);
    for (int i = 0; i < node->arity; i++)
        in[i] = value(node->inputs[i]);
    return in;
}

tree emitter::value(const sdfg_node *node)
{
    if (sdfg_is_op(node, SDFG_OP_CHOOSE))
        return choose(node);
    std::vector<tree> in = inputs_of(node);
    switch (node->kind) {
    case SDFG_CONSTANT: return constant(node);
    case SDFG_SYMBOLIC: return value(sdfg_compute_as(g, node->type.scalar, node->sym, false));
    case SDFG_READ: return variable(node->var);
    case SDFG_LOAD: return access(node->memlet, nullptr);
    case SDFG_STORE: return access(node->memlet, in.at(0));
    case SDFG_TASKLET: return tasklet(node, in);
    case SDFG_LIBRARY:
        if (node->opcode == SDFG_LIB_ROWS_APART)
            return rows_apart(in);
        if (sdfg_form_of(node) == &sdfg_form_CALL)
            return call_function(node, in);
        /* Fortran has no such built-in. */
        if (node->opcode == SDFG_LIB_PREFETCH)
            return builtin_decl_explicit(BUILT_IN_PREFETCH)
                       ? call(builtin_call(BUILT_IN_PREFETCH, in), void_type_node)
                       : nullptr;
        return call(builtin_call(maths_function(node->attributes[SDFG_CMATH_FUNCTION].text), in),
                    type_of(node->type));
    }
    gcc_unreachable();
}
