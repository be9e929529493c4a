#include "ir/library.h"

#include <string.h>

#define ATTRIBUTE(id, name, kind) {name, SDFG_ATTRIBUTE_##kind},
#define SDFG_FORM(id, nest, list)                                                                  \
    const sdfg_form sdfg_form_##id = {nest, SDFG_##id##_ATTRIBUTES, .attributes = {list{0}}};
#define SDFG_LIBRARY(id, dialect, name, signature, form)
#include "ir/dialects/all.def"
#undef SDFG_LIBRARY
#undef SDFG_FORM

static const sdfg_library_info built_in[] = {
#define SDFG_FORM(id, nest, list)
#define SDFG_LIBRARY(id, dialect, name, signature, form)                                           \
    {dialect, name, signature, &sdfg_form_##form},
#include "ir/dialects/all.def"
};

static const sdfg_library_info *registered[SDFG_MAX_REGISTERED];
static int registered_count;

int sdfg_library_count(void)
{
    return SDFG_LIB_COUNT + registered_count;
}

const sdfg_library_info *sdfg_library_of(sdfg_opcode opcode)
{
    return opcode < SDFG_LIB_COUNT ? &built_in[opcode] : registered[opcode - SDFG_LIB_COUNT];
}

int sdfg_find_library(const char *dialect, const char *name)
{
    for (int opcode = 0; opcode < sdfg_library_count(); opcode++) {
        const sdfg_library_info *info = sdfg_library_of((sdfg_opcode)opcode);
        if (!strcmp(info->name, name) && !strcmp(info->dialect, dialect))
            return opcode;
    }
    return -1;
}

int sdfg_register_library(const sdfg_library_info *info)
{
    if (registered_count == SDFG_MAX_REGISTERED ||
        sdfg_find_library(info->dialect, info->name) >= 0)
        return -1;
    registered[registered_count++] = info;
    return sdfg_library_count() - 1;
}
