/* Running a region. Maps run backwards, so that one whose iterations are not independent shows. */
#ifndef SDFG_TOOLS_EXECUTE_H
#define SDFG_TOOLS_EXECUTE_H

#include "tools/interpreter/machine.h"

/* Runs the entry, the guards, and `version`, which is the body or one of the parts. Sets the
 * machine's fault if any of them fails, or would leave the work to the original nest. */
void sdfg_execute(sdfg_machine *m, const sdfg_stmt *version);

#endif
