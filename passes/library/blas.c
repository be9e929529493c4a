/* Calls of the user's BLAS, under its C and its Fortran names.
 *
 * Every routine here is one update, c = alpha * a * b + beta * c, over strides that the arguments
 * give. In relaxed mode those loops can stand in for the call.
 */
#include "passes/library/calls.h"

#include <ctype.h>
#include <string.h>

/* Each argument in order: o the layout, u a triangle, t and T transpositions, m n k sizes, s and S
 * alpha and beta, a b c arrays, A B C their leading dimensions or increments. */
typedef struct {
    const char *name, *arguments;
    bool pays; /* its loops are as fast as a tuned library's */
} routine;

enum { AXPY, SCAL, DOT, GEMV, GEMM, SYRK, ROUTINES };

static const routine routines[ROUTINES] = {[AXPY] = {"axpy", "msaAcC", true},
                                           [SCAL] = {"scal", "mScC", true},
                                           [DOT] = {"dot", "kaAbB", false},
                                           [GEMV] = {"gemv", "otmksaAbBScC", false},
                                           [GEMM] = {"gemm", "otTmnksaAbBScC", false},
                                           [SYRK] = {"syrk", "outmksaAScC", false}};

/* The values of CBLAS's enumerations. */
enum { ROW_MAJOR = 101, NO_TRANSPOSITION = 111, UPPER = 121 };

typedef struct {
    sdfg_expansion *x;
    sdfg *g;
    int routine;
    bool fortran;
    const char *letters;
    sdfg_type real;
} call;

/* Fortran passes everything by address, and may add the lengths of strings. */
static bool has_arguments(const call *c)
{
    const sdfg_node *node = c->x->node;
    int count = (int)strlen(c->letters);
    for (int i = 0; i < count && i < node->arity; i++) {
        sdfg_scalar type = node->inputs[i]->type.scalar;
        if (c->fortran || strchr("abc", c->letters[i]) ? type != SDFG_PTR
            : strchr("sS", c->letters[i])              ? type != c->real.scalar
                                                       : sdfg_is_float(type) || type == SDFG_PTR)
            return false;
    }
    return c->fortran ? node->arity >= count : node->arity == count;
}

static const char *identify(sdfg_expansion *x, call *c)
{
    const char prefix[] = "cblas_", *name = x->node->attributes[SDFG_CALL_FUNCTION].text;
    *c = (call){x, x->g, .fortran = strncmp(name, prefix, strlen(prefix)) != 0};
    name += c->fortran ? 0 : strlen(prefix);
    c->real = sdfg_one(*name == 's' ? SDFG_F32 : SDFG_F64);
    for (; (*name == 's' || *name == 'd') && c->routine < ROUTINES; c->routine++) {
        const routine *own = &routines[c->routine];
        c->letters = own->arguments + (c->fortran && *own->arguments == 'o');
        if (!strcmp(name + 1, sdfg_format(x->g->arena, "%s%s", own->name, c->fortran ? "_" : "")) &&
            has_arguments(c))
            return sdfg_equals(x->node->attributes[SDFG_CALL_EXTERNAL].sym, 1)
                       ? NULL
                       : "the program defines it";
    }
    return "it is not BLAS";
}

static const sdfg_node *argument(const call *c, char letter, sdfg_scalar type)
{
    const char *place = strchr(c->letters, letter);
    const sdfg_node *input = place ? c->x->inputs[place - c->letters] : NULL;
    if (!input || !c->fortran || type == SDFG_PTR)
        return input;
    sdfg_memlet memlet = {input->var, sdfg_int(c->g, 0), sdfg_one(type), sdfg_size(type),
                          .typed = type != SDFG_U8};
    return sdfg_hold(c->g, c->x->replacement, input->var->name, sdfg_load(c->g, memlet));
}

static const sdfg_sym *integer(const call *c, char letter)
{
    const sdfg_node *value = argument(c, letter, SDFG_I32);
    return value ? sdfg_input_sym(c->x, value) : sdfg_int(c->g, 1);
}

static void require(call *c, const sdfg_sym *condition)
{
    sdfg_require(c->x, condition, "the arguments of a BLAS call are valid");
}

/* Whether an option has its first value: `usual` in C, or the first of the letters in Fortran. */
static const sdfg_sym *option(call *c, char letter, int usual, const char *letters)
{
    sdfg *g = c->g;
    const sdfg_node *value = argument(c, letter, SDFG_U8);
    if (!value)
        return sdfg_int(g, letter != 'o');
    const sdfg_sym *given = sdfg_input_sym(c->x, value), *known = sdfg_int(g, 0), *first = known;
    for (int i = 0; letters[i]; i++) {
        const sdfg_sym *is =
            sdfg_eq0(g, sdfg_plus(g, given, c->fortran ? -letters[i] : -usual - i));
        is = c->fortran ? sdfg_or(g, is, sdfg_eq0(g, sdfg_plus(g, given, -tolower(letters[i]))))
                        : is;
        first = i ? first : is;
        known = sdfg_or(g, known, is);
    }
    require(c, known);
    return first;
}

/* An operand's element [i][j] is at first + i * strides[0] + j * strides[1]. */
typedef struct {
    sdfg_var *base;
    const sdfg_sym *first, *strides[2];
} matrix;

static matrix matrix_of(call *c, char letter, const sdfg_sym *by_rows, const sdfg_sym *rows,
                        const sdfg_sym *columns)
{
    sdfg *g = c->g;
    const sdfg_sym *one = sdfg_int(g, 1), *leading = integer(c, (char)toupper(letter));
    require(c, sdfg_le(g, sdfg_max(g, sdfg_select(g, by_rows, columns, rows), one), leading));
    return (matrix){argument(c, letter, SDFG_PTR)->var,
                    sdfg_int(g, 0),
                    {sdfg_select(g, by_rows, leading, one), sdfg_select(g, by_rows, one, leading)}};
}

/* A column if `axis` is 0, or a row. With a negative increment it starts at its far end. */
static matrix vector_of(call *c, char letter, int axis, const sdfg_sym *length)
{
    sdfg *g = c->g;
    const sdfg_sym *zero = sdfg_int(g, 0), *increment = integer(c, (char)toupper(letter));
    require(c, c->routine == SCAL ? sdfg_lt(g, zero, increment) : sdfg_ne0(g, increment));
    matrix vector = {argument(c, letter, SDFG_PTR)->var,
                     sdfg_mul(g, sdfg_min(g, increment, zero), sdfg_sub(g, sdfg_int(g, 1), length)),
                     {zero, zero}};
    vector.strides[axis] = increment;
    return vector;
}

static sdfg_memlet element(const call *c, matrix m, const sdfg_sym *i, const sdfg_sym *j)
{
    sdfg *g = c->g;
    int size = sdfg_size(c->real.scalar);
    const sdfg_sym *index = sdfg_add(
        g, m.first, sdfg_add(g, sdfg_mul(g, i, m.strides[0]), sdfg_mul(g, j, m.strides[1])));
    return (sdfg_memlet){m.base, sdfg_times(g, index, size), c->real, size, .typed = true};
}

typedef struct {
    const sdfg_sym *rows, *columns, *steps, *upper; /* the last is NULL unless it is a triangle */
    matrix a, b, c;
} update;

static update describe(call *c)
{
    sdfg *g = c->g;
    update u = {integer(c, 'm'), integer(c, 'n'), .steps = integer(c, 'k')};
    const sdfg_sym *by_rows = option(c, 'o', ROW_MAJOR, "RC"),
                   *plain = option(c, 't', NO_TRANSPOSITION, "NTC");
    const sdfg_sym *a_by_rows = sdfg_eq0(g, sdfg_sub(g, by_rows, plain));
    require(c, sdfg_and(g, sdfg_ge0(g, u.rows),
                        sdfg_and(g, sdfg_ge0(g, u.columns),
                                 sdfg_le(g, sdfg_int(g, c->routine == GEMV), u.steps))));
    if (c->routine == GEMV) {
        const sdfg_sym *rows = u.rows;
        require(c, sdfg_lt(g, sdfg_int(g, 0), rows));
        u.rows = sdfg_select(g, plain, rows, u.steps);
        u.steps = sdfg_select(g, plain, u.steps, rows);
    }
    if (c->routine == SYRK) {
        u.columns = u.rows;
        u.upper = option(c, 'u', UPPER, "UL");
    }
    if (c->routine != SCAL)
        u.a = c->routine >= GEMV
                  ? matrix_of(c, 'a', a_by_rows, u.rows, u.steps)
                  : vector_of(c, 'a', c->routine == DOT, c->routine == DOT ? u.steps : u.rows);
    if (c->routine == GEMM)
        u.b = matrix_of(c, 'b',
                        sdfg_eq0(g, sdfg_sub(g, by_rows, option(c, 'T', NO_TRANSPOSITION, "NTC"))),
                        u.steps, u.columns);
    else if (c->routine == SYRK)
        u.b = (matrix){u.a.base, u.a.first, {u.a.strides[1], u.a.strides[0]}};
    else if (c->routine >= DOT)
        u.b = vector_of(c, 'b', 0, u.steps);
    if (c->routine != DOT)
        u.c = c->routine >= GEMM ? matrix_of(c, 'c', by_rows, u.rows, u.columns)
                                 : vector_of(c, 'c', 0, u.rows);
    return u;
}

static const sdfg_sym *enter(sdfg *g, sdfg_stmt **at, const char *name, const sdfg_sym *begin,
                             const sdfg_sym *end)
{
    if (sdfg_equals(end, 1) && sdfg_equals(begin, 0))
        return begin;
    *at = sdfg_append(*at, sdfg_new_loop(g, SDFG_FOR, name, begin, end));
    return sdfg_symbol(g, (*at)->var);
}

/* Appends the sum over the steps, in the form that lifting gives one. */
static const sdfg_node *product(const call *c, const update *u, sdfg_stmt *parent,
                                const sdfg_sym *i, const sdfg_sym *j)
{
    sdfg *g = c->g;
    if (!u->b.base)
        return sdfg_load(g, element(c, u->a, i, j));
    sdfg_var *sum = sdfg_new_var(g, "sum", c->real, SDFG_MERGE);
    sdfg_stmt *at = parent;
    sdfg_append(at, sdfg_assign(g, sum, sdfg_number(g, c->real, 0)));
    const sdfg_sym *k = enter(g, &at, "k", sdfg_int(g, 0), u->steps);
    const sdfg_node *term = sdfg_binary(g, SDFG_OP_MUL, sdfg_load(g, element(c, u->a, i, k)),
                                        sdfg_load(g, element(c, u->b, k, j)));
    sdfg_append(at, sdfg_assign(g, sum,
                                sdfg_binary(g, SDFG_OP_ADD,
                                            sdfg_hold(g, at, "sum", sdfg_read(g, sum)), term)));
    return sdfg_hold(g, parent, "sum", sdfg_read(g, sum));
}

/* With alpha = 0, a and b need not exist; with beta = 0, c is not read. */
static void append_update(const call *c, const update *u, sdfg_stmt *at, const sdfg_node *alpha,
                          const sdfg_node *beta)
{
    sdfg *g = c->g;
    const sdfg_sym *zero = sdfg_int(g, 0), *i = enter(g, &at, "i", zero, u->rows);
    const sdfg_sym *j = u->upper ? enter(g, &at, "j", sdfg_select(g, u->upper, i, zero),
                                         sdfg_select(g, u->upper, u->columns, sdfg_plus(g, i, 1)))
                                 : enter(g, &at, "j", zero, u->columns);
    sdfg_memlet place = element(c, u->c, i, j);
    const sdfg_node *nothing = sdfg_number(g, c->real, 0), *value = sdfg_load(g, place);
    if (beta)
        value = sdfg_binary(g, SDFG_OP_MUL, beta, value);
    if (beta && c->routine != SCAL)
        value = sdfg_ternary(g, SDFG_OP_CHOOSE, sdfg_binary(g, SDFG_OP_NE, beta, nothing), value,
                             nothing);
    if (alpha)
        value = sdfg_binary(g, SDFG_OP_ADD,
                            sdfg_binary(g, SDFG_OP_MUL, alpha, product(c, u, at, i, j)), value);
    sdfg_append(at, sdfg_block(g, sdfg_store(g, place, value)));
}

static const char *expand_loops(sdfg_expansion *x)
{
    sdfg *g = x->g;
    call c;
    const char *refusal = identify(x, &c);
    if (refusal || !g->relaxed)
        return refusal ? refusal : "its loops would give other bits";
    if (!routines[c.routine].pays && !g->forced)
        return "the library is likely to be faster";
    for (int i = 0; c.letters[i]; i++)
        if (x->inputs[i]->type.scalar == SDFG_PTR && !x->inputs[i]->var)
            return "an argument is a fixed address";
    update u = describe(&c);
    const sdfg_node *alpha = argument(&c, 's', c.real.scalar),
                    *beta = argument(&c, 'S', c.real.scalar);
    if (c.routine == DOT) {
        x->output = product(&c, &u, x->replacement, sdfg_int(g, 0), sdfg_int(g, 0));
    } else if (!alpha || (alpha->kind == SDFG_CONSTANT &&
                          alpha->bits << 1 << (64 - 8 * sdfg_size(c.real.scalar)))) {
        append_update(&c, &u, x->replacement, alpha, beta);
    } else {
        sdfg_stmt *branch =
            sdfg_append(x->replacement,
                        sdfg_if(g, sdfg_binary(g, SDFG_OP_NE, alpha, sdfg_number(g, c.real, 0))));
        append_update(&c, &u, branch->first, alpha, beta);
        if (beta)
            append_update(&c, &u, branch->last, NULL, beta);
    }
    return NULL;
}

static const char *keep_call(sdfg_expansion *x)
{
    call c;
    const char *refusal = identify(x, &c);
    if (refusal || x->node->arity > SDFG_MAX_INPUTS)
        return refusal ? refusal : "it has too many arguments";
    const sdfg_node *node = sdfg_library(x->g, SDFG_LIB_BLAS_CALL, x->node->type, x->node->arity,
                                         x->inputs, x->node->attributes);
    if (node->type.scalar == SDFG_VOID)
        sdfg_append(x->replacement, sdfg_block(x->g, node));
    else
        x->output = node;
    return NULL;
}

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define ALL_INPUTS                                                                                 \
    {                                                                                              \
        FOUR(FOUR(SDFG_USE_READ_WRITE))                                                            \
    }

const sdfg_expander sdfg_blas_loops = {"loops", SDFG_LIB_CALL, true, ALL_INPUTS,
                                       .expand = expand_loops};
const sdfg_expander sdfg_blas_call = {"call", SDFG_LIB_CALL, true, ALL_INPUTS, .expand = keep_call};
