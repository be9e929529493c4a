/* The plugin's arguments, and the dumps that one of them asks for. */
#ifndef SDFG_PLUGIN_ARGUMENTS_H
#define SDFG_PLUGIN_ARGUMENTS_H

#include "ir/sdfg.h"
#include "passes/pipeline.h"

typedef struct {
    bool force;
    const char *dump;          /* a folder, or NULL */
    bool isas[SDFG_ISA_COUNT]; /* all false unless one was asked for */
} sdfg_arguments;

/* `value` is NULL if there is none. Returns NULL, or a message that names what is valid. */
const char *sdfg_parse_argument(sdfg_arguments *arguments, const char *key, const char *value);

/* Writes the graph, and `gpu_source` unless it is NULL, to new files in `folder`. Returns NULL, or
 * the path that could not be written, with errno set. */
const char *sdfg_dump(const char *folder, sdfg *g, const char *stage, const char *gpu_source);

#endif
