#include "testsuite/cuda-driver/memory.h"
#include "testsuite/cuda-driver/ptx.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define X(name) #name,
static const char *const opcodes[] = {PTX_OPCODES(X)}, *const modifiers[] = {PTX_MODIFIERS(X)};
#undef X

enum { MAX_TOKEN = 128 };

typedef struct {
    char *name;
    int reg;
} name_entry;

typedef struct {
    const char *at;
    char token[MAX_TOKEN]; /* empty at the end */
    ptx_kernel *kernel;
    void *names; /* a tree of name_entry */
} parser;

static void *grown(void *array, int count, size_t size)
{
    void *larger = count & (count - 1) ? array : reallocarray(array, count ? 2 * count : 1, size);
    if (!larger)
        fault("out of memory");
    return larger;
}

static void advance(parser *p)
{
    while (isspace((unsigned char)*p->at) || !strncmp(p->at, "//", 2))
        p->at += *p->at == '/' ? strcspn(p->at, "\n") : 1;
    size_t length = 0;
    while (isalnum((unsigned char)p->at[length]) ||
           (p->at[length] && strchr("_.%$", p->at[length])))
        length++;
    length = length ? length : *p->at != 0;
    if (length >= MAX_TOKEN)
        fault("a PTX name is too long");
    *(char *)mempcpy(p->token, p->at, length) = 0;
    p->at += length;
}

static bool accept(parser *p, const char *token)
{
    bool found = !strcmp(p->token, token);
    if (found)
        advance(p);
    return found;
}

static void expect(parser *p, const char *token)
{
    if (!accept(p, token))
        fault("PTX has '%s' in place of '%s'", p->token, token);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const name_entry *)a)->name, ((const name_entry *)b)->name);
}

static void free_name(void *entry)
{
    free(((name_entry *)entry)->name);
    free(entry);
}

static int register_named(parser *p, const char *name)
{
    name_entry **known = tfind(&(name_entry){(char *)name, 0}, &p->names, compare_names);
    if (known)
        return (*known)->reg;
    ptx_kernel *kernel = p->kernel;
    name_entry *entry = grown(NULL, 0, sizeof *entry);
    *entry = (name_entry){strdup(name), kernel->register_count};
    tsearch(entry, &p->names, compare_names);
    kernel->initial = grown(kernel->initial, kernel->register_count, sizeof *kernel->initial);
    /* Junk, so that a register which is read before it is written shows. */
    kernel->initial[kernel->register_count] = UINT64_C(0xa5a5a5a5a5a5a5a4);
    return kernel->register_count++;
}

static void define(parser *p, const char *name, uint64_t value)
{
    int reg = register_named(p, name);
    p->kernel->initial[reg] = value;
}

static uint64_t parse_number(parser *p)
{
    bool negative = accept(p, "-");
    bool is_float = p->token[0] == '0' && p->token[1] && strchr("fFdD", p->token[1]);
    char *end;
    uint64_t value = strtoull(p->token + (is_float ? 2 : 0), &end, is_float ? 16 : 0);
    if (!isdigit((unsigned char)*p->token) || (*end && strcmp(end, "U") != 0))
        fault("PTX has '%s' in place of a number", p->token);
    advance(p);
    return negative ? -value : value;
}

static void parse_operand(parser *p, ptx_instruction *instruction)
{
    if (accept(p, "{")) {
        instruction->first_is_vector |= !instruction->count;
        do
            parse_operand(p, instruction);
        while (accept(p, ","));
        expect(p, "}");
        return;
    }
    if (instruction->count == PTX_MAX_OPERANDS)
        fault("a PTX instruction has too many operands");
    ptx_operand *operand = &instruction->operands[instruction->count++];
    bool is_address = accept(p, "["),
         is_number = isdigit((unsigned char)*p->token) || *p->token == '-';
    operand->reg = is_number ? PTX_ZERO : register_named(p, p->token);
    if (!is_number)
        advance(p);
    if (is_number || accept(p, "+"))
        operand->constant = parse_number(p);
    if (is_address)
        expect(p, "]");
}

static int index_in(const char *const *names, int count, const char *name)
{
    while (count-- > 0 && strcmp(names[count], name) != 0)
        continue;
    return count;
}

static bool parse_type(const char *word, ptx_type *type)
{
    *type = strcmp(word, "pred") ? (ptx_type){*word, atoi(word + 1)} : (ptx_type){'p', 1};
    return type->kind == 'f' ? type->bits == 32 || type->bits == 64
                             : strchr("bsup", type->kind) && type->bits > 0 && type->bits <= 64;
}

static void decode(char *words, ptx_instruction *instruction)
{
    const char *name = strsep(&words, ".");
    int opcode = index_in(opcodes, COUNT(opcodes), name);
    if (opcode < 0)
        fault("unknown PTX instruction '%s'", name);
    instruction->opcode = (ptx_opcode)opcode;
    for (const char *word; (word = strsep(&words, "."));) {
        int modifier = index_in(modifiers, COUNT(modifiers), word);
        if (modifier >= 0)
            instruction->modifiers |= UINT64_C(1) << modifier;
        else if (!parse_type(word, &instruction->source_type))
            fault("unknown modifier '%s' of PTX instruction '%s'", word, name);
        else if (!instruction->type.bits)
            instruction->type = instruction->source_type;
    }
}

static void parse_statement(parser *p)
{
    ptx_kernel *kernel = p->kernel;
    ptx_instruction instruction = {.guard = -1};
    char word[MAX_TOKEN];
    if (accept(p, ".reg") || accept(p, ".pragma")) {
        while (*p->token && !accept(p, ";"))
            advance(p);
        return;
    }
    if (accept(p, "@")) {
        instruction.guard_negated = accept(p, "!");
        instruction.guard = register_named(p, p->token);
        advance(p);
    }
    memcpy(word, p->token, sizeof word);
    advance(p);
    if (accept(p, ":")) {
        define(p, word, (uint64_t)kernel->instruction_count);
        return;
    }
    decode(word, &instruction);
    while (!accept(p, ";")) {
        if (instruction.count)
            expect(p, ",");
        parse_operand(p, &instruction);
    }
    kernel->instructions =
        grown(kernel->instructions, kernel->instruction_count, sizeof instruction);
    kernel->instructions[kernel->instruction_count++] = instruction;
}

static void parse_parameters(parser *p)
{
    expect(p, "(");
    while (accept(p, ".param")) {
        ptx_type type;
        if (!parse_type(p->token + 1, &type) || type.bits != 64)
            fault("a kernel parameter has the type '%s'", p->token);
        advance(p);
        define(p, p->token, p->kernel->parameter_bytes);
        p->kernel->parameter_bytes += sizeof(uint64_t);
        advance(p);
        accept(p, ",");
    }
    expect(p, ")");
}

static void parse_kernel(parser *p)
{
    static const char *const specials[] = {
        "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",   "%ntid.z", "%ctaid.x",
        "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "0"};
    ptx_kernel *kernel = grown(NULL, 0, sizeof *kernel);
    *kernel = (ptx_kernel){.next = p->kernel, .name = strdup(p->token)};
    p->kernel = kernel;
    for (int i = 0; i < COUNT(specials); i++)
        define(p, specials[i], 0);
    advance(p);
    parse_parameters(p);
    expect(p, "{");
    for (int depth = 1; depth > 0;)
        if (accept(p, "{"))
            depth++;
        else if (accept(p, "}"))
            depth--;
        else
            parse_statement(p);
    tdestroy(p->names, free_name);
    p->names = NULL;
}

ptx_kernel *ptx_parse(const char *text)
{
    parser p = {.at = text};
    advance(&p);
    while (*p.token)
        if (accept(&p, ".version") || accept(&p, ".target") || accept(&p, ".address_size")) {
            advance(&p);
        } else {
            expect(&p, ".visible");
            expect(&p, ".entry");
            parse_kernel(&p);
        }
    return p.kernel;
}
