/* A region as versioned JSON. docs/json.md describes the format. */
#ifndef SDFG_IR_JSON_H
#define SDFG_IR_JSON_H

#include "ir/sdfg.h"

enum { SDFG_JSON_VERSION = 1, SDFG_JSON_ERROR_BYTES = 512 };

/* On failure, errno says why. */
bool sdfg_write_json(FILE *out, const sdfg *g);

/* A valid region; or NULL, with a message that names the place. */
sdfg *sdfg_read_json(FILE *in, char error[SDFG_JSON_ERROR_BYTES]);

#endif
