#include "ir/type.h"

static const struct {
    const char *name;
    int bytes;
    bool is_signed;
} scalars[] = {
#define X(id, name, bytes, is_signed) {name, bytes, is_signed},
    SDFG_SCALARS(X)
#undef X
};

const char *sdfg_scalar_name(sdfg_scalar scalar)
{
    return scalars[scalar].name;
}

const char *sdfg_role_name(sdfg_role role)
{
    static const char *const names[SDFG_ROLE_COUNT] = {
        "local", "merge", "counter", "input", "output", "thread_count", "scratch", "temporary"};
    return names[role];
}

int sdfg_size(sdfg_scalar scalar)
{
    return scalars[scalar].bytes;
}

bool sdfg_is_signed(sdfg_scalar scalar)
{
    return scalars[scalar].is_signed;
}

bool sdfg_is_float(sdfg_scalar scalar)
{
    return scalar == SDFG_F32 || scalar == SDFG_F64;
}

sdfg_scalar sdfg_integer(int bytes, bool is_signed)
{
    for (sdfg_scalar scalar = SDFG_I8; scalar <= SDFG_U64; scalar++)
        if (sdfg_size(scalar) == bytes && sdfg_is_signed(scalar) == is_signed)
            return scalar;
    return SDFG_VOID;
}

sdfg_range sdfg_values(sdfg_scalar scalar)
{
    if (scalar == SDFG_BOOL)
        return (sdfg_range){0, 1};
    sdfg_wide count = (sdfg_wide)1 << (8 * sdfg_size(scalar));
    if (sdfg_is_signed(scalar) || scalar == SDFG_PTR)
        return (sdfg_range){-count / 2, count / 2 - 1};
    return (sdfg_range){0, count - 1};
}

uint64_t sdfg_extend(sdfg_scalar scalar, uint64_t bits)
{
    int spare = scalar == SDFG_BOOL || scalar == SDFG_VOID ? 63 : 64 - 8 * sdfg_size(scalar);
    bool has_sign = sdfg_is_signed(scalar) && !sdfg_is_float(scalar);
    return has_sign ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

bool sdfg_within(sdfg_range inner, sdfg_range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}
