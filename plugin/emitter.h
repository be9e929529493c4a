/* Lowering dataflow: GIMPLE statements for the value of a node. */
#ifndef SDFG_PLUGIN_EMITTER_H
#define SDFG_PLUGIN_EMITTER_H

#include "plugin/region.h"

tree type_of(sdfg_type type);
tree word_type();

struct emitter {
    emitter(sdfg *g, location_t place) : g(g), place(place) {}
    virtual ~emitter() = default;

    sdfg *g;
    location_t place;
    gimple_seq code = nullptr;
    std::map<const sdfg_var *, tree> values;

    void add(gimple *stmt);
    tree compute(tree_code op, tree type, tree a, tree b = nullptr, tree c = nullptr);
    /* The result of a call, if `type` is not void. */
    tree call(gcall *stmt, tree type);
    tree convert(tree type, tree from);
    /* Memory of any declared type. */
    static tree memory(tree type, tree address, int64_t offset, int alignment);
    tree load_word(tree type, tree words, int64_t index);
    void store_word(tree words, int64_t index, tree from);
    /* A new local array of so many words, by its address. */
    static tree allocate_words(int count);
    tree in_words(const std::vector<tree> &values);

    /* Null for a store. */
    tree value(const sdfg_node *node);
    tree value(const sdfg_sym *sym) { return value(sdfg_compute(g, sym, false)); }
    std::vector<tree> inputs_of(const sdfg_node *node);
    /* Whether a checked operation has overflowed since the last call; null if there was none. */
    tree take_overflow();

    /* Labels, for code that is not yet in basic blocks. */
    tree new_label() const { return create_artificial_label(place); }
    void put_label(tree label) { add(gimple_build_label(label)); }
    void jump(tree label) { add(gimple_build_goto(label)); }
    void jump_unless(tree test, tree label);

    /* A new variable, for such code too. */
    static tree local(tree type);
    virtual tree variable(const sdfg_var *var) = 0;

private:
    tree overflow = nullptr;

    tree wrapping(tree_code op, tree a, tree b);
    tree checked(internal_fn op, tree a, tree b);
    tree truth(tree mask);
    tree compare(tree_code op, tree type, tree a, tree b);
    tree compare_quietly(tree_code op, tree type, tree a, tree b);
    tree cast(sdfg_type to, sdfg_type from, tree a);
    tree piece(tree type, tree vector, int index);
    tree pack(tree type, const std::vector<tree> &lanes);
    tree permute(const sdfg_node *node, tree a, tree b);
    tree any(tree mask);
    tree lanewise(internal_fn op, built_in_function scalar, const std::vector<tree> &in);
    tree square_root(tree a);
    tree call_function(const sdfg_node *node, const std::vector<tree> &in);
    tree rows_apart(const std::vector<tree> &in);
    tree choose(const sdfg_node *node);
    tree tasklet(const sdfg_node *node, const std::vector<tree> &in);
    tree access(const sdfg_memlet &memlet, tree stored);
};

#endif
