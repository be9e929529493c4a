/* After a fault the reader goes on with harmless values, and the region is dropped at the end. */
#include "ir/json.h"

#include "ir/print.h"
#include "ir/validate.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Labels index an array, so a file must not name a huge one. */
enum { MAX_LABEL = 1 << 20 };

/* A value, and the way to it for messages. */
typedef struct place {
    const struct place *parent;
    const char *key; /* NULL in an array */
    size_t index;
    json_t *json;
} place;

typedef struct {
    sdfg *g;
    const char *fault;
    SDFG_LIST(const sdfg_sym *) syms;
    int last_id;
} reader;

static place field(const place *object, const char *key)
{
    return (place){object, key, 0, json_object_get(object->json, key)};
}

static place item(const place *array, size_t index)
{
    return (place){array, NULL, index, json_array_get(array->json, index)};
}

/* The last steps of the way, which are those that help. */
static const char *path(reader *r, const place *at, int steps)
{
    if (!at->parent || !steps)
        return at->parent ? "..." : "$";
    const char *before = path(r, at->parent, steps - 1);
    return at->key ? sdfg_format(r->g->arena, "%s.%s", before, at->key)
                   : sdfg_format(r->g->arena, "%s[%zu]", before, at->index);
}

static bool expect(reader *r, place at, bool holds, const char *what)
{
    enum { SHOWN_STEPS = 24 };
    if (!holds && !r->fault)
        r->fault = sdfg_format(r->g->arena, "%s: expected %s", path(r, &at, SHOWN_STEPS), what);
    return holds;
}

static const char *text(reader *r, place at)
{
    bool is_text = expect(r, at, json_is_string(at.json), "a string");
    return sdfg_format(r->g->arena, "%s", is_text ? json_string_value(at.json) : "");
}

static bool flag(reader *r, place at)
{
    return expect(r, at, json_is_boolean(at.json), "true or false") && json_is_true(at.json);
}

/* In [low, end). Any spelling of a whole number will do. */
static int64_t number(reader *r, place at, int64_t low, int64_t end, const char *what)
{
    double value = json_number_value(at.json);
    bool fits = json_is_number(at.json) && value >= (double)low && value < (double)end &&
                value == (double)(int64_t)value;
    return expect(r, at, fits, what) ? (int64_t)value : low;
}

static int natural(reader *r, place at)
{
    return (int)number(r, at, 0, INT32_MAX / 2, "a natural number");
}

static int natural_or(reader *r, place at, int usual)
{
    return at.json ? natural(r, at) : usual;
}

static int64_t wide_number(reader *r, place at)
{
    const char *digits = text(r, at);
    char *end;
    errno = 0;
    int64_t value = strtoll(digits, &end, 10);
    return expect(r, at, *digits && !*end && !errno, "a 64-bit integer in a string") ? value : 0;
}

static size_t length(reader *r, place at)
{
    expect(r, at, json_is_array(at.json), "an array");
    return r->fault ? 0 : json_array_size(at.json);
}

static size_t length_if_any(reader *r, place at)
{
    return at.json ? length(r, at) : 0;
}

/* Sets `result` to the value below `count` whose `name`, in terms of `result`, the text is. */
#define CHOOSE(result, r, at, count, name)                                                         \
    do {                                                                                           \
        place choice = (at);                                                                       \
        const char *wanted = text(r, choice);                                                      \
        for ((result) = 0; (int)(result) < (int)(count) && strcmp(name, wanted) != 0; (result)++)  \
            continue;                                                                              \
        if (!expect(r, choice, (int)(result) < (int)(count), "a name that this version knows"))    \
            (result) = 0;                                                                          \
    } while (0)

static sdfg_scalar read_scalar(reader *r, place at)
{
    sdfg_scalar scalar;
    CHOOSE(scalar, r, at, SDFG_SCALAR_COUNT, sdfg_scalar_name(scalar));
    return scalar;
}

static sdfg_type read_type(reader *r, const place *object)
{
    sdfg_scalar scalar = read_scalar(r, field(object, "type"));
    return sdfg_vector(scalar, natural_or(r, field(object, "lanes"), 1));
}

static sdfg_var *var_at(reader *r, place at)
{
    int64_t id = number(r, at, 0, r->g->vars.count, "the number of a container");
    return r->fault ? sdfg_ambient(r->g, SDFG_SCRATCH) : r->g->vars.items[id];
}

static const sdfg_sym *sym_at(reader *r, place at)
{
    int64_t index = number(r, at, 0, r->syms.count, "the number of an earlier sym");
    return r->fault ? sdfg_int(r->g, 0) : r->syms.items[index];
}

static sdfg_var *var_if_any(reader *r, place at)
{
    return at.json ? var_at(r, at) : NULL;
}

static const sdfg_sym *sym_if_any(reader *r, place at)
{
    return at.json ? sym_at(r, at) : NULL;
}

static void read_var(reader *r, place at)
{
    sdfg_role role;
    CHOOSE(role, r, field(&at, "role"), SDFG_ROLE_COUNT, sdfg_role_name(role));
    sdfg_type type = read_type(r, &at);
    if (!expect(r, field(&at, "type"), type.scalar != SDFG_VOID, "the type of a value"))
        return;
    sdfg_var *var = sdfg_new_var(r->g, text(r, field(&at, "name")), type, role);
    var->range.low = wide_number(r, field(&at, "low"));
    var->range.high = wide_number(r, field(&at, "high"));
    expect(r, field(&at, "high"), var->range.low <= var->range.high, "no less than low");
    place extent = field(&at, "extent");
    var->extent = extent.json ? number(r, extent, 0, INT64_MAX, "a size in bytes") : 0;
    place bytes = field(&at, "contents");
    size_t count = length_if_any(r, bytes);
    uint8_t *contents = count ? SDFG_NEW(r->g->arena, uint8_t, count) : NULL;
    expect(r, bytes, !count || (int64_t)count == var->extent, "as many bytes as the extent");
    for (size_t i = 0; i < count; i++)
        contents[i] = (uint8_t)number(r, item(&bytes, i), 0, UINT8_MAX + 1, "a byte");
    var->contents = contents;
    var->slot = natural_or(r, field(&at, "slot"), -1);
}

static const sdfg_sym *read_atom(reader *r, place at)
{
    sdfg_atom shape = {0};
    place arguments = field(&at, "arguments");
    CHOOSE(shape.kind, r, field(&at, "atom"), SDFG_ATOM_COUNT, sdfg_atom_name(shape.kind));
    if (shape.kind == SDFG_ATOM_SYMBOL)
        shape.var = var_at(r, field(&at, "container"));
    if (shape.kind == SDFG_ATOM_WRAP) {
        shape.type = read_scalar(r, field(&at, "type"));
        expect(r, field(&at, "type"), shape.type >= SDFG_I8 && shape.type <= SDFG_U64,
               "an integer type");
    }
    for (int i = 0; i < sdfg_atom_arity(shape.kind); i++)
        shape.args[i] = sym_at(r, item(&arguments, (size_t)i));
    return r->fault ? NULL : sdfg_apply(r->g, &shape);
}

static const sdfg_sym *read_terms(reader *r, place terms)
{
    const sdfg_sym *sum = sdfg_int(r->g, 0);
    for (size_t i = 0; i < length(r, terms); i++) {
        place term = item(&terms, i);
        const sdfg_sym *product = sdfg_int(r->g, wide_number(r, item(&term, 0)));
        for (size_t j = 1; j < length(r, term); j++)
            product = sdfg_mul(r->g, product, sym_at(r, item(&term, j)));
        sum = sdfg_add(r->g, sum, product);
    }
    return sum;
}

static int read_id(reader *r, const place *object)
{
    int id = natural(r, field(object, "id"));
    r->last_id = id > r->last_id ? id : r->last_id;
    return id;
}

static const sdfg_node *read_node(reader *r, place at);

static sdfg_axes read_axes(reader *r, place at)
{
    sdfg_axes axes = {0};
    for (size_t i = 0; i < length(r, at); i++) {
        place one = item(&at, i);
        sdfg_axis axis = {.counter = var_at(r, field(&one, "counter"))};
        axis.extent = sym_at(r, field(&one, "extent"));
        SDFG_PUSH(r->g->arena, axes, axis);
    }
    return axes;
}

static void read_library(reader *r, place at, sdfg_node *shape)
{
    const char *dialect = text(r, field(&at, "dialect"));
    int opcode = sdfg_find_library(dialect, text(r, field(&at, "name")));
    if (!expect(r, field(&at, "name"), opcode >= 0,
                "a node that this version knows in that dialect"))
        return;
    shape->opcode = (sdfg_opcode)opcode;
    const sdfg_form *form = sdfg_form_of(shape);
    sdfg_attribute *attributes = SDFG_NEW(r->g->arena, sdfg_attribute, form->attribute_count);
    place all = field(&at, "attributes");
    for (int i = 0; i < form->attribute_count; i++) {
        place one = field(&all, form->attributes[i].name);
        switch (form->attributes[i].kind) {
        case SDFG_ATTRIBUTE_TEXT: attributes[i].text = text(r, one); break;
        case SDFG_ATTRIBUTE_SYM: attributes[i].sym = sym_at(r, one); break;
        case SDFG_ATTRIBUTE_BOUND: attributes[i].var = var_at(r, one); break;
        case SDFG_ATTRIBUTE_AXES: attributes[i].axes = read_axes(r, one); break;
        case SDFG_ATTRIBUTE_NODE: attributes[i].node = read_node(r, one); break;
        case SDFG_ATTRIBUTE_DATA:
            attributes[i].data = form->load(r->g->arena, i, text(r, one));
            expect(r, one, attributes[i].data != NULL, "text that the node can load");
            break;
        }
    }
    shape->attributes = attributes;
}

static sdfg_memlet read_memlet(reader *r, place at, sdfg_type type)
{
    sdfg_memlet memlet = {.base = var_at(r, field(&at, "base")), .type = type};
    memlet.offset = sym_at(r, field(&at, "offset"));
    memlet.alignment = natural(r, field(&at, "alignment"));
    memlet.typed = flag(r, field(&at, "typed"));
    memlet.predicate = var_if_any(r, field(&at, "predicate"));
    return memlet;
}

static const sdfg_node *read_node(reader *r, place at)
{
    sdfg_node shape = {.type = read_type(r, &at)};
    place list = field(&at, "inputs");
    CHOOSE(shape.kind, r, field(&at, "kind"), SDFG_NODE_KIND_COUNT,
           sdfg_node_kind_name(shape.kind));
    shape.arity = (int)length_if_any(r, list);
    const sdfg_node **inputs = SDFG_NEW(r->g->arena, const sdfg_node *, shape.arity);
    for (int i = 0; i < shape.arity; i++)
        inputs[i] = read_node(r, item(&list, (size_t)i));
    shape.inputs = inputs;
    switch (shape.kind) {
    case SDFG_CONSTANT: shape.bits = (uint64_t)wide_number(r, field(&at, "bits")); break;
    case SDFG_SYMBOLIC: shape.sym = sym_at(r, field(&at, "sym")); break;
    case SDFG_READ: shape.var = var_at(r, field(&at, "container")); break;
    case SDFG_LOAD:
    case SDFG_STORE:
        shape.memlet = read_memlet(r, field(&at, "memlet"), (shape.arity ? *inputs : &shape)->type);
        break;
    case SDFG_TASKLET:
        CHOOSE(shape.op, r, field(&at, "op"), SDFG_OP_COUNT, sdfg_ops[shape.op].name);
        break;
    case SDFG_LIBRARY: read_library(r, field(&at, "library"), &shape); break;
    }
    r->g->next_id = read_id(r, &at);
    return sdfg_make_node(r->g, r->fault ? &(sdfg_node){.type = shape.type} : &shape);
}

static sdfg_source read_source(reader *r, const place *object)
{
    int line = natural(r, field(object, "line"));
    return (sdfg_source){line, natural(r, field(object, "column")), 0};
}

static void read_metadata(reader *r, place at, sdfg_stmt *stmt)
{
    const char *key;
    json_t *value;
    expect(r, at, !at.json || json_is_object(at.json), "an object");
    json_object_foreach (at.json, key, value)
        sdfg_annotate(r->g, stmt, key, text(r, (place){&at, key, 0, value}));
}

static sdfg_stmt *read_stmt(reader *r, place at)
{
    sdfg_stmt *stmt = sdfg_new_stmt(r->g, SDFG_SEQUENCE);
    place schedule = field(&at, "schedule"), label = field(&at, "label");
    place reason = field(&at, "reason"), value = field(&at, "value");
    place children = field(&at, "children");
    CHOOSE(stmt->kind, r, field(&at, "kind"), SDFG_STMT_COUNT, sdfg_stmt_name(stmt->kind));
    stmt->id = read_id(r, &at);
    stmt->source = read_source(r, &at);
    read_metadata(r, field(&at, "metadata"), stmt);
    stmt->var = var_if_any(r, field(&at, "container"));
    stmt->begin = sym_if_any(r, field(&at, "begin"));
    stmt->end = sym_if_any(r, field(&at, "end"));
    if (schedule.json)
        CHOOSE(stmt->schedule, r, schedule, SDFG_SCHEDULE_COUNT,
               sdfg_schedule_name(stmt->schedule));
    stmt->label = label.json ? (int)number(r, label, 0, MAX_LABEL, "a label below 2^20") : 0;
    stmt->reason = reason.json ? text(r, reason) : NULL;
    stmt->value = value.json ? read_node(r, value) : NULL;
    for (size_t i = 0; i < length_if_any(r, children); i++)
        sdfg_append(stmt, read_stmt(r, item(&children, i)));
    return stmt;
}

static void read_region(reader *r, place top)
{
    sdfg *g = r->g;
    place vars = field(&top, "containers"), syms = field(&top, "syms");
    place guards = field(&top, "guards"), parts = field(&top, "parts");
    expect(r, field(&top, "format"), !strcmp(text(r, field(&top, "format")), "sdfg"), "\"sdfg\"");
    number(r, field(&top, "version"), 1, SDFG_JSON_VERSION + 1, "format version 1");
    g->function = text(r, field(&top, "function"));
    g->file = text(r, field(&top, "file"));
    g->source = read_source(r, &top);
    g->relaxed = flag(r, field(&top, "relaxed"));
    g->keeps_errno = flag(r, field(&top, "keeps_errno"));
    for (size_t i = 0; i < length(r, vars); i++)
        read_var(r, item(&vars, i));
    for (size_t i = 0; i < length(r, syms); i++) {
        place one = item(&syms, i), terms = field(&one, "terms");
        const sdfg_sym *sym = terms.json ? read_terms(r, terms) : read_atom(r, one);
        expect(r, one, sym != NULL, "a sym within the limits on size");
        SDFG_PUSH(g->arena, r->syms, sym);
    }
    for (size_t i = 0; i < length(r, guards); i++) {
        place one = item(&guards, i);
        sdfg_guard guard = {.condition = sym_at(r, field(&one, "condition"))};
        guard.text = text(r, field(&one, "text"));
        guard.test = field(&one, "test").json ? read_node(r, field(&one, "test")) : NULL;
        guard.scanned = var_if_any(r, field(&one, "scanned"));
        guard.scan = field(&one, "scan").json ? read_stmt(r, field(&one, "scan")) : NULL;
        if (guard.scan && guard.scanned) {
            guard.ends[0] = var_at(r, field(&one, "least"));
            guard.ends[1] = var_at(r, field(&one, "greatest"));
        }
        SDFG_PUSH(g->arena, g->guards, guard);
    }
    g->entry = read_stmt(r, field(&top, "entry"));
    g->check = read_stmt(r, field(&top, "check"));
    g->body = read_stmt(r, field(&top, "body"));
    for (size_t i = 0; i < length(r, parts); i++) {
        place one = item(&parts, i);
        sdfg_part part = {.name = text(r, field(&one, "name"))};
        part.body = read_stmt(r, field(&one, "body"));
        SDFG_PUSH(g->arena, g->parts, part);
    }
    g->next_id = r->last_id + 1;
}

sdfg *sdfg_read_json(FILE *in, char error[SDFG_JSON_ERROR_BYTES])
{
    json_error_t syntax;
    json_t *json = json_loadf(in, JSON_REJECT_DUPLICATES, &syntax);
    if (!json) {
        snprintf(error, SDFG_JSON_ERROR_BYTES, "line %d, column %d: %s", syntax.line, syntax.column,
                 syntax.text);
        return NULL;
    }
    reader r = {.g = sdfg_create("", "")};
    read_region(&r, (place){.json = json});
    json_decref(json);
    const char *fault = r.fault ? r.fault : sdfg_validate(r.g);
    if (!fault)
        return r.g;
    snprintf(error, SDFG_JSON_ERROR_BYTES, "%s", fault);
    sdfg_destroy(r.g);
    return NULL;
}
