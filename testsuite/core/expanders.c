/* The expander protocol, and validation, on a matrix product that is built by hand. */
#include "passes/expanders/expanders.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "testsuite/lib/unit.h"

#include <stdlib.h>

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
    const sdfg_expander rogue = {"rogue", SDFG_LIB_GEMM, .attributes = SDFG_GEMM_USES,
                                 .expand = write_to_left};
    const sdfg_expander *unwilling[] = {&rogue, &sdfg_packed_gemm, NULL};
    sdfg *g = sdfg_create("f", "f.c");
    sdfg_stmt *block = make_product(g);
    sdfg_stage stage = {g, .ranked = unwilling};
    const char *reasons = sdfg_expand(&stage, block, block->value);
    report(says(reasons, "rogue: it writes 'a' without declaring"), "declared uses are enforced");
    report(says(reasons, "packed: it needs a processor"), "every refusal has its reason");
    report(g->body->first == block && !block->next && !stage.scratch_bytes,
           "a refusal changes nothing");

    stage.target = &sdfg_targets[SDFG_ISA_AVX512];
    reasons = sdfg_expand(&stage, block, block->value);
    report(!reasons && !sdfg_find_opaque(g->body) && stage.scratch_bytes > 1,
           "the next expander gets its turn");
    report(!sdfg_validate(g), "the expansion is valid");
    int unmarked = 0;
    SDFG_EACH_NESTED (stmt, g->body)
        unmarked += stmt != g->body &&
                    (stmt->source.line != 42 || !says(sdfg_annotation(stmt, "origin"), "test"));
    report(!unmarked, "the expansion keeps source and metadata");
    sdfg_destroy(g);
}

static const char *load_second(sdfg_expansion *e)
{
    sdfg_memlet place = {e->inputs[1]->var, sdfg_int(e->g, 0), e->node->type, .alignment = 8};
    e->output = sdfg_load(e->g, place);
    return e->inputs[0] ? "it was given what it skips" : NULL;
}

static const char *give_one_if_small(sdfg_expansion *e)
{
    e->output = sdfg_number(e->g, e->node->type, 1);
    e->preferred = sdfg_lt(e->g, sdfg_symbol(e->g, e->inputs[0]->var), sdfg_int(e->g, 4));
    return NULL;
}

static const char *as_text(sdfg *g)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    sdfg_print_stmt(out, g->body, 0);
    fclose(out);
    const char *copy = sdfg_format(g->arena, "%s", text);
    free(text);
    return copy;
}

/* p[0] = p[0] + node(n, p + 8) */
static void test_inputs(void)
{
    static const sdfg_library_info info = {"test", "second", "s:ip", &sdfg_form_PLAIN};
    sdfg_opcode opcode = (sdfg_opcode)sdfg_register_library(&info);
    report(sdfg_register_library(&info) < 0, "a name is registered once");
    const sdfg_expander shy = {"shy", opcode, .inputs = {SDFG_USE_SKIP, SDFG_USE_SCALAR},
                               .expand = load_second};
    const sdfg_expander small = {"small", opcode, .inputs = {SDFG_USE_SCALAR},
                                 .expand = give_one_if_small};
    const sdfg_expander reader = {"reader", opcode, .inputs = {SDFG_USE_SKIP, SDFG_USE_READ},
                                  .expand = load_second};
    sdfg *g = sdfg_create("f", "f.c");
    sdfg_var *n = sdfg_new_var(g, "n", sdfg_one(SDFG_I64), SDFG_INPUT),
             *p = sdfg_new_var(g, "p", sdfg_one(SDFG_PTR), SDFG_INPUT);
    sdfg_memlet place = {p, sdfg_int(g, 0), sdfg_one(SDFG_F64), .alignment = 8};
    const sdfg_node *inputs[] = {sdfg_read(g, n),
                                 sdfg_symbolic(g, SDFG_PTR, sdfg_plus(g, sdfg_symbol(g, p), 8))};
    const sdfg_node *node = sdfg_library(g, opcode, place.type, 2, inputs, NULL);
    sdfg_stmt *block = sdfg_append(
        g->body, sdfg_block(g, sdfg_store(g, place,
                                          sdfg_binary(g, SDFG_OP_ADD, sdfg_load(g, place), node))));
    sdfg_stage stage = {g, .ranked = (const sdfg_expander *[]){&shy, &small, NULL}};
    report(says(sdfg_expand(&stage, block, node), "shy: it reads 't' without declaring"),
           "a scalar input is not read through");
    report(g->body->first == block && !block->next, "an expansion for some sizes is not enough");
    stage.ranked = (const sdfg_expander *[]){&small, &reader, NULL};
    report(!sdfg_expand(&stage, block, node) && !sdfg_validate(g), "two expanders share a node");
    const sdfg_stmt *choice = g->body->first, *lead_in = choice->last->first;
    report(says(as_text(g), "if {ge0(-n.0 + 3)}") && !sdfg_has_node(choice, SDFG_LIBRARY),
           "the first runs when it is preferred");
    report(lead_in->value->kind == SDFG_LOAD && lead_in->next->value->sym == inputs[1]->sym &&
               lead_in->next->next->value->kind == SDFG_STORE,
           "the lead-in keeps its order, and the lead-out comes last");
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
    test_inputs();
    test_validation();
    return 0;
}
