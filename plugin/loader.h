/* How compiled regions reach the runtime library, with no link flag. */
#ifndef SDFG_PLUGIN_LOADER_H
#define SDFG_PLUGIN_LOADER_H

#include "plugin/gcc.h"

void register_loader(const char *plugin);
/* The declaration of sdfg_enter. Asking for it has its code added to the unit. */
tree loader_function();
/* That of sdfg_rows_apart, which comes with it. */
tree rows_function();
/* The library that lies beside the plugin. */
const char *runtime_path();

#endif
