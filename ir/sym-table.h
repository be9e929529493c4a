/* Private to the symbolic layer: the tables that keep atoms and syms unique. */
#ifndef SDFG_IR_SYM_TABLE_H
#define SDFG_IR_SYM_TABLE_H

#include "ir/sym.h"

/* `terms` are already canonical. */
const sdfg_sym *sdfg_intern_sum(sdfg *g, const sdfg_term *terms, int count);
/* The atom as it is, or the constant that its range leaves. */
const sdfg_sym *sdfg_intern_atom(sdfg *g, sdfg_atom shape);

#endif
