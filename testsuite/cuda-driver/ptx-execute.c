#include "testsuite/cuda-driver/memory.h"
#include "testsuite/cuda-driver/ptx.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

typedef struct {
    uint64_t number;
    uint64_t *registers;
    const char *parameters;
    const ptx_instruction *now;
} thread;

static bool has(const thread *t, ptx_modifier modifier)
{
    return t->now->modifiers >> modifier & 1;
}

static uint64_t raw(const thread *t, int operand)
{
    return t->registers[t->now->operands[operand].reg] + t->now->operands[operand].constant;
}

static wide extended(uint64_t bits, ptx_type type)
{
    int spare = 64 - type.bits;
    return type.kind == 's' ? (wide)((int64_t)(bits << spare) >> spare)
                            : (wide)(bits << spare >> spare);
}

static wide integer(const thread *t, int operand)
{
    return extended(raw(t, operand), t->now->source_type);
}

static float flushed(const thread *t, float value)
{
    return has(t, WITH_ftz) && fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

/* A double holds any float, and a float result of + - * / or sqrt rounds the same through it. */
static double real(const thread *t, int operand)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } value = {raw(t, operand)};
    return t->now->source_type.bits == 32 ? flushed(t, value.f32) : value.f64;
}

static uint64_t encoded(const thread *t, double result)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } value = {0};
    if (t->now->type.bits == 32)
        value.f32 = flushed(t, (float)result);
    else
        value.f64 = result;
    return value.bits;
}

static bool compare(const thread *t)
{
    bool floats = t->now->type.kind == 'f';
    bool less = floats ? real(t, 1) < real(t, 2) : integer(t, 1) < integer(t, 2);
    bool equal = floats ? real(t, 1) == real(t, 2) : integer(t, 1) == integer(t, 2);
    bool unordered = floats && isunordered(real(t, 1), real(t, 2));
    int test = __builtin_ctzll(t->now->modifiers);
    if (test > WITH_nan || t->now->count != 3)
        fault("unknown form of setp");
    if (test >= WITH_num)
        return unordered == (test == WITH_nan);
    const bool ordered[] = {equal, !equal, less, less || equal, !less && !equal, !less};
    return unordered ? test >= WITH_equ : ordered[test % WITH_equ];
}

static uint64_t convert(const thread *t)
{
    ptx_type to = t->now->type;
    if (t->now->source_type.kind != 'f' && to.kind != 'f')
        return (uint64_t)extended((uint64_t)integer(t, 1), to);
    if (t->now->source_type.kind != 'f')
        return encoded(t, to.bits == 32 ? (float)integer(t, 1) : (double)integer(t, 1));
    double value = has(t, WITH_rzi) ? trunc(real(t, 1)) : real(t, 1);
    if (to.kind == 'f')
        return encoded(t, value);
    wide end = (wide)1 << (to.bits - (to.kind == 's')), low = to.kind == 's' ? -end : 0;
    if (isnan(value))
        return 0;
    return (uint64_t)(value >= (double)end ? end - 1 : value < (double)low ? low : (wide)value);
}

static double real_result(const thread *t)
{
    double a = real(t, 1), b = real(t, 2), c = real(t, 3);
    switch (t->now->opcode) {
    case OP_add: return a + b;
    case OP_sub: return a - b;
    case OP_mul: return a * b;
    case OP_div: return a / b;
    case OP_rcp: return 1 / a;
    case OP_sqrt: return sqrt(a);
    case OP_neg: return -a;
    case OP_abs: return fabs(a);
    case OP_min: return fmin(a, b);
    case OP_max: return fmax(a, b);
    case OP_fma: return t->now->type.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    default: fault("unknown floating-point form of an instruction");
    }
}

static uint64_t ones(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static uint64_t permute(const thread *t)
{
    uint64_t bytes = raw(t, 2) << 32 | (uint32_t)raw(t, 1), result = 0;
    for (int i = 0; i < 4; i++) {
        uint64_t choice = raw(t, 3) >> 4 * i;
        int8_t byte = (int8_t)(bytes >> 8 * (choice & 7));
        result |= (uint64_t)(uint8_t)(choice & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

static uint64_t field(const thread *t)
{
    bool inserts = t->now->opcode == OP_bfi;
    uint64_t start = raw(t, 2 + inserts) & 0xff, length = raw(t, 3 + inserts) & 0xff;
    if (start >= 64 || !length || length > 64)
        fault("unknown form of a bit-field instruction");
    uint64_t mask = ones(length) << start;
    if (inserts)
        return (raw(t, 2) & ~mask) | (raw(t, 1) << start & mask);
    return (uint64_t)extended((uint64_t)(integer(t, 1) >> start),
                              (ptx_type){t->now->type.kind, (int)length});
}

static uint64_t dot_product(const thread *t)
{
    int count = t->now->opcode == OP_dp4a ? 4 : 2, bits = 32 / count;
    uint64_t sum = raw(t, 3), bytes = raw(t, 2) >> (has(t, WITH_hi) ? 16 : 0);
    for (int i = 0; i < count; i++)
        sum += (uint64_t)(extended(raw(t, 1) >> bits * i, (ptx_type){t->now->type.kind, bits}) *
                          extended(bytes >> 8 * i, (ptx_type){t->now->source_type.kind, 8}));
    return sum;
}

static uint64_t integer_result(const thread *t)
{
    wide a = integer(t, 1), b = integer(t, 2);
    uint32_t count = (uint32_t)raw(t, 2);
    switch (t->now->opcode) {
    case OP_add: return (uint64_t)(a + b);
    case OP_sub: return (uint64_t)(a - b);
    case OP_mul:
    case OP_mad: {
        __extension__ unsigned __int128 product = (unsigned __int128)a * (unsigned __int128)b;
        return (uint64_t)(product >> (has(t, WITH_hi) ? t->now->type.bits : 0)) +
               (t->now->opcode == OP_mad ? raw(t, 3) : 0);
    }
    case OP_div: return b ? (uint64_t)(a / b) : UINT64_MAX;
    case OP_rem: return b ? (uint64_t)(a % b) : UINT64_MAX;
    case OP_neg: return (uint64_t)-a;
    case OP_abs: return (uint64_t)(a < 0 ? -a : a);
    case OP_min: return (uint64_t)(a < b ? a : b);
    case OP_max: return (uint64_t)(a > b ? a : b);
    case OP_and: return (uint64_t)(a & b);
    case OP_or: return (uint64_t)(a | b);
    case OP_xor: return (uint64_t)(a ^ b);
    case OP_not: return (uint64_t)~a;
    case OP_shl: return count < 64 ? (uint64_t)a << count : 0;
    case OP_shr: return (uint64_t)(a >> (count < 64 ? count : 64));
    case OP_shf: {
        uint64_t pair = (uint64_t)b << 32 | (uint64_t)a, by = raw(t, 3) & 31;
        return has(t, WITH_l) ? pair << by >> 32 : pair >> by;
    }
    case OP_bfe:
    case OP_bfi: return field(t);
    case OP_dp2a:
    case OP_dp4a: return dot_product(t);
    case OP_prmt: return permute(t);
    default: fault("unknown integer form of an instruction");
    }
}

static void set(thread *t, int operand, uint64_t value)
{
    t->registers[t->now->operands[operand].reg] = value;
}

static void access_memory(thread *t)
{
    int lanes = t->now->count - 1;
    size_t size = (size_t)t->now->type.bits / 8;
    char bytes[PTX_MAX_OPERANDS * sizeof(uint64_t)];
    if (t->now->opcode == OP_st) {
        for (int i = 0; i < lanes; i++)
            memcpy(bytes + i * size, &(uint64_t){raw(t, 1 + i)}, size);
        device_write(t->number, raw(t, 0), bytes, lanes * size);
        return;
    }
    if (has(t, WITH_param))
        memcpy(bytes, t->parameters + raw(t, lanes), lanes * size);
    else
        device_read(t->number, raw(t, lanes), bytes, lanes * size);
    for (int i = 0; i < lanes; i++) {
        uint64_t value = 0;
        memcpy(&value, bytes + i * size, size);
        set(t, i, (uint64_t)extended(value, t->now->type));
    }
}

/* A move also packs a vector into a register, and unpacks one. */
static void move(thread *t)
{
    int parts = t->now->count - 1, bits = t->now->type.bits / parts;
    uint64_t whole = t->now->first_is_vector ? raw(t, parts) : 0;
    for (int i = 0; i < parts; i++)
        if (t->now->first_is_vector)
            set(t, i, whole >> bits * i);
        else
            whole |= (raw(t, 1 + i) & ones((uint64_t)bits)) << bits * i;
    if (!t->now->first_is_vector)
        set(t, 0, whole);
}

static void run(thread *t, const ptx_kernel *kernel)
{
    for (uint64_t next = 0; next < (uint64_t)kernel->instruction_count;) {
        const ptx_instruction *now = t->now = &kernel->instructions[next++];
        if (now->guard >= 0 && (t->registers[now->guard] & 1) == now->guard_negated)
            continue;
        switch (now->opcode) {
        case OP_ret: return;
        case OP_bra: next = raw(t, 0); break;
        case OP_ld:
        case OP_st: access_memory(t); break;
        case OP_cvta:
        case OP_mov: move(t); break;
        case OP_cvt: set(t, 0, convert(t)); break;
        case OP_setp: set(t, 0, compare(t)); break;
        case OP_selp: set(t, 0, raw(t, raw(t, 3) & 1 ? 1 : 2)); break;
        default: set(t, 0, now->type.kind == 'f' ? encoded(t, real_result(t)) : integer_result(t));
        }
    }
    fault("kernel %s runs off its end", kernel->name);
}

void ptx_launch(const ptx_kernel *kernel, const unsigned grid[3], const unsigned block[3],
                const char *parameters)
{
    static uint64_t threads_so_far;
    size_t bytes = sizeof(uint64_t) * (size_t)kernel->register_count;
    thread t = {.registers = malloc(bytes), .parameters = parameters};
    uint64_t count = 1;
    if (!t.registers)
        fault("out of memory");
    for (int axis = 0; axis < 3; axis++)
        count *= (uint64_t)grid[axis] * block[axis];
    device_begin_launch(threads_so_far + 1);
    for (uint64_t index = 0; index < count; index++) {
        memcpy(t.registers, kernel->initial, bytes);
        uint64_t rest = index;
        for (int axis = 0; axis < 3; axis++) {
            t.registers[PTX_TID + axis] = rest % (t.registers[PTX_NTID + axis] = block[axis]);
            rest /= block[axis];
            t.registers[PTX_CTAID + axis] = rest % (t.registers[PTX_NCTAID + axis] = grid[axis]);
            rest /= grid[axis];
        }
        t.number = ++threads_so_far;
        run(&t, kernel);
    }
    free(t.registers);
}
