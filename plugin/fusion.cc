/* Fused multiply-adds, chosen once for every version of a region and for its original. */
#include "plugin/region.h"

static bool is_sum(const gimple *stmt)
{
    return is_gimple_assign(stmt) && (gimple_assign_rhs_code(stmt) == PLUS_EXPR ||
                                      gimple_assign_rhs_code(stmt) == MINUS_EXPR);
}

/* Every sum with a product of its own loop is fused, which leaves GCC none to choose. */
static gassign *product_for(tree operand, const gassign *sum)
{
    if (TREE_CODE(operand) != SSA_NAME)
        return nullptr;
    gassign *product = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(operand));
    return product && gimple_assign_rhs_code(product) == MULT_EXPR &&
                   gimple_bb(product)->loop_father == gimple_bb(sum)->loop_father
               ? product
               : nullptr;
}

bool may_fuse(tree type)
{
    return flag_fp_contract_mode == FP_CONTRACT_FAST && !flag_unsafe_math_optimizations &&
           SCALAR_FLOAT_TYPE_P(type) &&
           direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_BOTH);
}

bool choose_fusion(gassign *sum, fusion *chosen)
{
    if (!is_sum(sum) || !may_fuse(TREE_TYPE(gimple_assign_lhs(sum))))
        return false;
    for (int operand = 0; operand < 2; operand++)
        if (gassign *product = product_for(gimple_op(sum, 1 + operand), sum)) {
            *chosen = {sum, product, operand};
            return true;
        }
    return false;
}

void apply_fusion(const fusion &chosen)
{
    internal_fn kind = gimple_assign_rhs_code(chosen.sum) == PLUS_EXPR ? IFN_FMA
                       : chosen.operand                                ? IFN_FNMA
                                                                       : IFN_FMS;
    gcall *fused = gimple_build_call_internal(kind, 3, gimple_assign_rhs1(chosen.product),
                                              gimple_assign_rhs2(chosen.product),
                                              gimple_op(chosen.sum, 2 - chosen.operand));
    gimple_call_set_lhs(fused, gimple_assign_lhs(chosen.sum));
    gimple_call_set_nothrow(fused, true);
    gimple_stmt_iterator at = gsi_for_stmt(chosen.sum);
    gsi_replace(&at, fused, false);
}
