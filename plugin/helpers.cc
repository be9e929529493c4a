/* The graphs of small functions, kept for the nests that call them. */
#include "plugin/region.h"

/* Each call gets a copy, so this bounds the growth of a region. */
static const int max_helper_statements = 400;

static std::map<unsigned, std::unique_ptr<region>> helpers; /* by DECL_UID */

/* The trees that `helpers` refers to, for the garbage collector. */
static tree kept;
static const ggc_root_tab roots[] = {
    {&kept, 1, sizeof kept, gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

void register_helper_roots(const char *plugin)
{
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr, (void *)roots);
}

/* The position of the parameter whose first value `name` is, or null. */
static tree position_of(tree name)
{
    int position = 0;
    for (tree each = DECL_ARGUMENTS(cfun->decl); each; each = DECL_CHAIN(each), position++)
        if (each == SSA_NAME_VAR(name))
            return size_int(position);
    return nullptr;
}

void remember_helper()
{
    cgraph_node *node = cgraph_node::get(cfun->decl);
    /* An interposable function may not be the one that runs; noipa makes a function count as one.
     */
    if (!node->callers || node->get_availability() < AVAIL_AVAILABLE ||
        n_basic_blocks_for_fn(cfun) > max_helper_statements)
        return;
    std::unique_ptr<region> helper(new region(nullptr, DECL_SOURCE_LOCATION(cfun->decl)));
    /* GCC chooses the fusions in the helper's own code, which the original nest calls. */
    if (lift(*helper) || helper->statements > max_helper_statements || !helper->fusions.empty())
        return;
    for (boundary &input : helper->inputs) {
        if (TREE_CODE(input.value) == SSA_NAME && !(input.value = position_of(input.value)))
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
