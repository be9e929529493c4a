/* Adds a node of one's own to sdfg: a polynomial, with its coefficients in an attribute.
 *
 *     cc polynomial.c $(pkg-config --cflags --libs sdfg) -o polynomial
 *     ./polynomial built.json compiled.json
 */
#include <sdfg.h>

#include <err.h>
#include <stdlib.h>

enum { MAX_TERMS = 8 };

typedef struct {
    int count;
    int coefficients[MAX_TERMS]; /* the highest power first */
} polynomial;

static const char *save(sdfg_arena *arena, int attribute, const void *data)
{
    (void)attribute;
    const polynomial *p = data;
    const char *text = "";
    for (int i = 0; i < p->count; i++)
        text = sdfg_format(arena, "%s%s%d", text, i ? " " : "", p->coefficients[i]);
    return text;
}

static const void *load(sdfg_arena *arena, int attribute, const char *text)
{
    (void)attribute;
    polynomial *p = SDFG_NEW(arena, polynomial, 1);
    for (char *end; *text; text = end) {
        long coefficient = strtol(text, &end, 10);
        if (end == text || p->count == MAX_TERMS)
            return NULL;
        p->coefficients[p->count++] = (int)coefficient;
    }
    return p->count ? p : NULL;
}

static bool fits(const sdfg_node *node)
{
    return sdfg_same_type(node->type, node->inputs[0]->type);
}

static const sdfg_form form = {.attribute_count = 1,
                               .attributes = {{"coefficients", SDFG_ATTRIBUTE_DATA}},
                               .save = save,
                               .load = load,
                               .fits = fits};
static const sdfg_library_info info = {"example", "polynomial", "s:s", &form};

static const char *horner(sdfg_expansion *x)
{
    sdfg *g = x->g;
    const polynomial *p = x->node->attributes[0].data;
    x->output = sdfg_number(g, x->node->type, p->coefficients[0]);
    for (int i = 1; i < p->count; i++)
        x->output =
            sdfg_binary(g, SDFG_OP_ADD, sdfg_binary(g, SDFG_OP_MUL, x->output, x->inputs[0]),
                        sdfg_number(g, x->node->type, p->coefficients[i]));
    return NULL;
}

/* for i in [0, n): y[i] = 2*x[i]^2 - 3*x[i] + 5 */
static sdfg *build(sdfg_opcode opcode)
{
    static const polynomial parabola = {3, {2, -3, 5}};
    sdfg *g = sdfg_create("parabola", __FILE__);
    sdfg_type real = sdfg_one(SDFG_F64);
    sdfg_var *n = sdfg_new_var(g, "n", sdfg_one(SDFG_I32), SDFG_INPUT);
    sdfg_var *x = sdfg_new_var(g, "x", sdfg_one(SDFG_PTR), SDFG_INPUT);
    sdfg_var *y = sdfg_new_var(g, "y", sdfg_one(SDFG_PTR), SDFG_INPUT);
    sdfg_stmt *loop =
        sdfg_append(g->body, sdfg_new_loop(g, SDFG_FOR, "i", sdfg_int(g, 0), sdfg_symbol(g, n)));
    sdfg_memlet place = {x, sdfg_times(g, sdfg_symbol(g, loop->var), 8), real, .alignment = 8};
    const sdfg_node *input = sdfg_load(g, place);
    place.base = y;
    const sdfg_node *value =
        sdfg_library(g, opcode, real, 1, &input, &(sdfg_attribute){.data = &parabola});
    sdfg_append(loop, sdfg_block(g, sdfg_store(g, place, value)));
    return g;
}

static void write_file(const char *path, const sdfg *g)
{
    FILE *out = fopen(path, "w");
    if (!out || !sdfg_write_json(out, g) || fclose(out))
        err(EXIT_FAILURE, "%s", path);
}

static sdfg *read_file(const char *path)
{
    char error[SDFG_JSON_ERROR_BYTES];
    FILE *in = fopen(path, "r");
    if (!in)
        err(EXIT_FAILURE, "%s", path);
    sdfg *g = sdfg_read_json(in, error);
    if (!g)
        errx(EXIT_FAILURE, "%s: %s", path, error);
    fclose(in);
    return g;
}

int main(int argc, char **argv)
{
    static sdfg_expander expander = {"horner", .inputs = {SDFG_USE_SCALAR}, .expand = horner};
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: polynomial BUILT.json COMPILED.json");
    expander.opcode = (sdfg_opcode)sdfg_register_library(&info);
    sdfg_register_expander(&expander);

    sdfg *g = build(expander.opcode);
    write_file(argv[1], g);
    sdfg_destroy(g);

    g = read_file(argv[1]);
    sdfg_print_stmt(stdout, g->body, 0);
    sdfg_options options = {.isas[SDFG_ISA_AVX2] = true, .offload = sdfg_offload};
    sdfg_plan plan;
    const char *refusal = sdfg_raise(g);
    if (refusal || (refusal = sdfg_compile(g, &options, &plan)))
        errx(EXIT_FAILURE, "left alone: %s", refusal);
    puts(plan.summary);
    write_file(argv[2], g);
    sdfg_destroy(g);
    return EXIT_SUCCESS;
}
