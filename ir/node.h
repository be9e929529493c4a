/* Dataflow: the nodes of one statement's graph, and the memlets that join them to memory.
 *
 * A node is an immutable value, so statements may share nodes, and an edit makes new ones. Each
 * statement's graph is a tree, evaluated from its inputs up. A constructor that is given an unknown
 * sym marks the region as failed, and goes on with zero.
 */
#ifndef SDFG_IR_NODE_H
#define SDFG_IR_NODE_H

#include "ir/library.h"

typedef enum {
#define SDFG_OP(id, name, arity, result) SDFG_OP_##id,
#include "ir/ops.def"
#undef SDFG_OP
    SDFG_OP_COUNT
} sdfg_op;

typedef enum {
    SDFG_RESULT_SAME,
    SDFG_RESULT_TEST,
    SDFG_RESULT_SECOND,
    SDFG_RESULT_GIVEN
} sdfg_result;

typedef struct {
    const char *name;
    int arity; /* -1: one input per lane */
    sdfg_result result;
} sdfg_op_info;
extern const sdfg_op_info sdfg_ops[SDFG_OP_COUNT];

/* An access to the bytes at base + offset. A vector's lanes are adjacent. */
typedef struct {
    sdfg_var *base;
    const sdfg_sym *offset;
    sdfg_type type;
    int alignment; /* in bytes */
    bool typed;    /* C's aliasing rules apply: a load sees no typed store of another type */
    /* NULL, or a mask with lanes of the access's size. Other lanes touch nothing, and load junk. */
    sdfg_var *predicate;
} sdfg_memlet;

typedef enum {
    SDFG_CONSTANT, /* ConstantNode: `bits`, the same in every lane */
    SDFG_SYMBOLIC, /* ConstantNode: a computable `sym`, wrapped to the node's scalar type */
    SDFG_READ,     /* AccessNode: `var` */
    SDFG_LOAD,     /* AccessNode: `memlet` */
    SDFG_STORE,    /* AccessNode: inputs[0] goes to `memlet`; void */
    SDFG_TASKLET,  /* `op` on the inputs */
    SDFG_LIBRARY,  /* `opcode` on the inputs and `attributes` */
} sdfg_node_kind;
enum { SDFG_NODE_KIND_COUNT = SDFG_LIBRARY + 1 };

const char *sdfg_node_kind_name(sdfg_node_kind kind);

struct sdfg_node {
    int id;
    sdfg_node_kind kind;
    sdfg_type type;
    int arity;
    const sdfg_node *const *inputs;
    int size;      /* nodes in its tree, with those of its attributes */
    uint64_t bits; /* an integer extended to 64 bits, or a float's encoding */
    const sdfg_sym *sym;
    sdfg_var *var;
    sdfg_memlet memlet;
    sdfg_op op;
    sdfg_opcode opcode;
    const sdfg_attribute *attributes;
};

/* A new node like `shape`, with copies of its inputs and attributes, and a new id. */
const sdfg_node *sdfg_make_node(sdfg *g, const sdfg_node *shape);

const sdfg_node *sdfg_constant(sdfg *g, sdfg_type type, uint64_t bits);
/* The constant of any type that equals a small integer. */
const sdfg_node *sdfg_number(sdfg *g, sdfg_type type, int value);
/* A constant or a read instead, where that says the same. */
const sdfg_node *sdfg_symbolic(sdfg *g, sdfg_scalar type, const sdfg_sym *sym);
const sdfg_node *sdfg_read(sdfg *g, sdfg_var *var);
const sdfg_node *sdfg_load(sdfg *g, sdfg_memlet memlet);
const sdfg_node *sdfg_store(sdfg *g, sdfg_memlet memlet, const sdfg_node *value);
/* The same for a value that may be a bool, which memory holds as a u8. */
const sdfg_node *sdfg_load_as(sdfg *g, sdfg_type type, sdfg_memlet memlet);
const sdfg_node *sdfg_store_as(sdfg *g, sdfg_memlet memlet, const sdfg_node *value);
/* A load or store like `access`, at another offset. */
const sdfg_node *sdfg_at_offset(sdfg *g, const sdfg_node *access, const sdfg_sym *offset);
const sdfg_node *sdfg_tasklet(sdfg *g, sdfg_op op, sdfg_type type, int arity,
                              const sdfg_node *const *inputs);
/* For operations whose inputs give the type. */
const sdfg_node *sdfg_unary(sdfg *g, sdfg_op op, const sdfg_node *a);
const sdfg_node *sdfg_binary(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b);
const sdfg_node *sdfg_ternary(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b,
                              const sdfg_node *c);
/* `a` itself if it has that type already. */
const sdfg_node *sdfg_cast(sdfg *g, sdfg_scalar scalar, const sdfg_node *a);
const sdfg_node *sdfg_negate_test(sdfg *g, const sdfg_node *test);
const sdfg_node *sdfg_library(sdfg *g, sdfg_opcode opcode, sdfg_type type, int arity,
                              const sdfg_node *const *inputs, const sdfg_attribute *attributes);

/* The sym of a symbolic node, of an integer constant, or of a read of a counter or an integer
 * input other than a u64; otherwise NULL. */
const sdfg_sym *sdfg_node_sym(sdfg *g, const sdfg_node *node);
bool sdfg_is_op(const sdfg_node *node, sdfg_op op);
bool sdfg_is_library(const sdfg_node *node, sdfg_opcode opcode);
/* Any node that is no library node has the form PLAIN. */
const sdfg_form *sdfg_form_of(const sdfg_node *node);
/* What the core.with nodes at the top of a tree lead to. */
const sdfg_node *sdfg_without_withs(const sdfg_node *node);
enum { SDFG_ZIP_BYTES = 16 };
/* For REVERSE and the operations after it: where a lane comes from, counting through both inputs.
 */
int sdfg_source_lane(const sdfg_node *node, int lane);
bool sdfg_same_node(const sdfg_node *a, const sdfg_node *b);
bool sdfg_same_place(const sdfg_memlet *a, const sdfg_memlet *b);
int sdfg_memlet_bytes(const sdfg_memlet *memlet);
/* base + offset */
const sdfg_sym *sdfg_address(sdfg *g, const sdfg_memlet *memlet);

/* Tasklets that compute a sym as an i64: what emitters do with symbolic nodes, offsets and
 * bounds. They evaluate everything and never trap. If `checked`, the steps that could overflow are
 * checked ones, and the sym need not be computable. */
const sdfg_node *sdfg_compute(sdfg *g, const sdfg_sym *sym, bool checked);
/* The same as a value of any integer, bool or ptr type. */
const sdfg_node *sdfg_compute_as(sdfg *g, sdfg_scalar type, const sdfg_sym *sym, bool checked);

#endif
