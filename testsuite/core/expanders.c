/* The expander protocol, and validation, on a matrix product that is built by hand. */
#include "ir/validate.h"
#include "passes/library/gemm.h"
#include "testsuite/lib/unit.h"

static sdfg_stmt *make_product(sdfg *g)
{
    sdfg_type real = sdfg_one(SDFG_F64);
    const sdfg_sym *zero = sdfg_int(g, 0),
                   *n = sdfg_symbol(g, sdfg_new_var(g, "n", sdfg_one(SDFG_I32), SDFG_INPUT));
    sdfg_attribute parts[SDFG_GEMM_ATTRIBUTES];
    const sdfg_node *values[3];
    for (int i = 0; i < 3; i++) {
        parts[SDFG_GEMM_ROWS + i].sym = n;
        parts[SDFG_GEMM_ROW + i].var = sdfg_new_counter(g, "i", zero, n);
        values[i] =
            sdfg_read(g, parts[SDFG_GEMM_SUM + i].var = sdfg_new_var(g, "x", real, SDFG_LOCAL));
    }
    parts[SDFG_GEMM_HIGH].sym = sdfg_plus(g, n, -1);
    parts[SDFG_GEMM_LOW].sym = sdfg_times(g, parts[SDFG_GEMM_HIGH].sym, -1);
    static const int indices[3][2] = {{0, 2}, {2, 1}, {0, 1}};
    sdfg_memlet place;
    for (int i = 0; i < 3; i++) {
        const sdfg_sym *row = sdfg_symbol(g, parts[SDFG_GEMM_ROW + indices[i][0]].var);
        const sdfg_sym *column = sdfg_symbol(g, parts[SDFG_GEMM_ROW + indices[i][1]].var);
        place = (sdfg_memlet){
            sdfg_new_var(g, (char[]){(char)('a' + i), 0}, sdfg_one(SDFG_PTR), SDFG_INPUT),
            sdfg_times(g, sdfg_add(g, sdfg_mul(g, row, n), column), 8), real, .alignment = 8};
        parts[SDFG_GEMM_LEFT + i].node = sdfg_load(g, place);
    }
    parts[SDFG_GEMM_UPDATE].node =
        sdfg_binary(g, SDFG_OP_ADD, values[0], sdfg_binary(g, SDFG_OP_MUL, values[1], values[2]));
    parts[SDFG_GEMM_RESULT].node = sdfg_store(g, place, values[0]);
    g->here.line = 42;
    sdfg_stmt *block =
        sdfg_block(g, sdfg_library(g, SDFG_LIB_GEMM, sdfg_one(SDFG_VOID), 0, NULL, parts));
    g->here.line = 0;
    sdfg_annotate(g, block, "origin", "test");
    return sdfg_append(g->body, block);
}

static const char *write_to_left(sdfg_expansion *e)
{
    const sdfg_node *left = e->node->attributes[SDFG_GEMM_LEFT].node;
    sdfg_append(e->replacement, sdfg_block(e->g, sdfg_store(e->g, left->memlet, left)));
    e->scratch_bytes = 1;
    return NULL;
}

static void test_expansion(void)
{
    const sdfg_expander rogue = {"rogue", SDFG_LIB_GEMM, SDFG_GEMM_USES, write_to_left};
    const sdfg_expander *unwilling[] = {&rogue, &sdfg_packed_gemm, NULL};
    sdfg *g = sdfg_create("f", "f.c");
    sdfg_stmt *block = make_product(g);
    int64_t scratch = 0;
    const char *reasons = sdfg_expand(g, block, unwilling, NULL, &scratch);
    report(says(reasons, "rogue: it writes 'a' without declaring"), "declared uses are enforced");
    report(says(reasons, "packed: it needs a processor"), "every refusal has its reason");
    report(g->body->first == block && !block->next && !scratch, "a refusal changes nothing");

    reasons = sdfg_expand(g, block, unwilling, &sdfg_targets[SDFG_ISA_AVX512], &scratch);
    report(!reasons && !sdfg_has_gemm(g->body) && scratch > 1, "the next expander gets its turn");
    report(!sdfg_validate(g), "the expansion is valid");
    int unmarked = 0;
    SDFG_EACH_NESTED (stmt, g->body)
        unmarked += stmt != g->body &&
                    (stmt->source.line != 42 || !says(sdfg_annotation(stmt, "origin"), "test"));
    report(!unmarked, "the expansion keeps source and metadata");
    sdfg_destroy(g);
}

static void expect_fault(sdfg *g, sdfg_stmt *stmt, const char *fault)
{
    sdfg_append(g->body, stmt);
    report(says(sdfg_validate(g), fault), sdfg_format(g->arena, "validation finds: %s", fault));
    sdfg_detach(stmt);
}

static void test_validation(void)
{
    sdfg *g = sdfg_create("f", "f.c");
    const sdfg_attribute *parts = make_product(g)->value->attributes;
    sdfg_var *real = parts[SDFG_GEMM_A].var, *base = parts[SDFG_GEMM_LEFT].node->memlet.base;
    const sdfg_node *one = sdfg_number(g, sdfg_one(SDFG_I32), 1);
    report(!sdfg_validate(g), "a library node is valid");
    expect_fault(g, sdfg_assign(g, real, one), "of one type");
    expect_fault(g, sdfg_assign(g, real, sdfg_binary(g, SDFG_OP_ADD, sdfg_read(g, real), one)),
                 "wrong type or inputs");
    expect_fault(g, sdfg_assign(g, real, parts[SDFG_GEMM_LEFT].node), "counter outside its loop");
    expect_fault(g, sdfg_assign(g, base, sdfg_read(g, base)), "only the entry assigns inputs");
    expect_fault(g, sdfg_new_stmt(g, SDFG_BREAK), "a break needs a While");
    expect_fault(g, sdfg_new_stmt(g, SDFG_EDGE), "name a state");
    expect_fault(g, sdfg_if(g, one), "a branch needs a bool");
    sdfg_destroy(g);
}

int main(void)
{
    test_expansion();
    test_validation();
    return 0;
}
