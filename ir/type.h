/* The types of values, and the containers that hold them. */
#ifndef SDFG_IR_TYPE_H
#define SDFG_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

/* enumerator, name, bytes, whether it can be negative */
#define SDFG_SCALARS(X)                                                                            \
    X(VOID, "void", 0, false)                                                                      \
    X(BOOL, "bool", 1, false)                                                                      \
    X(I8, "i8", 1, true)                                                                           \
    X(U8, "u8", 1, false)                                                                          \
    X(I16, "i16", 2, true)                                                                         \
    X(U16, "u16", 2, false)                                                                        \
    X(I32, "i32", 4, true)                                                                         \
    X(U32, "u32", 4, false)                                                                        \
    X(I64, "i64", 8, true)                                                                         \
    X(U64, "u64", 8, false)                                                                        \
    X(F32, "f32", 4, true)                                                                         \
    X(F64, "f64", 8, true)                                                                         \
    X(PTR, "ptr", 8, false)

typedef enum {
#define X(id, name, bytes, is_signed) SDFG_##id,
    SDFG_SCALARS(X)
#undef X
        SDFG_SCALAR_COUNT
} sdfg_scalar;

enum { SDFG_MAX_LANES = 64 };

/* One lane is a scalar. There are no vectors of bool or ptr: a mask is a vector of signed
 * integers, each 0 or -1. */
typedef struct {
    sdfg_scalar scalar;
    int lanes;
} sdfg_type;

/* Inclusive. An end at or past SDFG_UNBOUNDED, either way, is no limit at all. */
__extension__ typedef __int128 sdfg_wide;
typedef struct {
    sdfg_wide low, high;
} sdfg_range;
#define SDFG_UNBOUNDED ((sdfg_wide)1 << 100)

typedef enum {
    SDFG_LOCAL,   /* assigned by one statement, which has run whenever it is read */
    SDFG_MERGE,   /* assigned anywhere; as lifted, on the edges into a state that copies it first */
    SDFG_COUNTER, /* an i64 that only loops write */
    SDFG_INPUT,   /* comes from the program, or is loaded by the entry; the body never writes it */
    SDFG_OUTPUT,  /* read after the part that writes it has ended */
    SDFG_THREAD_COUNT, /* an i64, at least 1: how many threads a threaded Map may use */
    SDFG_SCRATCH,      /* a ptr to the running thread's own scratch memory, aligned to 64 bytes */
    SDFG_TEMPORARY,    /* a ptr that one stdlib.alloca assigns: no input points into its memory */
    SDFG_ROLE_COUNT
} sdfg_role;

/* A scalar or vector container. Arrays are memory, reached through containers of type ptr. One that
 * is mentioned only inside a loop keeps no value from one iteration to the next. */
typedef struct sdfg_var {
    int id;           /* its index among the region's containers */
    const char *name; /* the user's word for it, for messages; not unique */
    sdfg_type type;
    sdfg_role role;
    sdfg_range range; /* of its symbol; fixed before the symbol is first made */
    int64_t extent;   /* if not 0: it points at the start of a whole object of so many bytes */
    const uint8_t *contents; /* of that object, if they are constant; or NULL */
    int slot;                /* of an input or output: its place in the region's slots, or -1 */
} sdfg_var;

const char *sdfg_scalar_name(sdfg_scalar scalar);
const char *sdfg_role_name(sdfg_role role);
int sdfg_size(sdfg_scalar scalar);
bool sdfg_is_signed(sdfg_scalar scalar);
bool sdfg_is_float(sdfg_scalar scalar);
sdfg_scalar sdfg_integer(int bytes, bool is_signed);
/* The values of an integer, bool or ptr type; a ptr counts as an i64. */
sdfg_range sdfg_values(sdfg_scalar scalar);
/* The low bits that a type has, extended to 64 by its sign if it is an integer that has one. */
uint64_t sdfg_extend(sdfg_scalar scalar, uint64_t bits);
bool sdfg_within(sdfg_range inner, sdfg_range outer);

static inline sdfg_type sdfg_vector(sdfg_scalar scalar, int lanes)
{
    sdfg_type type = {scalar, lanes};
    return type;
}

static inline sdfg_type sdfg_one(sdfg_scalar scalar)
{
    return sdfg_vector(scalar, 1);
}

static inline bool sdfg_same_type(sdfg_type a, sdfg_type b)
{
    return a.scalar == b.scalar && a.lanes == b.lanes;
}

#endif
