#include "plugin/loader.h"

#include "plugin/emitter.h"
#include "runtime/loader-text.h"

#include <dlfcn.h>

static tree enter, rows;
static const ggc_root_tab roots[] = {
    {&enter, 1, sizeof enter, gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
    {&rows, 1, sizeof rows, gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB};

static tree declare(const char *name, tree second_parameter)
{
    tree function = build_fn_decl(
        name, build_function_type_list(word_type(), ptr_type_node, second_parameter, NULL_TREE));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    DECL_VISIBILITY(function) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
    return function;
}

tree loader_function()
{
    return enter ? enter : enter = declare(SDFG_ENTER_NAME, ptr_type_node);
}

tree rows_function()
{
    return rows ? rows : rows = declare(SDFG_ROWS_NAME, word_type());
}

const char *runtime_path()
{
    static std::string path;
    Dl_info plugin;
    if (path.empty() && dladdr((void *)runtime_path, &plugin)) {
        char *file = lrealpath(plugin.dli_fname);
        path = std::string(file, lbasename(file) - file) + SDFG_RUNTIME_NAME;
        free(file);
    }
    return path.c_str();
}

static void append_loader(void *, void *)
{
    if (!enter || !asm_out_file)
        return;
    bool intel = ix86_asm_dialect == ASM_INTEL;
    fprintf(asm_out_file, "%s%s%s", intel ? "\t.att_syntax\n" : "", sdfg_loader_text,
            intel ? "\t.intel_syntax noprefix\n" : "");
}

void register_loader(const char *plugin)
{
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr, (void *)roots);
    register_callback(plugin, PLUGIN_FINISH_UNIT, append_loader, nullptr);
}
