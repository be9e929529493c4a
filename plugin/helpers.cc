/* The functions that nests call: the graphs of small ones, and the declarations of others. */
#include "plugin/lifter.h"

/* Each call gets a copy, so this bounds the growth of a region. */
static const int max_helper_statements = 400;

static std::map<unsigned, std::unique_ptr<region>> helpers; /* by DECL_UID */

static std::map<std::string, tree> callees; /* by the names in graphs */

/* The trees that those refer to, for the garbage collector. */
static tree kept;
static const ggc_root_tab roots[] = {
    {&kept, 1, sizeof kept, gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

void register_helper_roots(const char *plugin)
{
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr, (void *)roots);
}

/* What an input is to a caller: the position of a parameter, or a global address; or null. */
static tree for_callers(tree input)
{
    bool is_address = TREE_CODE(input) == ADDR_EXPR;
    tree object = is_address                     ? TREE_OPERAND(input, 0)
                  : TREE_CODE(input) == SSA_NAME ? SSA_NAME_VAR(input)
                                                 : nullptr;
    int position = 0;
    for (tree each = DECL_ARGUMENTS(cfun->decl); each; each = DECL_CHAIN(each), position++)
        if (each == object)
            return ssize_int(position);
    if (!is_address || TREE_CODE(object) == PARM_DECL)
        return nullptr;
    return TREE_CODE(object) == RESULT_DECL ? ssize_int(result_position) : input;
}

void remember_helper()
{
    cgraph_node *node = cgraph_node::get(cfun->decl);
    /* An interposable function may not be the one that runs; noipa makes a function count as one.
     */
    if (!node->callers || node->get_availability() < AVAIL_AVAILABLE ||
        n_basic_blocks_for_fn(cfun) > max_helper_statements)
        return;
    std::unique_ptr<region> helper(new region({}, DECL_SOURCE_LOCATION(cfun->decl)));
    /* GCC chooses the fusions in the helper's own code, which the original nest calls. */
    if (lift(*helper) || helper->statements > max_helper_statements || !helper->fusions.empty())
        return;
    for (boundary &input : helper->inputs) {
        if (!(input.value = for_callers(input.value)))
            return;
        kept = tree_cons(nullptr, input.value, kept);
    }
    helpers[DECL_UID(cfun->decl)] = std::move(helper);
}

const region *find_helper(tree function)
{
    auto found = helpers.find(DECL_UID(function));
    return found == helpers.end() ? nullptr : found->second.get();
}

const char *remember_callee(tree function)
{
    std::string name = name_of(function);
    if (name != IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)))
        name += "." + std::to_string(DECL_UID(function));
    auto known = callees.emplace(name, function);
    if (known.second)
        kept = tree_cons(nullptr, function, kept);
    return known.first->first.c_str();
}

tree find_callee(const char *name)
{
    return callees.at(name);
}
