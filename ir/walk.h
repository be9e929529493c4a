/* The one reading visitor and the one rewriting visitor, and what is built straight on them. */
#ifndef SDFG_IR_WALK_H
#define SDFG_IR_WALK_H

#include "ir/sdfg.h"

/* Each of these stops at the first for which `test` holds, and says whether there was one. A test
 * that returns false visits everything. NULL has no nodes. */

typedef bool sdfg_node_test(void *context, const sdfg_node *node);
/* The node, its inputs and its attributes, parents first. */
bool sdfg_node_any(const sdfg_node *node, sdfg_node_test *test, void *context);
/* The containers that a node's tree reads, once per mention. */
bool sdfg_node_reads_any(const sdfg_node *node, sdfg_var_test *test, void *context);
/* Those that a statement reads, not counting its children. */
bool sdfg_stmt_reads_any(const sdfg_stmt *stmt, sdfg_var_test *test, void *context);

/* An sdfg_var_test that needs no context. */
bool sdfg_is_not_input(void *unused, sdfg_var *var);

bool sdfg_node_reads(const sdfg_node *node, const sdfg_var *var);
bool sdfg_node_has(const sdfg_node *node, sdfg_node_kind kind);
bool sdfg_node_calls(const sdfg_node *node, sdfg_opcode opcode);
/* Whether anything in `root` is a statement, or has a node, of that kind. */
bool sdfg_has_stmt(const sdfg_stmt *root, sdfg_stmt_kind kind);
bool sdfg_has_node(const sdfg_stmt *root, sdfg_node_kind kind);
bool sdfg_is_library_block(const sdfg_stmt *stmt, sdfg_opcode opcode);
bool sdfg_allocates(const sdfg_stmt *stmt);
bool sdfg_is_nest(const sdfg_stmt *stmt);
/* Whether it is a call that may read or write any memory. That is always a whole statement. */
bool sdfg_is_call(const sdfg_stmt *stmt);
/* The first nest or such call in `root`, or NULL. No analysis knows what these access. */
const sdfg_stmt *sdfg_find_opaque(const sdfg_stmt *root);

/* A set of containers. It starts zeroed, and grows as needed. */
typedef struct {
    sdfg *g;
    uint64_t *words;
    int word_count;
} sdfg_set;

sdfg_set sdfg_empty_set(sdfg *g);
sdfg_set sdfg_copy_set(const sdfg_set *set);
bool sdfg_in(const sdfg_set *set, const sdfg_var *var);
void sdfg_include(sdfg_set *set, const sdfg_var *var);
void sdfg_exclude(sdfg_set *set, const sdfg_var *var);
/* As sdfg_var_test, with the set as context. The second includes the container and gives false. */
bool sdfg_test_in(void *set, sdfg_var *var);
bool sdfg_collect(void *set, sdfg_var *var);

/* What `root` and everything in it writes, counters included; and reads. */
sdfg_set sdfg_written(sdfg *g, const sdfg_stmt *root);
sdfg_set sdfg_used(sdfg *g, const sdfg_stmt *root);

typedef SDFG_LIST(sdfg_var *) sdfg_vars;

/* What `root` needs from outside: it reads them and does not write them. In order of id. */
sdfg_vars sdfg_free_vars(sdfg *g, const sdfg_stmt *root);

/* Replaces containers and nodes, all at once. Start it as {.g = g}. It rebuilds everything in `g`,
 * so it also imports from another region, if every container is replaced. */
typedef struct sdfg_rewriter sdfg_rewriter;
typedef struct {
    const sdfg_var *from;
    sdfg_var *var;         /* everywhere */
    const sdfg_sym *sym;   /* wherever it is read; not as a base */
    const sdfg_node *node; /* wherever a node reads it; not in syms or as a base */
} sdfg_binding;

struct sdfg_rewriter {
    sdfg *g;
    SDFG_LIST(sdfg_binding) bindings;
    /* Optional, asked first about each node: its replacement, or NULL to go on as usual. */
    const sdfg_node *(*hook)(sdfg_rewriter *rewriter, const sdfg_node *node);
    void *context;
};

/* A later binding of the same container wins. */
void sdfg_bind_var(sdfg_rewriter *r, const sdfg_var *from, sdfg_var *to);
void sdfg_bind_sym(sdfg_rewriter *r, const sdfg_var *from, const sdfg_sym *to);
void sdfg_bind_node(sdfg_rewriter *r, const sdfg_var *from, const sdfg_node *to);

const sdfg_sym *sdfg_rewrite_sym(sdfg_rewriter *r, const sdfg_sym *sym);
const sdfg_node *sdfg_rewrite_node(sdfg_rewriter *r, const sdfg_node *node);
/* The same, without asking the hook about `node` itself. */
const sdfg_node *sdfg_rewrite_parts(sdfg_rewriter *r, const sdfg_node *node);
/* In place, with everything in it. Returns `root`. */
sdfg_stmt *sdfg_rewrite(sdfg_rewriter *r, sdfg_stmt *root);

/* Gives `root` new containers for all that it writes, as a second copy of a statement needs. */
void sdfg_rename_written(sdfg *g, sdfg_stmt *root);

#endif
