/* The expanders that give plain loops. */
#include "passes/expanders/expanders.h"
#include "passes/library/calls.h"
#include "passes/library/gemm.h"

static const char *expand_children(sdfg_expansion *x)
{
    SDFG_EACH_CHILD (child, x->stmt)
        sdfg_append(x->replacement, sdfg_copy(x->g, child));
    x->output = x->stmt->var ? sdfg_read(x->g, x->stmt->var) : NULL;
    return x->stmt->first ? NULL : "it was not raised from loops";
}

static const char *expand_fold(sdfg_expansion *x)
{
    sdfg_fold fold = sdfg_fold_of(x->node);
    x->output = sdfg_append_fold(x->g, x->replacement, &fold);
    return NULL;
}

static const char *expand_gemm(sdfg_expansion *x)
{
    sdfg_append(x->replacement, sdfg_gemm_loops(x->g, x->node));
    return NULL;
}

#define SOURCE(opcode)                                                                             \
    {                                                                                              \
        "source", opcode, true, .children = SDFG_USE_READ_WRITE, .expand = expand_children         \
    }

static const sdfg_expander source_fold = SOURCE(SDFG_LIB_SUM);
static const sdfg_expander source_map = SOURCE(SDFG_LIB_ELEMENTWISE);
static const sdfg_expander source_bytes = SOURCE(SDFG_LIB_MEMCPY);
static const sdfg_expander stages = SOURCE(SDFG_LIB_SOFTMAX);

static const sdfg_expander plain_fold = {"plain", SDFG_LIB_SUM, true, .attributes = SDFG_FOLD_USES,
                                         .expand = expand_fold};
static const sdfg_expander plain_map = {"plain", SDFG_LIB_ELEMENTWISE, true,
                                        .attributes = SDFG_FOLD_USES, .expand = expand_fold};
static const sdfg_expander plain_gemm = {"plain", SDFG_LIB_GEMM, .attributes = SDFG_GEMM_USES,
                                         .expand = expand_gemm};

#define PLAIN                                                                                      \
    &plain_map, &plain_fold, &plain_gemm, &stages, &sdfg_memcpy_loop, &sdfg_memmove_loop,          \
        &sdfg_memset_loop, &sdfg_calloc_in_scratch

const sdfg_expander *const sdfg_plain_expanders[] = {PLAIN, NULL};
const sdfg_expander *const sdfg_loop_expanders[] = {&source_map, &source_fold, &source_bytes, PLAIN,
                                                    NULL};
