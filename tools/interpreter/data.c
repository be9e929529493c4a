#include "tools/interpreter/data.h"

#include "runtime/abi.h"
#include "tools/interpreter/operations.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LEVELS = 3, SMALL_INTEGERS = 8 };

void sdfg_load_tables(sdfg_machine *m)
{
    SDFG_EACH (var, m->g->vars) {
        if (!(*var)->contents || (*var)->type.lanes > 1)
            continue;
        uint64_t address = sdfg_new_block(m, (*var)->name, SDFG_VOID, (*var)->extent, false);
        for (int64_t i = 0; i < (*var)->extent; i++)
            sdfg_poke(m, address + (uint64_t)i, SDFG_U8, (*var)->contents[i]);
        sdfg_set_cell(m, *var, &address);
    }
}

/* The first input that is written as NAME or NAME.ID, and that the entry does not assign. */
static sdfg_var *find_input(sdfg_machine *m, const char *text, size_t length)
{
    sdfg_set loaded = sdfg_written(m->g, m->g->entry);
    SDFG_EACH (var, m->g->vars) {
        const char *full = sdfg_format(m->g->arena, "%s.%d", (*var)->name, (*var)->id);
        if ((*var)->role == SDFG_INPUT && (*var)->type.lanes == 1 && !sdfg_in(&loaded, *var) &&
            (length == strlen((*var)->name) || length == strlen(full)) &&
            !strncmp(full, text, length))
            return *var;
    }
    sdfg_fault(m, "the region has no input '%.*s'", (int)length, text);
    return NULL;
}

static uint64_t read_number(sdfg_machine *m, sdfg_scalar type, const char **text)
{
    char *end;
    errno = 0;
    uint64_t bits = sdfg_is_float(type) ? sdfg_from_double(type, strtod(*text, &end))
                    : type == SDFG_U64  ? strtoull(*text, &end, 10)
                                        : (uint64_t)strtoll(*text, &end, 10);
    if (end == *text || (!sdfg_is_float(type) && (errno || bits != sdfg_extend(type, bits))))
        sdfg_fault(m, "expected a value of type %s at '%s'", sdfg_scalar_name(type), *text);
    *text = end;
    return bits;
}

/* It depends only on the name and the position, so the order of the settings does not matter. */
static uint64_t random_element(sdfg_scalar type, const char *name, int64_t position)
{
    uint64_t state = (uint64_t)position + 1;
    for (const char *c = name; *c; c++)
        state = (state ^ state >> 29 ^ (uint8_t)*c) * 0xbf58476d1ce4e5b9;
    state = (state ^ state >> 32) * 0x94d049bb133111eb >> 11;
    return sdfg_is_float(type) ? sdfg_from_double(type, (double)state / 0x1p52 - 1)
                               : (state >> 40) % SMALL_INTEGERS;
}

static uint64_t random_array(sdfg_machine *m, const char *name, sdfg_scalar type,
                             const int64_t *counts, int levels)
{
    sdfg_scalar element = levels > 1 ? SDFG_PTR : type;
    int64_t size = sdfg_size(element);
    uint64_t address =
        sdfg_new_block(m, name, levels > 1 ? SDFG_VOID : type, counts[0] * size, false);
    for (int64_t i = 0; i < counts[0] && !m->fault; i++) {
        uint64_t bits = levels > 1
                            ? random_array(m, sdfg_format(m->g->arena, "%s[%" PRId64 "]", name, i),
                                           type, counts + 1, levels - 1)
                            : random_element(type, name, i);
        sdfg_poke(m, address + (uint64_t)(i * size), element, bits);
    }
    return address;
}

/* After the type: counts in brackets, and then perhaps a colon and the first elements. */
static uint64_t read_array(sdfg_machine *m, const char *name, sdfg_scalar type, const char **text)
{
    int64_t counts[MAX_LEVELS] = {0};
    int levels = 0;
    for (; **text == '[' && levels < MAX_LEVELS && !m->fault; *text += **text == ']') {
        ++*text;
        counts[levels++] = (int64_t)read_number(m, SDFG_U32, text);
        if (**text != ']')
            sdfg_fault(m, "expected ']' at '%s'", *text);
    }
    uint64_t address = m->fault ? 0 : random_array(m, name, type, counts, levels);
    for (uint64_t at = address; levels == 1 && **text == (at == address ? ':' : ',') && !m->fault;
         at += (uint64_t)sdfg_size(type)) {
        ++*text;
        sdfg_poke(m, at, type, read_number(m, type, text));
    }
    return address;
}

static uint64_t read_pointer(sdfg_machine *m, const char *name, const char **text)
{
    size_t length = strcspn(*text, "[+-");
    const char *word = *text;
    *text += length;
    if (!strcmp(word, "0"))
        return 0;
    for (sdfg_scalar type = SDFG_I8; **text == '[' && type <= SDFG_F64; type++)
        if (strlen(sdfg_scalar_name(type)) == length &&
            !strncmp(word, sdfg_scalar_name(type), length))
            return read_array(m, name, type, text);
    const sdfg_var *other = **text == '[' ? NULL : find_input(m, word, length);
    if (!other || !sdfg_cell_of(m, other)->is_set) {
        sdfg_fault(m, "expected an array such as f64[100], or an earlier input, at '%s'", word);
        return 0;
    }
    return sdfg_cell_of(m, other)->lanes[0] + (**text ? read_number(m, SDFG_I64, text) : 0);
}

void sdfg_set_input(sdfg_machine *m, const char *setting)
{
    const char *text = strchr(setting, '=');
    if (!text) {
        sdfg_fault(m, "expected NAME=VALUE at '%s'", setting);
        return;
    }
    const sdfg_var *var = find_input(m, setting, (size_t)(text++ - setting));
    if (!var)
        return;
    uint64_t bits = var->type.scalar == SDFG_PTR ? read_pointer(m, var->name, &text)
                                                 : read_number(m, var->type.scalar, &text);
    if (*text)
        sdfg_fault(m, "cannot read '%s' in '%s'", text, setting);
    sdfg_set_cell(m, var, &bits);
}

static void print_value(FILE *out, sdfg_scalar type, uint64_t bits)
{
    double real = sdfg_as_double(type, bits);
    if (sdfg_is_float(type))
        fprintf(out, " %.*g", type == SDFG_F32 ? 9 : 17, isnan(real) ? NAN : real);
    else
        fprintf(out, sdfg_is_signed(type) ? " %" PRId64 : " %" PRIu64, bits);
}

void sdfg_print_results(FILE *out, sdfg_machine *m)
{
    SDFG_EACH (each, m->g->vars) {
        const sdfg_var *var = *each;
        bool is_estimate = var->slot >= 0 && var->slot < SDFG_SLOT_FIRST_INPUT;
        if (var->role != SDFG_OUTPUT || is_estimate || !sdfg_cell_of(m, var)->is_set)
            continue;
        fprintf(out, "%s.%d =", var->name, var->id);
        print_value(out, var->type.scalar, sdfg_cell_of(m, var)->lanes[0]);
        fputc('\n', out);
    }
    SDFG_EACH (block, m->blocks) {
        if (block->element == SDFG_VOID)
            continue;
        fprintf(out, "%s =", block->name);
        for (int64_t at = 0; at < block->size; at += sdfg_size(block->element)) {
            uint64_t bits = 0;
            memcpy(&bits, block->bytes + at, (size_t)sdfg_size(block->element));
            print_value(out, block->element, sdfg_extend(block->element, bits));
        }
        fputc('\n', out);
    }
}
