#include "passes/recognize/formulas.h"

#include <ctype.h>
#include <string.h>

/* x and y are elements, each the same wherever it stands; k is anything that the indices leave
 * fixed; b is an element that some of them do; h is a half, and * anything. The first row that
 * matches wins. */
static const struct {
    sdfg_opcode opcode;
    const char *pattern;
} formulas[] = {
    {SDFG_LIB_RELU6, "min(max(x,0),6)"},
    {SDFG_LIB_RELU6, "max(min(x,6),0)"},
    {SDFG_LIB_CLAMP, "min(max(x,k),k)"},
    {SDFG_LIB_CLAMP, "max(min(x,k),k)"},
    {SDFG_LIB_RELU, "max(x,0)"},
    {SDFG_LIB_RELU, "mul(x,lt(0,x))"},
    {SDFG_LIB_ABS, "abs(x)"},
    {SDFG_LIB_ABS, "choose(lt(x,0),neg(x),x)"},
    {SDFG_LIB_ABS, "max(x,neg(x))"},
    {SDFG_LIB_LEAKY_RELU, "choose(lt(x,0),mul(k,x),x)"},
    {SDFG_LIB_LEAKY_RELU, "mul(choose(lt(x,0),k,1),x)"},
    {SDFG_LIB_LEAKY_RELU, "max(x,mul(k,x))"},
    {SDFG_LIB_LEAKY_RELU, "add(max(x,0),mul(k,min(x,0)))"},
    {SDFG_LIB_ELU, "choose(lt(x,0),mul(k,expm1(x)),x)"},
    {SDFG_LIB_ELU, "choose(lt(x,0),expm1(x),x)"},
    {SDFG_LIB_GELU, "mul(mul(x,h),add(1,erf(mul(x,k))))"},
    {SDFG_LIB_GELU, "mul(mul(x,h),add(1,tanh(mul(k,add(x,*)))))"},
    {SDFG_LIB_SIGMOID, "div(1,add(1,exp(neg(x))))"},
    {SDFG_LIB_SIGMOID, "div(exp(x),add(1,exp(x)))"},
    {SDFG_LIB_TANH, "tanh(x)"},
    {SDFG_LIB_ERF, "erf(x)"},
    {SDFG_LIB_EXP, "exp(x)"},
    {SDFG_LIB_RSQRT, "div(1,sqrt(x))"},
    {SDFG_LIB_RSQRT, "div(1,sqrt(add(x,k)))"},
    {SDFG_LIB_SQRT, "sqrt(x)"},
    {SDFG_LIB_POW, "pow(x,y)"},
    {SDFG_LIB_POW, "pow(x,k)"},
    {SDFG_LIB_BATCH_NORM, "add(mul(div(sub(x,b),sqrt(*)),b),b)"},
    {SDFG_LIB_BATCH_NORM, "add(div(mul(sub(x,b),b),sqrt(*)),b)"},
    {SDFG_LIB_BATCH_NORM, "add(mul(mul(sub(x,b),div(1,sqrt(*))),b),b)"},
    {SDFG_LIB_BATCH_NORM, "add(mul(sub(x,b),div(b,sqrt(*))),b)"},
    {SDFG_LIB_BATCH_NORM, "div(sub(x,b),sqrt(*))"},
    {SDFG_LIB_BIAS_ADD, "add(x,b)"},
    {SDFG_LIB_LOGICAL_NOT, "eq(x,0)"},
    {SDFG_LIB_LOGICAL_NOT, "not(x)"},
    {SDFG_LIB_LOGICAL_NOT, "not(ne(x,0))"},
    {SDFG_LIB_LOGICAL_NOT, "choose(ne(x,0),0,1)"},
    {SDFG_LIB_LOGICAL_NOT, "choose(eq(x,0),1,0)"},
    {SDFG_LIB_CAST, "x"},
};

/* Of an element and another, or something fixed. */
static const struct {
    sdfg_opcode opcode;
    const char *name;
} binary[] = {{SDFG_LIB_ADD, "add"}, {SDFG_LIB_SUB, "sub"},     {SDFG_LIB_MUL, "mul"},
              {SDFG_LIB_DIV, "div"}, {SDFG_LIB_MINIMUM, "min"}, {SDFG_LIB_MAXIMUM, "max"}};

static bool has_name(const sdfg_node *node, const char *name, size_t length)
{
    bool calls = sdfg_is_library(node, SDFG_LIB_CMATH);
    const char *own = calls                        ? node->attributes[SDFG_CMATH_FUNCTION].text
                      : node->kind == SDFG_TASKLET ? sdfg_ops[node->op].name
                                                   : "";
    return !strncmp(own, name, length) && (!own[length] || (calls && !strcmp(own + length, "f")));
}

bool sdfg_is_named(const sdfg_node *node, const char *name)
{
    return has_name(node, name, strlen(name));
}

static bool equals(const sdfg_node *node, double value)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } own = {node->bits};
    return node->kind == SDFG_CONSTANT &&
           value == (node->type.scalar == SDFG_F32   ? own.f32
                     : node->type.scalar == SDFG_F64 ? own.f64
                                                     : (double)(int64_t)node->bits);
}

/* Constants of different precisions count as one. */
static bool alike(const sdfg_node *a, const sdfg_node *b)
{
    return sdfg_same_node(a, b) || (equals(a, 0) && equals(b, 0));
}

static const sdfg_node *operation(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b)
{
    return sdfg_tasklet(g, op, a->type, 2, (const sdfg_node *[]){a, b});
}

/* Whether `side` is `value`, or `value` kept within a further limit. */
static bool stands_for(const sdfg_node *side, const sdfg_node *value)
{
    bool limits = sdfg_is_op(side, SDFG_OP_MIN) || sdfg_is_op(side, SDFG_OP_MAX);
    return alike(side, value) ||
           (limits && (alike(side->inputs[0], value) || alike(side->inputs[1], value)));
}

static const sdfg_node *selection(sdfg *g, const sdfg_node *test, const sdfg_node *a,
                                  const sdfg_node *b)
{
    if (sdfg_is_op(test, SDFG_OP_NOT))
        return selection(g, test->inputs[0], b, a);
    for (int i = 0; sdfg_is_op(test, SDFG_OP_LT) && i < 2; i++)
        if (stands_for(a, test->inputs[i]) && stands_for(b, test->inputs[1 - i]))
            return operation(g, i ? SDFG_OP_MAX : SDFG_OP_MIN, a, b);
    return sdfg_ternary(g, SDFG_OP_CHOOSE, test, a, b);
}

const sdfg_node *sdfg_formula(sdfg *g, const sdfg_node *tree)
{
    if (!tree->arity || tree->arity > 3)
        return tree;
    const sdfg_node *in[3] = {tree, tree, tree};
    for (int i = 0; i < tree->arity; i++)
        in[i] = sdfg_formula(g, tree->inputs[i]);
    if (sdfg_is_op(tree, SDFG_OP_CAST))
        return in[0];
    if (sdfg_is_op(tree, SDFG_OP_BLEND) || sdfg_is_op(tree, SDFG_OP_CHOOSE))
        return selection(g, in[0], in[1], in[2]);
    if (sdfg_is_named(tree, "fma"))
        return operation(g, SDFG_OP_ADD, operation(g, SDFG_OP_MUL, in[0], in[1]), in[2]);
    if (sdfg_is_named(tree, "fmin") || sdfg_is_named(tree, "fmax"))
        return operation(g, sdfg_is_named(tree, "fmin") ? SDFG_OP_MIN : SDFG_OP_MAX, in[0], in[1]);
    if (tree->kind == SDFG_TASKLET && tree->op >= SDFG_OP_LT && tree->op <= SDFG_OP_QUIET_LE)
        return operation(g, SDFG_OP_LT, in[0], in[1]);
    if (sdfg_is_op(tree, SDFG_OP_SUB) && sdfg_is_named(in[0], "exp") && equals(in[1], 1))
        return sdfg_library(g, SDFG_LIB_CMATH, tree->type, 1, in[0]->inputs,
                            &(sdfg_attribute){.text = "expm1"});
    sdfg_node shape = *tree;
    shape.inputs = in;
    return sdfg_make_node(g, &shape);
}

typedef struct {
    sdfg_axes indices;
    const sdfg_node *elements[2];
} matcher;

static bool reads_all(const sdfg_node *node, sdfg_axes axes)
{
    SDFG_EACH (axis, axes)
        if (!sdfg_node_reads(node, axis->counter))
            return false;
    return true;
}

static bool match_letter(matcher *m, char letter, const sdfg_node *node)
{
    bool is_element =
        sdfg_without_withs(node)->kind == SDFG_LOAD && sdfg_reads_axes(node, m->indices);
    if (letter == 'k' || letter == '*')
        return letter == '*' || !sdfg_reads_axes(node, m->indices);
    if (letter == 'b')
        return is_element && !reads_all(node, m->indices);
    const sdfg_node **known = &m->elements[letter == 'y'];
    *known = *known ? *known : node;
    return is_element && sdfg_same_node(*known, node);
}

/* Where the term that starts at `pattern` ends. */
static const char *skip(const char *pattern)
{
    for (int depth = 0; *pattern && (depth || (*pattern != ',' && *pattern != ')')); pattern++)
        depth += (*pattern == '(') - (*pattern == ')');
    return pattern;
}

static bool match(matcher *m, const char *pattern, const sdfg_node *node);

static bool match_inputs(matcher *m, const char *list, int count, const sdfg_node *const *inputs)
{
    matcher tried = *m;
    for (int i = 0; i < count; i++, list = skip(list) + 1)
        if (!match(&tried, list, inputs[i]) || *skip(list) != (i + 1 < count ? ',' : ')'))
            return false;
    *m = tried;
    return true;
}

/* A product in the pattern of a product and a third factor, in any order and grouping. */
static bool match_factors(matcher *m, const char *list, const sdfg_node *node)
{
    for (int side = 0; side < 2 && !strncmp(list, "mul(", 4); side++) {
        const sdfg_node *inner = node->inputs[side];
        for (int last = 0; sdfg_is_op(inner, SDFG_OP_MUL) && last < 2; last++) {
            const sdfg_node *pair[] = {inner->inputs[1 - last], node->inputs[1 - side]};
            sdfg_node product = {
                .kind = SDFG_TASKLET, .op = SDFG_OP_MUL, .arity = 2, .inputs = pair};
            if (match_inputs(m, list, 2, (const sdfg_node *[]){&product, inner->inputs[last]}))
                return true;
        }
    }
    return false;
}

static bool match(matcher *m, const char *pattern, const sdfg_node *node)
{
    size_t length = strcspn(pattern, "(,)");
    if (isdigit((unsigned char)*pattern))
        return equals(node, *pattern - '0');
    if (*pattern == 'h')
        return equals(node, 0.5);
    if (pattern[length] != '(')
        return match_letter(m, *pattern, node);
    const char *list = pattern + length + 1;
    const sdfg_node *const *in = node->inputs;
    /* Scaling by a constant is written either way. */
    if (!strncmp(pattern, "mul(x,k)", strlen("mul(x,k)")) && sdfg_is_op(node, SDFG_OP_DIV))
        return match_inputs(m, list, 2, in);
    if (!has_name(node, pattern, length))
        return false;
    if (match_inputs(m, list, node->arity, in))
        return true;
    if (sdfg_is_op(node, SDFG_OP_CHOOSE) && sdfg_is_op(in[0], SDFG_OP_LT)) {
        sdfg_node opposite = *in[0];
        const sdfg_node *swapped[] = {in[0]->inputs[1], in[0]->inputs[0]};
        opposite.inputs = swapped;
        return match_inputs(m, list, 3, (const sdfg_node *[]){&opposite, in[2], in[1]});
    }
    bool commutes =
        node->kind == SDFG_TASKLET && (node->op == SDFG_OP_ADD || node->op == SDFG_OP_MUL ||
                                       node->op == SDFG_OP_MIN || node->op == SDFG_OP_MAX);
    return commutes && (match_inputs(m, list, 2, (const sdfg_node *[]){in[1], in[0]}) ||
                        (node->op == SDFG_OP_MUL && match_factors(m, list, node)));
}

sdfg_opcode sdfg_name_formula(const sdfg_node *formula, sdfg_axes indices)
{
    static const char *const operands[] = {"x,y)", "x,k)", "k,x)"};
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++)
        if (match(&(matcher){.indices = indices}, formulas[i].pattern, formula))
            return formulas[i].opcode;
    for (size_t i = 0; i < sizeof binary / sizeof *binary; i++)
        for (int j = 0; j < 3 && sdfg_is_named(formula, binary[i].name); j++)
            if (match_inputs(&(matcher){.indices = indices}, operands[j], 2, formula->inputs))
                return binary[i].opcode;
    return SDFG_LIB_ELEMENTWISE;
}
