/* The inputs of a run, as docs/json.md spells them, and its results as text. */
#ifndef SDFG_TOOLS_DATA_H
#define SDFG_TOOLS_DATA_H

#include "tools/interpreter/machine.h"

/* Gives the inputs that point at constant tables their values. */
void sdfg_load_tables(sdfg_machine *m);
/* `setting` is NAME=VALUE. A bad one sets the machine's fault. */
void sdfg_set_input(sdfg_machine *m, const char *setting);
/* The outputs, and the arrays that were given. */
void sdfg_print_results(FILE *out, sdfg_machine *m);

#endif
