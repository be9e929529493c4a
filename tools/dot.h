/* The graph in Graphviz's language. */
#ifndef SDFG_TOOLS_DOT_H
#define SDFG_TOOLS_DOT_H

#include "ir/sdfg.h"

/* Each statement is a box around its children or its dataflow; dashed arrows are control flow. */
void sdfg_print_dot(FILE *out, const sdfg *g, const sdfg_stmt *root);

#endif
