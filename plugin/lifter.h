/* Private to lifting: the state that its two halves share. */
#ifndef SDFG_PLUGIN_LIFTER_H
#define SDFG_PLUGIN_LIFTER_H

#include "plugin/region.h"

/* After a refusal, the methods go on with made-up values, and the graph is dropped. */
struct lifter {
    explicit lifter(region &r) : r(r), g(r.g) {}

    region &r;
    sdfg *g;
    const char *refusal = nullptr;
    sdfg_stmt *out = nullptr;
    std::map<tree, sdfg_var *> containers; /* of SSA names, and of declarations' addresses */
    std::map<tree, bool> is_stored;        /* the local variables that the nest accesses */
    bool may_access_errno = false;

    /* lift-values.cc */
    const sdfg_node *refuse(const char *reason);
    bool is_inside(basic_block bb) const;
    sdfg_scalar scalar_of(tree type);
    sdfg_var *container(tree name);
    sdfg_var *address_of_object(tree object);
    const sdfg_node *value(tree operand);
    const sdfg_node *operation(tree_code code, tree type, tree a, tree b, tree c);
    const sdfg_node *convert(sdfg_scalar scalar, const sdfg_node *from);
    void assign(tree target, const sdfg_node *from);

private:
    sdfg_var *add_input(tree source, const char *name, sdfg_scalar scalar);
    const sdfg_node *address(tree base, tree offset, poly_int64 bits);
    sdfg_memlet memlet(tree reference);
    const sdfg_node *load(tree reference);
    const sdfg_node *arithmetic(sdfg_op op, tree type, const sdfg_node *a, const sdfg_node *b);
    const sdfg_node *comparison(tree_code code, const sdfg_node *a, const sdfg_node *b);
};

#endif
