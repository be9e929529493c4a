/* Lifting calls: to the maths library, to memset and its kin, and to helpers. */
#include "plugin/lifter.h"

const char *maths_name(built_in_function code)
{
    const char prefix[] = "__builtin_";
    tree function = builtin_decl_explicit(code);
    const char *name = function ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

static bool is_defined(tree function)
{
    cgraph_node *node = cgraph_node::get(function);
    return !DECL_EXTERNAL(function) || (node && (node->definition || node->in_other_partition));
}

/* Whether a built-in takes and gives only numbers, and changes nothing but errno. */
static bool is_maths(gcall *call)
{
    tree function = gimple_call_fndecl(call), result = TREE_TYPE(TREE_TYPE(function));
    cgraph_node *node = cgraph_node::get(function);
    bool floats = false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree type = TREE_TYPE(gimple_call_arg(call, i));
        floats |= SCALAR_FLOAT_TYPE_P(type);
        if (POINTER_TYPE_P(type))
            return false;
    }
    switch (DECL_FUNCTION_CODE(function)) {
        CASE_FLT_FN(BUILT_IN_GAMMA) : CASE_FLT_FN(BUILT_IN_LGAMMA) : return false;
    default:
        return floats && !(node && node->definition) && !stdarg_p(TREE_TYPE(function)) &&
               prototype_p(TREE_TYPE(function)) &&
               (SCALAR_FLOAT_TYPE_P(result) || INTEGRAL_TYPE_P(result));
    }
}

const sdfg_node *lifter::maths_call(gcall *call)
{
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
    std::vector<const sdfg_node *> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        arguments.push_back(value(gimple_call_arg(call, i)));
    if (code == BUILT_IN_SQRT || code == BUILT_IN_SQRTF)
        return sdfg_unary(g, SDFG_OP_SQRT, arguments[0]);
    sdfg_attribute name;
    name.text = sdfg_format(g->arena, "%s", maths_name(code));
    return sdfg_library(g, SDFG_LIB_CMATH, sdfg_one(scalar_of(gimple_call_return_type(call))),
                        arguments.size(), arguments.data(), &name);
}

/* What a pointer points into, as far as its declaration tells. */
static tree pointee(tree pointer)
{
    return TREE_TYPE(TREE_TYPE(pointer));
}

/* Returns whether it is a built-in that fills, copies or reserves memory. */
bool lifter::memory_call(gcall *call)
{
    tree target = gimple_call_lhs(call);
    tree *in = gimple_call_num_args(call) ? gimple_call_arg_ptr(call, 0) : nullptr;
    const sdfg_node *result = nullptr;
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
    switch (code) {
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMSET:
        result = sdfg_hold(g, out, name_of(in[0]), value(in[0]));
        transfer(result, value(in[1]), in[2], pointee(in[0]), code == BUILT_IN_MEMMOVE);
        break;
    case BUILT_IN_MALLOC:
    case BUILT_IN_CALLOC: {
        if (!target || is_defined(gimple_call_fndecl(call)))
            return false;
        int count = gimple_call_num_args(call);
        tree last = in[count - 1];
        sdfg_attribute element =
            element_of(pointee(target), tree_ctz(in[0]) > tree_ctz(last) ? in[0] : last);
        const sdfg_node *sizes[] = {convert(SDFG_I64, value(in[0])),
                                    convert(SDFG_I64, value(last))};
        result = sdfg_library(g, count > 1 ? SDFG_LIB_CALLOC : SDFG_LIB_MALLOC, sdfg_one(SDFG_PTR),
                              count, sizes, &element);
        break;
    }
    case BUILT_IN_FREE: emit(SDFG_LIB_FREE, {value(in[0])}); break;
    /* The three around an array of variable length. */
    case BUILT_IN_STACK_SAVE:
        if (target && is_used_outside(target))
            refuse("an array of variable length outlives it");
        saved_stack = true;
        result = value(null_pointer_node);
        break;
    case BUILT_IN_ALLOCA_WITH_ALIGN:
        if ((r.nest && !saved_stack) || tree_to_uhwi(in[1]) > 64 * BITS_PER_UNIT || !target)
            return false;
        result = new_object(name_of(target), in[0]);
        break;
    case BUILT_IN_STACK_RESTORE:
        return TREE_CODE(in[0]) == SSA_NAME && is_inside(gimple_bb(SSA_NAME_DEF_STMT(in[0])));
    case BUILT_IN_PREFETCH: break;
    default: return false;
    }
    if (target && result)
        assign(target, result);
    return true;
}

/* Null if it does not suit the parameter. A structure is passed as the address of a copy. */
const sdfg_node *lifter::argument(gcall *call, int position, const sdfg_var *parameter)
{
    if (position == result_position)
        return new_object("result", size_int(parameter->extent));
    if (position >= (int)gimple_call_num_args(call))
        return nullptr;
    tree given = gimple_call_arg(call, position);
    if (parameter->extent) {
        if (!AGGREGATE_TYPE_P(TREE_TYPE(given)) ||
            int_size_in_bytes(TREE_TYPE(given)) != parameter->extent)
            return nullptr;
        const sdfg_node *copy = new_object(parameter->name, size_int(parameter->extent));
        copy_object(copy, given);
        return copy;
    }
    const sdfg_node *from = value(given);
    /* Callers promote small integers. */
    if (from->type.scalar == SDFG_I32 && sdfg_size(parameter->type.scalar) < 4)
        from = convert(parameter->type.scalar, from);
    return sdfg_same_type(from->type, parameter->type) ? from : nullptr;
}

/* Copies in a helper's graph, on new containers. */
void lifter::helper_call(gcall *call, const region &helper)
{
    sdfg_rewriter import = {};
    import.g = g;
    std::vector<sdfg_var *> own;
    SDFG_EACH (var, helper.g->vars) {
        own.push_back(sdfg_twin_var(g, *var));
        own.back()->role = (*var)->role == SDFG_INPUT ? SDFG_LOCAL : (*var)->role;
        sdfg_bind_var(&import, *var, own.back());
    }
    const sdfg_node *returned = nullptr;
    for (const boundary &input : helper.inputs) {
        bool is_passed = TREE_CODE(input.value) == INTEGER_CST;
        const sdfg_node *from =
            is_passed ? argument(call, tree_to_shwi(input.value), input.var) : value(input.value);
        if (!from) {
            refuse(sdfg_format(g->arena, "it calls '%s' with the wrong arguments",
                               helper.g->function));
            return;
        }
        returned = is_passed && tree_to_shwi(input.value) == result_position ? from : returned;
        assign(own[input.var->id], from);
    }
    statements += helper.statements;
    may_access_errno |= helper.may_access_errno;
    sdfg_append_children(out, sdfg_rewrite(&import, sdfg_copy(g, helper.g->body)));

    tree target = gimple_call_lhs(call);
    if (target && returned && int_size_in_bytes(TREE_TYPE(target)) == returned->var->extent) {
        begin_object(call);
        transfer(address_of(target), returned, size_int(returned->var->extent), TREE_TYPE(target));
    } else if (target && helper.result) {
        assign(target, sdfg_read(g, own[helper.result->id]));
    } else if (target) {
        refuse(
            sdfg_format(g->arena, "it uses a result that '%s' does not give", helper.g->function));
    }
}

/* Returns whether the call takes and gives only values that the graph has. */
bool lifter::other_call(gcall *call)
{
    tree function = gimple_call_fndecl(call), target = gimple_call_lhs(call);
    std::vector<const sdfg_node *> arguments;
    if (!types_compatible_p(gimple_call_fntype(call), TREE_TYPE(function)) ||
        gimple_call_chain(call) || fndecl_built_in_p(function) ||
        (target &&
         (TREE_CODE(target) != SSA_NAME || scalar_in_memory(TREE_TYPE(target)) == SDFG_VOID)))
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        if (scalar_in_memory(TREE_TYPE(gimple_call_arg(call, i))) == SDFG_VOID)
            return false;
        arguments.push_back(value(gimple_call_arg(call, i)));
    }
    sdfg_attribute parts[SDFG_CALL_ATTRIBUTES];
    bool constant =
        (gimple_call_flags(call) & (ECF_CONST | ECF_LOOPING_CONST_OR_PURE)) == ECF_CONST;
    parts[SDFG_CALL_FUNCTION].text = sdfg_format(g->arena, "%s", remember_callee(function));
    parts[SDFG_CALL_CONSTANT].sym = sdfg_int(g, constant && !is_defined(function));
    parts[SDFG_CALL_EXTERNAL].sym = sdfg_int(g, !is_defined(function));
    sdfg_opcode opcode = stmt_could_throw_p(cfun, call) ? SDFG_LIB_INVOKE : SDFG_LIB_CALL;
    if (target)
        assign(container(target), sdfg_library(g, opcode, container(target)->type, arguments.size(),
                                               arguments.data(), parts));
    else
        emit(opcode, arguments, parts);
    return true;
}

void lifter::lift_dead_end(basic_block bb)
{
    gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(bb)),
           *last = gsi_stmt(gsi_last_nondebug_bb(bb));
    tree function = last && is_gimple_call(last) ? gimple_call_fndecl(last) : nullptr;
    const char *name = function ? name_of(function) : "";
    bool asserts = strstr(name, "assert");
    sdfg_opcode opcode = first && gimple_call_builtin_p(first, BUILT_IN_UNREACHABLE)
                             ? SDFG_LIB_UNREACHABLE
                         : asserts ? SDFG_LIB_ASSERT
                                   : SDFG_LIB_TRAP;
    const char *reason = asserts || !function ? "no assertion fails"
                                              : sdfg_format(g->arena, "'%s' is not called", name);
    sdfg_append(out, sdfg_trap(g, reason))->value =
        sdfg_library(g, opcode, sdfg_one(SDFG_VOID), 0, nullptr, nullptr);
}

void lifter::lift_call(gcall *call)
{
    tree function = gimple_call_fndecl(call), target = gimple_call_lhs(call);
    const region *helper = function ? find_helper(function) : nullptr;
    bool built_in = gimple_call_builtin_p(call, BUILT_IN_NORMAL);
    if (built_in && memory_call(call))
        return;
    if (built_in && is_maths(call) && target)
        assign(target, maths_call(call));
    else if (built_in && is_maths(call))
        sdfg_hold(g, out, "unused", maths_call(call));
    else if (helper && !stmt_could_throw_p(cfun, call) && helper->g->relaxed == g->relaxed &&
             helper->g->keeps_errno == g->keeps_errno)
        helper_call(call, *helper);
    else if (function && !other_call(call))
        refuse(sdfg_format(g->arena, "it calls '%s'", name_of(function)));
    else if (function)
        return;
    else if (gimple_call_internal_p(call))
        refuse(sdfg_format(g->arena, "it has the operation '%s'",
                           internal_fn_name(gimple_call_internal_fn(call))));
    else
        refuse(sdfg_format(g->arena, "it calls through '%s'", name_of(gimple_call_fn(call))));
}

void lifter::lift_return(greturn *stmt)
{
    tree returned = gimple_return_retval(stmt), result = DECL_RESULT(cfun->decl);
    if (!returned || (returned == result && AGGREGATE_TYPE_P(TREE_TYPE(result))))
        return;
    if (AGGREGATE_TYPE_P(TREE_TYPE(result))) {
        copy_object(address_of(result), returned);
        return;
    }
    const sdfg_node *from = value(returned);
    r.result = r.result ? r.result : sdfg_new_var(g, "result", from->type, SDFG_MERGE);
    assign(r.result, from);
}
