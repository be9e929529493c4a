#include "tools/interpreter/operations.h"

#include <math.h>
#include <string.h>

typedef union {
    uint64_t bits;
    uint32_t low_bits;
    float f32;
    double f64;
} number;

double sdfg_as_double(sdfg_scalar type, uint64_t bits)
{
    return type == SDFG_F32 ? (number){bits}.f32 : (number){bits}.f64;
}

uint64_t sdfg_from_double(sdfg_scalar type, double value)
{
    return type == SDFG_F32 ? (number){.f32 = (float)value}.low_bits : (number){.f64 = value}.bits;
}

/* A double holds enough bits that rounding it again gives a float's own result, except for FMA. */
static uint64_t operate_on_floats(sdfg_op op, sdfg_scalar type, const uint64_t in[3])
{
    double a = sdfg_as_double(type, in[0]), b = sdfg_as_double(type, in[1]),
           c = sdfg_as_double(type, in[2]);
    uint64_t sign = (uint64_t)1 << (8 * sdfg_size(type) - 1);
    switch (op) {
    case SDFG_OP_ADD: return sdfg_from_double(type, a + b);
    case SDFG_OP_SUB: return sdfg_from_double(type, a - b);
    case SDFG_OP_MUL: return sdfg_from_double(type, a * b);
    case SDFG_OP_DIV: return sdfg_from_double(type, a / b);
    case SDFG_OP_SQRT: return sdfg_from_double(type, sqrt(a));
    case SDFG_OP_FMA:
        return sdfg_from_double(type, type == SDFG_F32 ? fmaf((float)a, (float)b, (float)c)
                                                       : fma(a, b, c));
    case SDFG_OP_NEG: return in[0] ^ sign;
    case SDFG_OP_ABS: return in[0] & ~sign;
    case SDFG_OP_MIN: return in[b < a];
    case SDFG_OP_MAX: return in[b > a];
    case SDFG_OP_EQ: return a == b;
    case SDFG_OP_NE: return a != b;
    case SDFG_OP_LT:
    case SDFG_OP_QUIET_LT: return a < b;
    default: return a <= b;
    }
}

static sdfg_wide as_integer(sdfg_scalar type, uint64_t bits)
{
    return sdfg_is_signed(type) ? (sdfg_wide)(int64_t)bits : (sdfg_wide)bits;
}

static uint64_t checked(sdfg_machine *m, sdfg_wide value)
{
    m->overflowed |= value != (int64_t)value;
    return (uint64_t)value;
}

static uint64_t operate_on_integers(sdfg_machine *m, sdfg_op op, sdfg_scalar type,
                                    const uint64_t in[3])
{
    sdfg_wide a = as_integer(type, in[0]), b = as_integer(type, in[1]);
    int count = (int)(in[1] % (uint64_t)(8 * sdfg_size(type)));
    if ((op == SDFG_OP_DIV || op == SDFG_OP_MOD) && !b) {
        sdfg_fault(m, "it divides by zero");
        return 0;
    }
    switch (op) {
    case SDFG_OP_ADD: return in[0] + in[1];
    case SDFG_OP_SUB: return in[0] - in[1];
    case SDFG_OP_MUL: return in[0] * in[1];
    case SDFG_OP_DIV: return (uint64_t)(a / b);
    case SDFG_OP_MOD: return (uint64_t)(a % b);
    case SDFG_OP_NEG: return -in[0];
    case SDFG_OP_ABS: return a < 0 ? -in[0] : in[0];
    case SDFG_OP_MIN: return in[b < a];
    case SDFG_OP_MAX: return in[b > a];
    case SDFG_OP_AND: return in[0] & in[1];
    case SDFG_OP_OR: return in[0] | in[1];
    case SDFG_OP_XOR: return in[0] ^ in[1];
    case SDFG_OP_NOT: return ~in[0];
    case SDFG_OP_SHL: return in[0] << count;
    case SDFG_OP_SHR: return (uint64_t)(a >> count);
    case SDFG_OP_CHECKED_ADD: return checked(m, a + b);
    case SDFG_OP_CHECKED_MUL: return checked(m, a * b);
    case SDFG_OP_EQ: return a == b;
    case SDFG_OP_NE: return a != b;
    case SDFG_OP_LT: return a < b;
    default: return a <= b;
    }
}

/* A value out of range gives the lowest integer, as it does on x86. */
static uint64_t truncated(sdfg_scalar to, double value)
{
    double limit = sdfg_size(to) < 8 && to != SDFG_U32 ? 0x1p31 : 0x1p63;
    if (to == SDFG_U64 && value >= limit && value < 2 * limit)
        return (uint64_t)value;
    return (uint64_t)(int64_t)(fabs(value) < limit ? value : -limit);
}

static uint64_t cast(sdfg_scalar to, sdfg_scalar from, uint64_t bits)
{
    if (sdfg_is_float(from))
        return sdfg_is_float(to) ? sdfg_from_double(to, sdfg_as_double(from, bits))
                                 : truncated(to, sdfg_as_double(from, bits));
    if (!sdfg_is_float(to))
        return bits;
    return sdfg_from_double(to, to == SDFG_F32 ? (float)as_integer(from, bits)
                                               : (double)as_integer(from, bits));
}

uint64_t sdfg_operate(sdfg_machine *m, const sdfg_node *node, const uint64_t in[3])
{
    sdfg_scalar to = node->type.scalar, from = node->inputs[0]->type.scalar;
    uint64_t bits = node->op == SDFG_OP_BLEND     ? in[in[0] ? 1 : 2]
                    : node->op == SDFG_OP_BITCAST ? in[0]
                    : node->op == SDFG_OP_CAST    ? cast(to, from, in[0])
                    : sdfg_is_float(from)         ? operate_on_floats(node->op, from, in)
                                                  : operate_on_integers(m, node->op, from, in);
    return sdfg_extend(to, sdfg_ops[node->op].result == SDFG_RESULT_TEST ? -bits : bits);
}

/* clang-format off */
#define ONE_ARGUMENT(X)                                                                            \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf)       \
    X(erfc) X(exp) X(exp2) X(expm1) X(floor) X(log) X(log10) X(log1p) X(log2) X(nearbyint)         \
    X(rint) X(round) X(sin) X(sinh) X(tan) X(tanh) X(tgamma) X(trunc)
/* clang-format on */
#define TWO_ARGUMENTS(X)                                                                           \
    X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(remainder)

static const struct {
    const char *name;
    double (*one)(double), (*two)(double, double);
    float (*one_float)(float), (*two_floats)(float, float);
} functions[] = {
#define X(name) {#name, .one = name}, {#name "f", .one_float = name##f},
    ONE_ARGUMENT(X)
#undef X
#define X(name) {#name, .two = name}, {#name "f", .two_floats = name##f},
        TWO_ARGUMENTS(X)
#undef X
};

uint64_t sdfg_call_maths(sdfg_machine *m, const sdfg_node *node, const uint64_t in[3])
{
    const char *name = node->attributes[SDFG_CMATH_FUNCTION].text;
    sdfg_scalar type = node->type.scalar;
    double a = sdfg_as_double(type, in[0]), b = sdfg_as_double(type, in[1]);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!strcmp(functions[i].name, name))
            return sdfg_from_double(type, functions[i].one   ? functions[i].one(a)
                                          : functions[i].two ? functions[i].two(a, b)
                                          : functions[i].one_float
                                              ? functions[i].one_float((float)a)
                                              : functions[i].two_floats((float)a, (float)b));
    sdfg_fault(m, "the interpreter does not have the function '%s'", name);
    return 0;
}
