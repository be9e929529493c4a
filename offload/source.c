/* A device has no exception flags and no errno, so a kernel sets `redo` wherever the processor
 * could have raised one that matters: where a NaN or an infinity appears, or a conversion is out of
 * range. Sums and products pass such values on, so only where they end is there a test.
 *
 * Names are made from ids alone, so no text of the user's gets into the source. */
#include "offload/source.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"

#include <inttypes.h>

typedef struct {
    FILE *out;
    sdfg *g;
    bool tests;
} printer;

void sdfg_print_prelude(FILE *out)
{
    fputs("typedef signed char i8; typedef unsigned char u8;\n"
          "typedef short i16; typedef unsigned short u16;\n"
          "typedef int i32; typedef unsigned u32;\n"
          "typedef long long i64; typedef unsigned long long u64, ptr;\n"
          "typedef float f32; typedef double f64;\n"
          "#define INLINE template <class T> static __device__ __forceinline__\n"
          "INLINE T within(bool &redo, T x, T low, T high)\n"
          "{ redo |= !(x > low && x < high); return x; }\n"
          "INLINE T finite_(bool &redo, T x) { redo |= !(x - x == 0); return x; }\n"
          "INLINE T blend(bool test, T a, T b) { return test ? a : b; }\n"
          "INLINE T min_(T a, T b) { return a < b ? a : b; }\n"
          "INLINE T max_(T a, T b) { return a > b ? a : b; }\n"
          "INLINE T abs_(T a) { return a < 0 ? (T)(0 - (u64)a) : a; }\n",
          out);
}

static void print_node(const printer *p, const sdfg_node *node);

static void print_sym(const printer *p, const sdfg_sym *sym)
{
    print_node(p, sdfg_compute(p->g, sym, false));
}

static void print_tested(const printer *p, const sdfg_node *node, bool tested)
{
    tested &= p->tests && sdfg_is_float(node->type.scalar) && node->kind != SDFG_CONSTANT;
    fputs(tested ? "finite_(redo, " : "", p->out);
    print_node(p, node);
    fputs(tested ? ")" : "", p->out);
}

/* Where a value's journey ends. One that was only copied has raised nothing. */
static void print_final(const printer *p, const sdfg_node *node)
{
    print_tested(p, node, sdfg_may_raise(node));
}

static const char *from_bits(sdfg_scalar scalar)
{
    return scalar == SDFG_F32 ? "__int_as_float" : scalar == SDFG_F64 ? "__longlong_as_double" : "";
}

/* In a pattern, a digit is that input; after ! it is always tested, after ? if it was computed.
 * U is an unsigned type that does not promote, and F the suffix of float functions. */
static const char *pattern_of(const sdfg_node *node)
{
    sdfg_scalar from = node->inputs[0]->type.scalar;
    bool floats = sdfg_is_float(from);
    switch (node->op) {
    case SDFG_OP_ADD: return floats ? "0 + 1" : "(U)0 + (U)1";
    case SDFG_OP_SUB: return floats ? "0 - 1" : "(U)0 - (U)1";
    case SDFG_OP_MUL: return floats ? "0 * 1" : "(U)0 * (U)1";
    case SDFG_OP_NEG: return floats ? "-0" : "-(U)0";
    case SDFG_OP_DIV: return "0 / !1";
    case SDFG_OP_MOD: return "0 % 1";
    case SDFG_OP_ABS: return floats ? "fabsF(0)" : "abs_(0)";
    case SDFG_OP_MIN: return "min_(!0, !1)";
    case SDFG_OP_MAX: return "max_(!0, !1)";
    case SDFG_OP_SQRT: return "sqrtF(0)";
    case SDFG_OP_FMA: return "fmaF(0, 1, 2)";
    case SDFG_OP_AND: return "0 & 1";
    case SDFG_OP_OR: return "0 | 1";
    case SDFG_OP_XOR: return "0 ^ 1";
    case SDFG_OP_NOT: return from == SDFG_BOOL ? "0 == false" : "~0";
    case SDFG_OP_SHL: return "(U)0 << 1";
    case SDFG_OP_SHR: return "0 >> 1";
    case SDFG_OP_EQ: return "!0 == !1";
    case SDFG_OP_NE: return "(!0 == !1) == false";
    case SDFG_OP_LT:
    case SDFG_OP_QUIET_LT: return "!0 < !1";
    case SDFG_OP_LE:
    case SDFG_OP_QUIET_LE: return "!0 <= !1";
    case SDFG_OP_BLEND: return "blend(0, ?1, ?2)";
    case SDFG_OP_CHOOSE: return "0 Q 1 : 2";
    case SDFG_OP_BITCAST:
        if (floats)
            return from == SDFG_F32 ? "__float_as_int(?0)" : "__double_as_longlong(?0)";
        return node->type.scalar == SDFG_F32 ? "__int_as_float(0)" : "__longlong_as_double(0)";
    default: return "0";
    }
}

static void print_tasklet(const printer *p, const sdfg_node *node)
{
    sdfg_scalar from = node->inputs[0]->type.scalar, to = node->type.scalar;
    if (node->op == SDFG_OP_CAST && p->tests && sdfg_is_float(from) && !sdfg_is_float(to)) {
        sdfg_range range = sdfg_values(to);
        fprintf(p->out, "within<%s>(redo, ", sdfg_scalar_name(from));
        print_node(p, node->inputs[0]);
        fprintf(p->out, ", %a, %a)", (double)(range.low - 1), (double)(range.high + 1));
        return;
    }
    for (const char *c = pattern_of(node); *c; c++) {
        if (*c == '!')
            print_tested(p, node->inputs[*++c - '0'], true);
        else if (*c == '?')
            print_final(p, node->inputs[*++c - '0']);
        else if (*c >= '0' && *c <= '2')
            print_node(p, node->inputs[*c - '0']);
        else if (*c == 'U')
            fputs(sdfg_size(from) == 8 ? "u64" : "u32", p->out);
        else if (*c == 'F')
            fputs(from == SDFG_F32 ? "f" : "", p->out);
        else
            fputc(*c == 'Q' ? '?' : *c, p->out);
    }
}

static void print_place(const printer *p, const sdfg_memlet *memlet)
{
    fprintf(p->out, "*(%s *)(b%d + ", sdfg_scalar_name(memlet->type.scalar), memlet->base->id);
    print_sym(p, memlet->offset);
    fputc(')', p->out);
}

static void print_node(const printer *p, const sdfg_node *node)
{
    if (node->kind == SDFG_READ) {
        fprintf(p->out, "v%d", node->var->id);
        return;
    }
    fprintf(p->out, "(%s)(", sdfg_scalar_name(node->type.scalar));
    if (node->kind == SDFG_CONSTANT)
        fprintf(p->out, "%s(%#" PRIx64 "ull)", from_bits(node->type.scalar), node->bits);
    else if (node->kind == SDFG_SYMBOLIC)
        print_node(p, sdfg_compute_as(p->g, node->type.scalar, node->sym, false));
    else if (node->kind == SDFG_LOAD)
        print_place(p, &node->memlet);
    else
        print_tasklet(p, node);
    fputc(')', p->out);
}

static bool passes_on(const sdfg_node *node, const sdfg_var *var)
{
    bool arithmetic =
        node->kind == SDFG_TASKLET && (node->op <= SDFG_OP_MUL || node->op == SDFG_OP_FMA);
    for (int i = 0; arithmetic && i < node->arity; i++)
        if (passes_on(node->inputs[i], var))
            return true;
    return node->var == var;
}

/* Whether the statement is a loop's only change to a sum, which then needs no test until the end.
 */
static bool accumulates(const printer *p, const sdfg_stmt *stmt)
{
    return p->tests && stmt->kind == SDFG_ASSIGN && stmt->parent->kind == SDFG_FOR &&
           sdfg_is_float(stmt->var->type.scalar) && passes_on(stmt->value, stmt->var) &&
           sdfg_take_census(p->g, stmt->parent).writes[stmt->var->id] == 1;
}

static void print_children(const printer *p, const sdfg_stmt *parent, int depth);

static void print_loop(const printer *p, const sdfg_stmt *loop, int depth)
{
    const char *axis = loop->schedule ? sdfg_annotation(loop, SDFG_KEY_AXIS) : NULL;
    int id = loop->var->id;
    fprintf(p->out, "for (i64 v%d = ", id);
    print_sym(p, loop->begin);
    if (axis)
        fprintf(p->out, " + (i64)blockIdx.%s * blockDim.%s + threadIdx.%s", axis, axis, axis);
    fprintf(p->out, ", end%d = ", id);
    print_sym(p, loop->end);
    fprintf(p->out, "; v%d < end%d; v%d += ", id, id, id);
    if (axis)
        fprintf(p->out, "(i64)gridDim.%s * blockDim.%s) ", axis, axis);
    else
        fputs("1) ", p->out);
    print_children(p, loop, depth);
    SDFG_EACH_CHILD (stmt, loop)
        if (accumulates(p, stmt))
            fprintf(p->out, " finite_(redo, v%d);", stmt->var->id);
}

static void print_stmt(const printer *p, const sdfg_stmt *stmt, int depth)
{
    fprintf(p->out, "%*s", 4 * depth, "");
    if (stmt->kind == SDFG_ASSIGN) {
        fprintf(p->out, "v%d = ", stmt->var->id);
        (accumulates(p, stmt) ? print_node : print_final)(p, stmt->value);
        fputc(';', p->out);
    } else if (stmt->kind == SDFG_BLOCK) {
        print_place(p, &stmt->value->memlet);
        fputs(" = ", p->out);
        print_final(p, stmt->value->inputs[0]);
        fputc(';', p->out);
    } else if (stmt->kind == SDFG_IF) {
        fputs("if (", p->out);
        print_node(p, stmt->value);
        fputs(") ", p->out);
        print_children(p, stmt->first, depth);
        fputs(" else ", p->out);
        print_children(p, stmt->last, depth);
    } else {
        print_loop(p, stmt, depth);
    }
    fputc('\n', p->out);
}

static void print_children(const printer *p, const sdfg_stmt *parent, int depth)
{
    fputs("{\n", p->out);
    SDFG_EACH_CHILD (stmt, parent)
        print_stmt(p, stmt, depth + 1);
    fprintf(p->out, "%*s}", 4 * depth, "");
}

void sdfg_print_kernel(FILE *out, sdfg *g, int number, const sdfg_stmt *kernel, sdfg_vars bases,
                       sdfg_vars scalars)
{
    printer p = {out, g, !g->relaxed || g->keeps_errno};
    fprintf(out, "\nextern \"C\" __global__ void sdfg_kernel_%d(int *redo_flag", number);
    SDFG_EACH (base, bases)
        fprintf(out, ", char *b%d", (*base)->id);
    SDFG_EACH (var, scalars)
        fprintf(out, ", i64 s%d", (*var)->id);
    fputs(")\n{\n    bool redo = false;\n", out);
    SDFG_EACH (var, scalars)
        fprintf(out, "    %s v%d = %s(s%d);\n", sdfg_scalar_name((*var)->type.scalar), (*var)->id,
                from_bits((*var)->type.scalar), (*var)->id);
    sdfg_set written = sdfg_written(g, kernel);
    SDFG_EACH (var, g->vars)
        if (sdfg_in(&written, *var) && (*var)->role != SDFG_COUNTER)
            fprintf(out, "    %s v%d;\n", sdfg_scalar_name((*var)->type.scalar), (*var)->id);
    SDFG_EACH_CHILD (stmt, kernel)
        print_stmt(&p, stmt, 1);
    fputs("    if (redo)\n        *redo_flag = 1;\n}\n", out);
}
