#include "ir/json.h"

#include "ir/print.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>

/* The syms in use, by id. All references to one share a number, which is set at the end. */
typedef struct {
    const sdfg_sym *sym;
    json_t *number;
} sym_use;

/* A NULL field is left out: that is what `*` means to json_pack. */
static json_t *sym_reference(sym_use *uses, const sdfg_sym *sym)
{
    if (!sym)
        return NULL;
    if (!uses[sym->id].sym)
        uses[sym->id] = (sym_use){sym, json_integer(0)};
    return json_incref(uses[sym->id].number);
}

static json_t *var_reference(const sdfg_var *var)
{
    return var ? json_integer(var->id) : NULL;
}

static json_t *number_unless(int64_t value, int64_t usual)
{
    return value == usual ? NULL : json_integer(value);
}

/* Decimal text, since many JSON tools round integers to doubles. */
static json_t *wide_number(int64_t value)
{
    return json_sprintf("%" PRId64, value);
}

static json_t *unless_empty(json_t *collection)
{
    if (json_array_size(collection) || json_object_size(collection))
        return collection;
    json_decref(collection);
    return NULL;
}

static json_t *write_sym(sym_use *uses, const sdfg_sym *sym)
{
    const sdfg_atom *atom = sdfg_as_atom(sym);
    json_t *list = json_array();
    if (atom) {
        for (int i = 0; i < sdfg_atom_arity(atom->kind); i++)
            json_array_append_new(list, sym_reference(uses, atom->args[i]));
        return json_pack("{ss ss* so* so*}", "atom", sdfg_atom_name(atom->kind), "type",
                         atom->type ? sdfg_scalar_name(atom->type) : NULL, "container",
                         var_reference(atom->var), "arguments", unless_empty(list));
    }
    for (int i = 0; i < sym->count; i++) {
        json_t *term = json_pack("[o]", wide_number(sym->terms[i].coefficient));
        for (int j = 0; j < sym->terms[i].degree; j++)
            json_array_append_new(term, sym_reference(uses, sym->terms[i].atoms[j]->sym));
        json_array_append_new(list, term);
    }
    return json_pack("{so}", "terms", list);
}

/* A sym refers only to older ones, so going backwards finds them all. */
static json_t *write_syms(sym_use *uses, int count)
{
    json_t *backwards = json_array(), *all = json_array();
    for (int id = count; id-- > 0;)
        if (uses[id].sym)
            json_array_append_new(backwards, write_sym(uses, uses[id].sym));
    for (int id = 0; id < count; id++)
        if (uses[id].sym) {
            size_t number = json_array_size(all);
            json_integer_set(uses[id].number, (json_int_t)number);
            json_decref(uses[id].number);
            json_array_append(all,
                              json_array_get(backwards, json_array_size(backwards) - 1 - number));
        }
    json_decref(backwards);
    return all;
}

static json_t *write_node(sym_use *uses, const sdfg_node *node);

static json_t *write_axes(sym_use *uses, sdfg_axes axes)
{
    json_t *all = json_array();
    SDFG_EACH (axis, axes)
        json_array_append_new(all, json_pack("{so so}", "counter", var_reference(axis->counter),
                                             "extent", sym_reference(uses, axis->extent)));
    return all;
}

static json_t *write_attributes(sym_use *uses, const sdfg_node *node)
{
    const sdfg_library_info *info = sdfg_library_of(node->opcode);
    const sdfg_form *form = info->form;
    sdfg_arena texts = {0};
    json_t *all = json_object();
    for (int i = 0; i < form->attribute_count; i++) {
        sdfg_attribute attribute = node->attributes[i];
        json_t *value = NULL;
        switch (form->attributes[i].kind) {
        case SDFG_ATTRIBUTE_TEXT: value = json_string(attribute.text); break;
        case SDFG_ATTRIBUTE_SYM: value = sym_reference(uses, attribute.sym); break;
        case SDFG_ATTRIBUTE_BOUND: value = var_reference(attribute.var); break;
        case SDFG_ATTRIBUTE_AXES: value = write_axes(uses, attribute.axes); break;
        case SDFG_ATTRIBUTE_NODE: value = write_node(uses, attribute.node); break;
        case SDFG_ATTRIBUTE_DATA: value = json_string(form->save(&texts, i, attribute.data)); break;
        }
        json_object_set_new(all, form->attributes[i].name, value);
    }
    sdfg_release(&texts);
    return json_pack("{ss ss so}", "dialect", info->dialect, "name", info->name, "attributes", all);
}

static json_t *write_memlet(sym_use *uses, const sdfg_memlet *memlet)
{
    return json_pack("{so so si sb so*}", "base", var_reference(memlet->base), "offset",
                     sym_reference(uses, memlet->offset), "alignment", memlet->alignment, "typed",
                     memlet->typed, "predicate", var_reference(memlet->predicate));
}

static json_t *write_node(sym_use *uses, const sdfg_node *node)
{
    if (!node)
        return NULL;
    json_t *inputs = json_array();
    for (int i = 0; i < node->arity; i++)
        json_array_append_new(inputs, write_node(uses, node->inputs[i]));
    return json_pack("{si ss ss so* so* so* so* so* ss* so* so*}", "id", node->id, "kind",
                     sdfg_node_kind_name(node->kind), "type", sdfg_scalar_name(node->type.scalar),
                     "lanes", number_unless(node->type.lanes, 1), "bits",
                     node->kind == SDFG_CONSTANT ? wide_number((int64_t)node->bits) : NULL, "sym",
                     sym_reference(uses, node->sym), "container", var_reference(node->var),
                     "memlet", node->memlet.base ? write_memlet(uses, &node->memlet) : NULL, "op",
                     node->kind == SDFG_TASKLET ? sdfg_ops[node->op].name : NULL, "library",
                     node->kind == SDFG_LIBRARY ? write_attributes(uses, node) : NULL, "inputs",
                     unless_empty(inputs));
}

/* Oldest first, as reading adds them. */
static void write_metadata(json_t *object, const sdfg_metadata *item)
{
    if (!item)
        return;
    write_metadata(object, item->next);
    json_object_set_new(object, item->key, json_string(item->value));
}

static json_t *write_stmt(sym_use *uses, const sdfg_stmt *stmt)
{
    json_t *metadata = json_object(), *children = json_array();
    write_metadata(metadata, stmt->metadata);
    SDFG_EACH_CHILD (child, stmt)
        json_array_append_new(children, write_stmt(uses, child));
    return json_pack("{si ss si si so* so* so* so* ss* so* ss* so* so*}", "id", stmt->id, "kind",
                     sdfg_stmt_name(stmt->kind), "line", stmt->source.line, "column",
                     stmt->source.column, "metadata", unless_empty(metadata), "container",
                     var_reference(stmt->var), "begin", sym_reference(uses, stmt->begin), "end",
                     sym_reference(uses, stmt->end), "schedule",
                     stmt->schedule ? sdfg_schedule_name(stmt->schedule) : NULL, "label",
                     number_unless(stmt->label, 0), "reason", stmt->reason, "value",
                     write_node(uses, stmt->value), "children", unless_empty(children));
}

static json_t *write_var(const sdfg_var *var)
{
    json_t *contents = json_array();
    for (int64_t i = 0; var->contents && i < var->extent; i++)
        json_array_append_new(contents, json_integer(var->contents[i]));
    return json_pack("{ss ss so* ss so so so* so* so*}", "name", var->name, "type",
                     sdfg_scalar_name(var->type.scalar), "lanes", number_unless(var->type.lanes, 1),
                     "role", sdfg_role_name(var->role), "low", wide_number((int64_t)var->range.low),
                     "high", wide_number((int64_t)var->range.high), "extent",
                     number_unless(var->extent, 0), "contents", unless_empty(contents), "slot",
                     number_unless(var->slot, -1));
}

static json_t *write_guard(sym_use *uses, const sdfg_guard *guard)
{
    return json_pack("{so ss so* so* so* so* so*}", "condition",
                     sym_reference(uses, guard->condition), "text", guard->text, "test",
                     write_node(uses, guard->test), "scan",
                     guard->scan ? write_stmt(uses, guard->scan) : NULL, "scanned",
                     var_reference(guard->scanned), "least", var_reference(guard->ends[0]),
                     "greatest", var_reference(guard->ends[1]));
}

bool sdfg_write_json(FILE *out, const sdfg *g)
{
    sym_use *uses = SDFG_NEW(g->arena, sym_use, g->sym_count);
    json_t *vars = json_array(), *guards = json_array(), *parts = json_array();
    SDFG_EACH (var, g->vars)
        json_array_append_new(vars, write_var(*var));
    SDFG_EACH (guard, g->guards)
        json_array_append_new(guards, write_guard(uses, guard));
    SDFG_EACH (part, g->parts)
        json_array_append_new(
            parts, json_pack("{ss so}", "name", part->name, "body", write_stmt(uses, part->body)));
    json_t *entry = write_stmt(uses, g->entry), *check = write_stmt(uses, g->check);
    json_t *body = write_stmt(uses, g->body);
    json_t *all =
        json_pack("{ss si ss ss si si sb sb so so so so so so so}", "format", "sdfg", "version",
                  SDFG_JSON_VERSION, "function", g->function, "file", g->file, "line",
                  g->source.line, "column", g->source.column, "relaxed", g->relaxed, "keeps_errno",
                  g->keeps_errno, "containers", vars, "syms", write_syms(uses, g->sym_count),
                  "guards", guards, "entry", entry, "check", check, "body", body, "parts", parts);
    /* Packing fails only for a file name that is not UTF-8. */
    errno = EILSEQ;
    bool written = all && json_dumpf(all, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF;
    json_decref(all);
    return written;
}
