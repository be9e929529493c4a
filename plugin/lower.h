/* Lowering the parts of a region to new functions. */
#ifndef SDFG_PLUGIN_LOWER_H
#define SDFG_PLUGIN_LOWER_H

#include "plugin/region.h"

/* As the site's `check`, and as an sdfg_version. */
tree lower_check(const region &r);
tree lower_version(const region &r, const sdfg_stmt *body, sdfg_isa isa);

/* Hands the new functions to GCC, which runs passes and collects garbage: call it last. */
void finish_new_functions();
bool is_new_function(tree function);

/* A name of its own for something that belongs to the current function. */
tree new_name(const char *suffix);

#endif
