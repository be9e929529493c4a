/* Symbolic integers: polynomials over atoms, in one canonical form.
 *
 * A sym denotes a mathematical integer. Width and wrap-around are explicit, as WRAP atoms. Syms are
 * immutable and unique in their region, so equal ones have equal addresses. NULL means "unknown":
 * every constructor passes it on, and returns it when a result would exceed the limits below.
 * Conditions are syms that are 0 or 1.
 */
#ifndef SDFG_IR_SYM_H
#define SDFG_IR_SYM_H

#include "ir/type.h"

#include <stdio.h>

typedef struct sdfg sdfg;
typedef struct sdfg_sym sdfg_sym;

/* Far above what subscripts and bounds need, and low enough to keep every walk short. */
enum { SDFG_MAX_DEGREE = 8, SDFG_MAX_TERMS = 96, SDFG_MAX_WEIGHT = 3000 };

/* enumerator, name, arguments */
#define SDFG_ATOMS(X)                                                                              \
    X(SYMBOL, "symbol", 0)     /* a container; a u64 or ptr is read as an i64 */                   \
    X(WRAP, "wrap", 1)         /* reduced to the values of `type` */                               \
    X(WIDE, "wide", 1)         /* its argument, which may not fit an i64 */                        \
    X(DIV, "div", 2)           /* truncates; a divisor of 0 counts as 1 */                         \
    X(MOD, "mod", 2)           /* the remainder of that */                                         \
    X(FLOORDIV, "floordiv", 2) /* rounds down; a divisor below 1 counts as 1 */                    \
    X(MIN, "min", 2)                                                                               \
    X(MAX, "max", 2)                                                                               \
    X(SELECT, "select", 3)                                                                         \
    X(GE0, "ge0", 1) /* this one and those after it are conditions */                              \
    X(EQ0, "eq0", 1)                                                                               \
    X(NE0, "ne0", 1)                                                                               \
    X(AND, "and", 2)                                                                               \
    X(OR, "or", 2)

typedef enum {
#define X(id, name, arity) SDFG_ATOM_##id,
    SDFG_ATOMS(X)
#undef X
        SDFG_ATOM_COUNT
} sdfg_atom_kind;

typedef struct sdfg_atom {
    sdfg_atom_kind kind;
    sdfg_scalar type; /* of a WRAP */
    sdfg_var *var;    /* of a SYMBOL */
    const sdfg_sym *args[3];
    int id;
    const sdfg_sym *sym; /* this atom alone */
} sdfg_atom;

/* coefficient * atoms[0] * atoms[1] ..., the atoms in order of id */
typedef struct {
    int64_t coefficient;
    int degree;
    const sdfg_atom *atoms[SDFG_MAX_DEGREE];
} sdfg_term;

struct sdfg_sym {
    int id;
    int count;              /* 0 for the number zero */
    const sdfg_term *terms; /* highest degree first, so a constant term is last */
    int weight;             /* how many terms and atoms it has when written out */
    sdfg_range range;
    /* Whether 64-bit arithmetic gives its value, modulo 2^64: it has no WIDE and no WRAP to u64. */
    bool computable;
};

const char *sdfg_atom_name(sdfg_atom_kind kind);
int sdfg_atom_arity(sdfg_atom_kind kind);

/* Arithmetic */
const sdfg_sym *sdfg_int(sdfg *g, int64_t value);
const sdfg_sym *sdfg_symbol(sdfg *g, sdfg_var *var);
const sdfg_sym *sdfg_add(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_sub(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_mul(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_plus(sdfg *g, const sdfg_sym *a, int64_t b);
const sdfg_sym *sdfg_times(sdfg *g, const sdfg_sym *a, int64_t b);
const sdfg_sym *sdfg_div(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_mod(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_floordiv(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_ceildiv(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_min(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_max(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_abs(sdfg *g, const sdfg_sym *a);
const sdfg_sym *sdfg_wrap(sdfg *g, sdfg_scalar type, const sdfg_sym *a);
const sdfg_sym *sdfg_widen(sdfg *g, const sdfg_sym *a);
/* Equal to `a` modulo 2^(8 * bytes), without the wraps that make no difference to that. */
const sdfg_sym *sdfg_modular(sdfg *g, const sdfg_sym *a, int bytes);

/* Conditions. An argument that is not one counts as true unless it is 0. */
const sdfg_sym *sdfg_ge0(sdfg *g, const sdfg_sym *a);
const sdfg_sym *sdfg_eq0(sdfg *g, const sdfg_sym *a);
const sdfg_sym *sdfg_ne0(sdfg *g, const sdfg_sym *a);
const sdfg_sym *sdfg_le(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_lt(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_not(sdfg *g, const sdfg_sym *a);
const sdfg_sym *sdfg_and(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_or(sdfg *g, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_select(sdfg *g, const sdfg_sym *test, const sdfg_sym *a, const sdfg_sym *b);

/* The constructor above for the kind, type, container and arguments of `shape`. */
const sdfg_sym *sdfg_apply(sdfg *g, const sdfg_atom *shape);
/* The sum of `count` terms in any order. It sorts them in place. */
const sdfg_sym *sdfg_sum(sdfg *g, sdfg_term *terms, int count);
const sdfg_sym *sdfg_term_sym(sdfg *g, const sdfg_term *term);

/* Questions. NULL is no constant and no atom, and mentions nothing. */
bool sdfg_is_constant(const sdfg_sym *a, int64_t *value);
bool sdfg_equals(const sdfg_sym *a, int64_t value);
int64_t sdfg_constant_term(const sdfg_sym *a);
/* The greatest common divisor of the coefficients; 0 for zero. */
int64_t sdfg_content(const sdfg_sym *a);
int64_t sdfg_gcd(int64_t a, int64_t b);
const sdfg_atom *sdfg_as_atom(const sdfg_sym *a);
bool sdfg_divides_by_variable(const sdfg_atom *atom);

typedef bool sdfg_var_test(void *context, sdfg_var *var);
/* Whether `test` holds for any container in it; stops at the first. */
bool sdfg_sym_any(const sdfg_sym *a, sdfg_var_test *test, void *context);
bool sdfg_mentions(const sdfg_sym *a, const sdfg_var *var);

/* a = *factor * atom + *rest, where no term of *rest has the atom. */
void sdfg_split(sdfg *g, const sdfg_sym *a, const sdfg_atom *atom, const sdfg_sym **factor,
                const sdfg_sym **rest);
/* How much `a` grows when `var` grows by one, or NULL if that depends on `var`. */
const sdfg_sym *sdfg_slope(sdfg *g, const sdfg_sym *a, sdfg_var *var);
/* Returns q, with a = q * divisor + *rest and as much as possible in q. */
const sdfg_sym *sdfg_quotient(sdfg *g, const sdfg_sym *a, const sdfg_sym *divisor,
                              const sdfg_sym **rest);

/* Rebuilds `a` in `g`, with what `map` gives for each atom of its terms. `map` may descend with
 * sdfg_map_arguments. `a` may belong to another region if every symbol is replaced. */
typedef const sdfg_sym *sdfg_atom_map(sdfg *g, const sdfg_atom *atom, void *context);
const sdfg_sym *sdfg_map_atoms(sdfg *g, const sdfg_sym *a, sdfg_atom_map *map, void *context);
const sdfg_sym *sdfg_map_arguments(sdfg *g, const sdfg_atom *atom, sdfg_atom_map *map,
                                   void *context);
const sdfg_sym *sdfg_replace(sdfg *g, const sdfg_sym *a, const sdfg_var *var,
                             const sdfg_sym *value);

#endif
