/* Private to lifting: the state that its parts share. */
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
    int statements = 0;

    /* lift-values.cc */
    const sdfg_node *refuse(const char *reason);
    bool is_inside(basic_block bb) const;
    bool is_used_outside(tree name) const;
    sdfg_scalar scalar_of(tree type);
    sdfg_var *container(tree name);
    const sdfg_node *value(tree operand);
    const sdfg_node *address_of(tree reference);
    const sdfg_node *operation(tree_code code, tree type, tree a, tree b, tree c);
    const sdfg_node *convert(sdfg_scalar scalar, const sdfg_node *from);
    void assign(tree target, const sdfg_node *from);
    void assign(sdfg_var *var, const sdfg_node *from)
    {
        sdfg_append(out, sdfg_assign(g, var, from));
    }

    void emit(sdfg_opcode opcode, std::vector<const sdfg_node *> inputs,
              const sdfg_attribute *attributes = nullptr)
    {
        sdfg_append(out, sdfg_block(g, sdfg_library(g, opcode, sdfg_one(SDFG_VOID), inputs.size(),
                                                    inputs.data(), attributes)));
    }

    /* lift-objects.cc */
    void begin_object(gimple *stmt);
    void end_object(tree object);
    void copy_object(const sdfg_node *to, tree from);

    /* lift-calls.cc */
    void lift_call(gcall *call);
    void lift_return(greturn *stmt);
    void lift_dead_end(basic_block bb);

    /* lift-complex.cc */
    std::vector<tree> parts_of(tree operand); /* itself, unless it is complex */
    void lift_complex(gassign *stmt);

private:
    std::map<tree, std::vector<tree>> parts;
    std::map<tree, std::vector<gimple *>> mentions; /* of local objects, in the whole function */
    bool saved_stack = false;

    sdfg_var *add_input(tree source, const char *name, sdfg_scalar scalar);
    const sdfg_node *address(tree base, tree offset, poly_int64 bits);
    sdfg_memlet memlet(tree reference);
    const sdfg_node *load(tree reference);
    const sdfg_node *arithmetic(sdfg_op op, tree type, const sdfg_node *a, const sdfg_node *b);
    const sdfg_node *comparison(tree_code code, const sdfg_node *a, const sdfg_node *b);

    sdfg_var *address_of_object(tree object);
    const std::vector<gimple *> &mentions_of(tree object);
    bool outlives_nest(tree object, gimple_stmt_iterator at, std::set<basic_block> &seen) const;
    const sdfg_node *new_object(const char *name, tree bytes);
    sdfg_attribute element_of(tree like, tree bytes);
    void transfer(const sdfg_node *to, const sdfg_node *from, tree bytes, tree like,
                  bool may_overlap = false);

    const sdfg_node *maths_call(gcall *call);
    bool memory_call(gcall *call);
    bool other_call(gcall *call);
    const sdfg_node *argument(gcall *call, int position, const sdfg_var *parameter);
    void helper_call(gcall *call, const region &helper);
};

/* The user's word for a value, or for what it was loaded or computed from. */
const char *name_of(tree t);

/* VOID if the graph has no such type. */
sdfg_scalar scalar_in_memory(tree type);

#endif
