/* The graph as readable text. */
#ifndef SDFG_IR_PRINT_H
#define SDFG_IR_PRINT_H

#include "ir/sdfg.h"

void sdfg_print_sym(FILE *out, const sdfg_sym *sym);
void sdfg_print_node(FILE *out, const sdfg_node *node);
/* Without its children. */
void sdfg_print_head(FILE *out, const sdfg_stmt *stmt);
void sdfg_print_stmt(FILE *out, const sdfg_stmt *stmt, int depth);
void sdfg_print(FILE *out, const sdfg *g);
const char *sdfg_schedule_name(sdfg_schedule schedule);

#endif
