/* The user's words for GIMPLE's values. */
#include "plugin/lifter.h"

/* GCC numbers its copies of a name, as in f.part.0, and has names of its own in the same form. */
static const char *spelled(tree identifier)
{
    std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
    name = name.substr(0, name.find('.'));
    if (name.empty() || name == "iftmp" || name == "ISRA" || name == "retval" ||
        name == "prephitmp")
        return nullptr;
    /* A member that has become a variable is a$x. */
    std::replace(name.begin(), name.end(), '$', '.');
    return IDENTIFIER_POINTER(get_identifier(name.c_str()));
}

static const char *search(tree t, int depth)
{
    if (REFERENCE_CLASS_P(t) || TREE_CODE(t) == ADDR_EXPR)
        return search(
            TREE_OPERAND(t, TREE_CODE(t) == COMPONENT_REF && DECL_NAME(TREE_OPERAND(t, 1))), depth);
    if (TREE_CODE(t) != SSA_NAME)
        return DECL_P(t) ? spelled(DECL_NAME(t)) : nullptr;
    const char *name = spelled(SSA_NAME_IDENTIFIER(t));
    gimple *definition = SSA_NAME_DEF_STMT(t);
    gphi *choice = dyn_cast<gphi *>(definition);
    unsigned count = choice                         ? gimple_phi_num_args(choice)
                     : is_gimple_assign(definition) ? gimple_num_ops(definition) - 1
                                                    : 0;
    for (unsigned i = 0; !name && depth > 0 && i < MIN(count, 2); i++)
        name = search(choice ? gimple_phi_arg_def(choice, i) : gimple_op(definition, i + 1),
                      depth - 1);
    if (!name && is_gimple_call(definition) && gimple_call_fndecl(definition))
        name = search(gimple_call_fndecl(definition), 0);
    return name;
}

const char *name_of(tree t)
{
    const int max_steps = 6;
    const char *name = search(t, max_steps);
    return name ? name : "(unnamed)";
}
