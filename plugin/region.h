/* A loop nest on its way from GIMPLE to an SDFG and back. */
#ifndef SDFG_PLUGIN_REGION_H
#define SDFG_PLUGIN_REGION_H

#include "plugin/gcc.h"

/* A container, and the GIMPLE value that it stands for. */
struct boundary {
    sdfg_var *var;
    tree value;
};

/* A sum that the graph has fused with the product that is its operand 0 or 1. */
struct fusion {
    gassign *sum, *product;
    int operand;
};

/* Stands among the positions of a helper's parameters for the structure that it returns. */
const int result_position = -1;

struct region {
    /* The nests follow one another, as next_nest finds them. With none it is the whole function. */
    region(const std::vector<class loop *> &nests, location_t place);
    region(const region &) = delete;
    ~region() { sdfg_destroy(g); }

    bool contains(basic_block bb) const { return !nest || block_set.count(bb); }

    class loop *nest = nullptr;      /* the first */
    std::vector<basic_block> blocks; /* each after those that dominate it */
    std::set<basic_block> block_set;
    location_t place;
    sdfg *g;
    /* SSA names, addresses, and parts of local variables; in a helper, addresses and the positions
     * of parameters. */
    std::vector<boundary> inputs;
    std::vector<boundary> outputs;
    std::vector<edge> exits;
    sdfg_var *exit_taken = nullptr; /* an index into `exits` if there are several */
    sdfg_var *result = nullptr;     /* of a whole function */
    std::vector<fusion> fusions;
    int statements = 0;
    bool may_access_errno = false;
    sdfg_plan plan = {};
};

/* A failed assertion, say. */
bool never_returns(basic_block bb);
/* The loop that control goes on to from `nest`, with only arithmetic between them; or null. */
class loop *next_nest(class loop *nest, std::vector<basic_block> *between = nullptr);

/* Fills the graph from the current function, changing nothing there. Returns null, or why not. */
const char *lift(region &r);

/* A built-in's name in the C library. */
const char *maths_name(built_in_function code);

using regions = std::vector<std::unique_ptr<region>>;

/* Puts compiled regions of the current function in front of their nests. */
void install(const regions &all);

/* Keeps the current function's graph for the nests that call it, if it is a small helper. Callees
 * are compiled first, and their GIMPLE is gone by the time that their callers are. */
void remember_helper();
const region *find_helper(tree function);
/* The first gives the name by which the second finds it. */
const char *remember_callee(tree function);
tree find_callee(const char *name);
void register_helper_roots(const char *plugin);

/* Where GCC is free to fuse multiply-adds, the graph chooses, and the original follows suit. */
bool may_fuse(tree type);
bool choose_fusion(gassign *sum, fusion *chosen);
void apply_fusion(const fusion &chosen);

#endif
