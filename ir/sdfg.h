/* A region as a stateful dataflow multigraph: control flow, with a dataflow graph at each leaf.
 *
 * This is also the builder: constructors return detached statements, and the functions under
 * "Edits" are the only ones that link and unlink them. Everything lives in the region's arena.
 */
#ifndef SDFG_IR_SDFG_H
#define SDFG_IR_SDFG_H

#include "ir/arena.h"
#include "ir/node.h"

/* enumerator, name */
#define SDFG_STMTS(X)                                                                              \
    X(SEQUENCE, "sequence")                                                                        \
    X(BLOCK, "block")       /* `value` is a store or a library node; see nests */                  \
    X(ASSIGN, "assignment") /* var = value */                                                      \
    X(IF, "if_else")        /* `value` picks the first or the last of its two sequences */         \
    X(WHILE, "while")       /* repeats its children until a Break */                               \
    X(BREAK, "break")       /* leaves the innermost loop, which is a While */                      \
    X(RETURN, "return")     /* ends a part, with the i64 `value`: see `entry`, `check` */          \
    X(TRAP, "trap")         /* a guard must keep execution from coming here; `reason` says why */  \
    X(FOR, "for")           /* `var` runs over [begin, end), both evaluated once */                \
    X(MAP, "map")           /* a For with independent iterations; what it assigns is private */    \
    X(REDUCE, "reduce")     /* a Map but for integer sums, products and extremes in scalars */     \
    X(STATES, "states")     /* unstructured: starts in its first State */                          \
    X(STATE, "state")       /* known by `label`; running off its end leaves the States */          \
    X(EDGE, "interstate_edge") /* goes to the State of `label`; nothing follows it */

typedef enum {
#define X(id, name) SDFG_##id,
    SDFG_STMTS(X)
#undef X
        SDFG_STMT_COUNT
} sdfg_stmt_kind;

typedef enum {
    SDFG_SEQUENTIAL,
    SDFG_VECTOR,  /* a Map that steps by whole vectors, or a Reduce for the back end to vectorise */
    SDFG_THREADS, /* a Map whose `value` is the estimated cycles of all its iterations, an i64 */
    SDFG_GPU_GRID,
    SDFG_GPU_BLOCK,
    SDFG_SCHEDULE_COUNT
} sdfg_schedule;

typedef struct {
    int line, column; /* 0 if not known */
    uint64_t handle;  /* the compiler's own name for the place; not saved */
} sdfg_source;

typedef struct sdfg_metadata {
    const char *key, *value;
    const struct sdfg_metadata *next;
} sdfg_metadata;

/* Metadata of a loop: the count in its `#pragma GCC unroll`. */
#define SDFG_KEY_UNROLL "unroll"

typedef struct sdfg_stmt sdfg_stmt;
struct sdfg_stmt {
    int id;
    sdfg_stmt_kind kind;
    sdfg_source source;
    const sdfg_metadata *metadata;
    sdfg_stmt *parent, *prev, *next, *first, *last;
    sdfg_var *var;
    const sdfg_node *value;
    const sdfg_sym *begin, *end;
    sdfg_schedule schedule;
    int label;
    const char *reason;
};

/* A condition on the inputs that the optimised versions rely on. */
typedef struct {
    const sdfg_sym *condition;
    const char *text; /* what it means, in the user's terms */
    /* NULL, or a bool that must hold too. It may read memory, once all conditions have passed. */
    const sdfg_node *test;
    /* NULL, or a sequence that runs first. It loads, but stores nothing. It fails the guard at a
     * Trap, or else leaves in `ends` the least and the greatest value that the body will give
     * `scanned`. Later guards may read those. A guard with `scanned` alone is there for the sake of
     * that scan. */
    sdfg_stmt *scan;
    sdfg_var *scanned, *ends[2];
} sdfg_guard;

/* A version of the body for one target, or a GPU kernel of one. */
typedef struct {
    const char *name;
    sdfg_stmt *body;
} sdfg_part;

struct sdfg {
    sdfg_arena *arena;
    const char *function, *file; /* where the region comes from */
    sdfg_source source;
    bool relaxed;     /* floating-point operations may be reordered */
    bool keeps_errno; /* maths functions set errno */
    SDFG_LIST(sdfg_var *) vars;

    /* Runs in place of the nest, first: loads inputs, and may Return 0 to have the original run.
     * It has only assignments to inputs and Ifs around one Return, and no CHOOSE. */
    sdfg_stmt *entry;
    /* Returns 0, or the number from 1 of a guard that fails. Writes the estimates.
     * A version may Return such a number too, before its first store. */
    sdfg_stmt *check;
    sdfg_stmt *body;
    SDFG_LIST(sdfg_guard) guards;
    SDFG_LIST(sdfg_part) parts;

    const char *failure; /* once set, the graph may be wrong and must be dropped */
    bool forced;         /* passes ignore profitability; not saved */
    sdfg_source here;    /* new statements get this source */
    int next_id;         /* statements and nodes share one series of ids */
    int sym_count;
    struct sdfg_sym_entry **sym_table;
};

/* With an empty entry, check and body. */
sdfg *sdfg_create(const char *function, const char *file);
void sdfg_destroy(sdfg *g);
const char *sdfg_stmt_name(sdfg_stmt_kind kind);
/* `sym`; but if that is unknown, the region fails and this gives zero. */
const sdfg_sym *sdfg_known(sdfg *g, const sdfg_sym *sym);

/* Containers. The name is copied. */
sdfg_var *sdfg_new_var(sdfg *g, const char *name, sdfg_type type, sdfg_role role);
/* A new container like `var`. */
sdfg_var *sdfg_twin_var(sdfg *g, const sdfg_var *var);
/* A counter for values in [begin, end). */
sdfg_var *sdfg_new_counter(sdfg *g, const char *name, const sdfg_sym *begin, const sdfg_sym *end);
/* The region's one container of role SDFG_THREAD_COUNT or SDFG_SCRATCH. */
sdfg_var *sdfg_ambient(sdfg *g, sdfg_role role);

/* Statements */
sdfg_stmt *sdfg_new_stmt(sdfg *g, sdfg_stmt_kind kind);
sdfg_stmt *sdfg_assign(sdfg *g, sdfg_var *var, const sdfg_node *value);
sdfg_stmt *sdfg_block(sdfg *g, const sdfg_node *sink);
sdfg_stmt *sdfg_if(sdfg *g, const sdfg_node *test);
/* if (test) { only } */
sdfg_stmt *sdfg_when(sdfg *g, const sdfg_node *test, sdfg_stmt *only);
sdfg_stmt *sdfg_return(sdfg *g, int value);
sdfg_stmt *sdfg_trap(sdfg *g, const char *reason);
sdfg_stmt *sdfg_loop(sdfg *g, sdfg_stmt_kind kind, sdfg_var *counter, const sdfg_sym *begin,
                     const sdfg_sym *end);
/* A loop with a new counter. */
sdfg_stmt *sdfg_new_loop(sdfg *g, sdfg_stmt_kind kind, const char *name, const sdfg_sym *begin,
                         const sdfg_sym *end);
/* Appends to `parent` the assignment of a sym to a new i64, and returns its symbol. That keeps what
 * is built on it small, and computes it once. */
const sdfg_sym *sdfg_let(sdfg *g, sdfg_stmt *parent, const char *name, const sdfg_sym *value);
/* The same for any value, and its read. A constant or a read of what cannot change stays itself. */
const sdfg_node *sdfg_hold(sdfg *g, sdfg_stmt *parent, const char *name, const sdfg_node *value);
/* The assignment of new memory to a new container of role SDFG_TEMPORARY. */
sdfg_stmt *sdfg_temporary(sdfg *g, const char *name, const sdfg_sym *bytes);
/* A deep copy with new ids, on the same containers. */
sdfg_stmt *sdfg_copy(sdfg *g, const sdfg_stmt *stmt);
void sdfg_annotate(sdfg *g, sdfg_stmt *stmt, const char *key, const char *value);
const char *sdfg_annotation(const sdfg_stmt *stmt, const char *key);

void sdfg_inherit_metadata(sdfg *g, sdfg_stmt *stmt, const sdfg_stmt *from);

/* Edits. Each takes `stmt` from where it was, and returns it. */
sdfg_stmt *sdfg_detach(sdfg_stmt *stmt);
sdfg_stmt *sdfg_append(sdfg_stmt *parent, sdfg_stmt *stmt);
sdfg_stmt *sdfg_prepend(sdfg_stmt *parent, sdfg_stmt *stmt);
sdfg_stmt *sdfg_insert_before(sdfg_stmt *place, sdfg_stmt *stmt);
sdfg_stmt *sdfg_insert_after(sdfg_stmt *place, sdfg_stmt *stmt);
/* Moves all children of `from` to the end of `to`, or to just before `place`. */
void sdfg_append_children(sdfg_stmt *to, sdfg_stmt *from);
void sdfg_insert_children(sdfg_stmt *place, sdfg_stmt *from);
/* Puts the children of `sequence` where `old` is. */
void sdfg_replace_with_children(sdfg_stmt *old, sdfg_stmt *sequence);

/* Finding one's way */
bool sdfg_is_counted(const sdfg_stmt *stmt);                       /* For, Map or Reduce */
bool sdfg_is_loop(const sdfg_stmt *stmt);                          /* those, or While */
bool sdfg_contains(const sdfg_stmt *outer, const sdfg_stmt *stmt); /* or is */
bool sdfg_has_inner_loop(const sdfg_stmt *stmt);
bool sdfg_is_in_map(const sdfg_stmt *stmt); /* or is one */
sdfg_stmt *sdfg_enclosing_loop(const sdfg_stmt *stmt);
/* The counted loop that is all of the body of `loop`, or NULL. */
sdfg_stmt *sdfg_only_child(const sdfg_stmt *loop);
/* end - begin, which may be negative */
const sdfg_sym *sdfg_trips(sdfg *g, const sdfg_stmt *loop);
/* The statement after `stmt` in a walk of `root` in source order, or NULL. */
sdfg_stmt *sdfg_next_nested(const sdfg_stmt *root, const sdfg_stmt *stmt);

/* The body may move or remove `child`. */
#define SDFG_EACH_CHILD(child, parent)                                                             \
    for (sdfg_stmt *child = (parent)->first, *child##_next = child ? child->next : NULL; child;    \
         child = child##_next, child##_next = child ? child->next : NULL)

/* `root` and everything in it. The body must leave `stmt` in its place. */
#define SDFG_EACH_NESTED(stmt, root)                                                               \
    for (sdfg_stmt *stmt = (sdfg_stmt *)(root); stmt; stmt = sdfg_next_nested(root, stmt))

#endif
