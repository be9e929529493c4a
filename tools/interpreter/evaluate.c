#include "tools/interpreter/evaluate.h"

#include "runtime/abi.h"
#include "tools/interpreter/operations.h"

#include <stdlib.h>
#include <string.h>

uint64_t sdfg_evaluate_scalar(sdfg_evaluator *e, const sdfg_node *node)
{
    sdfg_value value = {0};
    sdfg_evaluate_node(e, node, &value);
    return value.lanes[0];
}

int64_t sdfg_evaluate_sym(sdfg_evaluator *e, const sdfg_sym *sym)
{
    sdfg *g = e->m->g;
    while (e->trees.count <= sym->id)
        SDFG_PUSH(g->arena, e->trees, NULL);
    if (!e->trees.items[sym->id])
        e->trees.items[sym->id] = sdfg_compute(g, sym, false);
    return (int64_t)sdfg_evaluate_scalar(e, e->trees.items[sym->id]);
}

/* What the body assigns may be copied before it has a value, as in C; it then holds zero. */
static const uint64_t *lanes_of(sdfg_machine *m, const sdfg_var *var)
{
    const sdfg_cell *cell = sdfg_cell_of(m, var);
    if (!cell->is_set && var->role == SDFG_INPUT)
        sdfg_fault(m, "the input '%s.%d' has no value", var->name, var->id);
    return cell->lanes;
}

static void access(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    const sdfg_memlet *memlet = &node->memlet;
    sdfg_scalar type = memlet->type.scalar;
    if (node->kind == SDFG_STORE)
        sdfg_evaluate_node(e, node->inputs[0], value);
    uint64_t address =
        lanes_of(e->m, memlet->base)[0] + (uint64_t)sdfg_evaluate_sym(e, memlet->offset);
    for (int lane = 0; lane < memlet->type.lanes; lane++, address += (uint64_t)sdfg_size(type))
        if (memlet->predicate && !lanes_of(e->m, memlet->predicate)[lane])
            value->lanes[lane] = sdfg_extend(type, UINT64_MAX);
        else if (node->kind == SDFG_STORE)
            sdfg_poke(e->m, address, type, value->lanes[lane]);
        else
            value->lanes[lane] = sdfg_peek(e->m, address, type);
}

static void lane_by_lane(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    int lanes = node->type.lanes;
    uint64_t in[lanes][3];
    memset(in, 0, sizeof in);
    for (int i = 0; i < node->arity && i < 3; i++) {
        sdfg_evaluate_node(e, node->inputs[i], value);
        for (int lane = 0; lane < lanes; lane++)
            in[lane][i] = value->lanes[lane];
    }
    for (int lane = 0; lane < lanes; lane++)
        value->lanes[lane] =
            (node->kind == SDFG_TASKLET ? sdfg_operate : sdfg_call_maths)(e->m, node, in[lane]);
}

static void permute(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    int lanes = node->type.lanes;
    uint64_t both[2 * lanes];
    memset(both, 0, sizeof both);
    for (int i = 0; i < node->arity; i++) {
        sdfg_evaluate_node(e, node->inputs[i], value);
        int given = node->inputs[i]->type.lanes;
        memcpy(both + i * given, value->lanes, sizeof *both * (size_t)given);
    }
    for (int lane = 0; lane < lanes; lane++)
        value->lanes[lane] = both[node->op == SDFG_OP_CONCAT ? lane : sdfg_source_lane(node, lane)];
}

static void tasklet(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    const sdfg_node *const *inputs = node->inputs;
    switch (node->op) {
    case SDFG_OP_CHOOSE:
        sdfg_evaluate_node(e, inputs[sdfg_evaluate_scalar(e, inputs[0]) ? 1 : 2], value);
        break;
    case SDFG_OP_SPLAT:
    case SDFG_OP_PACK:
        for (int lane = 0; lane < node->type.lanes; lane++)
            value->lanes[lane] =
                lane < node->arity ? sdfg_evaluate_scalar(e, inputs[lane]) : value->lanes[0];
        break;
    case SDFG_OP_LANE:
        sdfg_evaluate_node(e, inputs[0], value);
        value->lanes[0] = value->lanes[inputs[1]->bits];
        break;
    case SDFG_OP_ANY:
        sdfg_evaluate_node(e, inputs[0], value);
        for (int lane = 0; lane < inputs[0]->type.lanes; lane++)
            value->lanes[0] = value->lanes[0] || value->lanes[lane];
        break;
    case SDFG_OP_CONCAT:
    case SDFG_OP_ZIP_LOW:
    case SDFG_OP_ZIP_HIGH:
    case SDFG_OP_REVERSE:
    case SDFG_OP_ALTERNATE: permute(e, node, value); break;
    default: lane_by_lane(e, node, value);
    }
}

typedef struct {
    uint64_t entry; /* the address that it was loaded from; 0 for an array */
    uint64_t first, end;
    int group;
    bool written;
} row;

typedef SDFG_LIST(row) rows;

static void list_rows(sdfg_machine *m, const struct sdfg_row_group *group, uint64_t table,
                      int number, rows *all)
{
    for (int64_t i = 0; i < group->count && !m->fault; i++) {
        uint64_t outer = table + 8 * (uint64_t)i;
        for (int64_t j = 0; (!j || j < group->inner_count) && !m->fault; j++) {
            uint64_t entry = group->inner_count > 0
                                 ? sdfg_peek(m, outer, SDFG_PTR) +
                                       8 * ((uint64_t)group->inner_first + (uint64_t)j)
                                 : outer;
            uint64_t start = table ? sdfg_peek(m, entry, SDFG_PTR) : (uint64_t)group->single;
            SDFG_PUSH(m->g->arena, *all,
                      ((row){entry, start + (uint64_t)group->first, start + (uint64_t)group->end,
                             number, group->written}));
        }
        if (!table)
            return;
    }
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->entry > b->entry) - (a->entry < b->entry);
}

static bool rows_apart(sdfg_evaluator *e, const sdfg_node *node)
{
    enum { WORDS = sizeof(struct sdfg_row_group) / sizeof(uint64_t) };
    rows all = {0};
    for (int at = 0, number = 0; at + WORDS <= node->arity; at += WORDS) {
        uint64_t words[WORDS];
        struct sdfg_row_group group;
        for (int i = 0; i < WORDS; i++)
            words[i] = sdfg_evaluate_scalar(e, node->inputs[at + i]);
        memcpy(&group, words, sizeof group);
        list_rows(e->m, &group, words[0], number += !group.continues, &all);
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof *all.items, compare_rows);
    SDFG_EACH (a, all)
        for (const row *b = a + 1; b < all.items + all.count && b->first < a->end; b++)
            if ((a->written || b->written) && !(a->group == b->group && a->entry == b->entry))
                return false;
    return true;
}

static void library(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    if (node->opcode == SDFG_LIB_CMATH)
        lane_by_lane(e, node, value);
    else if (node->opcode == SDFG_LIB_ROWS_APART)
        value->lanes[0] = rows_apart(e, node);
    else if (node->opcode == SDFG_LIB_LOAD_CONST)
        value->lanes[0] =
            sdfg_peek(e->m, sdfg_evaluate_scalar(e, node->inputs[0]), node->type.scalar);
    else if (node->opcode == SDFG_LIB_MALLOC)
        value->lanes[0] = sdfg_new_block(e->m, "heap", SDFG_VOID,
                                         (int64_t)sdfg_evaluate_scalar(e, node->inputs[0]), true);
    else if (node->opcode != SDFG_LIB_FREE && node->opcode != SDFG_LIB_METADATA &&
             node->opcode != SDFG_LIB_PREFETCH && node->opcode != SDFG_LIB_DISCARD)
        sdfg_fault(e->m, "the interpreter cannot run %s.%s here",
                   sdfg_library_of(node->opcode)->dialect, sdfg_library_of(node->opcode)->name);
}

void sdfg_evaluate_node(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value)
{
    value->lanes[0] = 0;
    switch (node->kind) {
    case SDFG_CONSTANT:
        for (int lane = 0; lane < node->type.lanes; lane++)
            value->lanes[lane] = node->bits;
        break;
    case SDFG_SYMBOLIC: {
        uint64_t bits = (uint64_t)sdfg_evaluate_sym(e, node->sym);
        value->lanes[0] =
            node->type.scalar == SDFG_BOOL ? bits != 0 : sdfg_extend(node->type.scalar, bits);
        break;
    }
    case SDFG_READ:
        memcpy(value->lanes, lanes_of(e->m, node->var),
               sizeof *value->lanes * (size_t)node->type.lanes);
        break;
    case SDFG_LOAD:
    case SDFG_STORE: access(e, node, value); break;
    case SDFG_TASKLET: tasklet(e, node, value); break;
    case SDFG_LIBRARY: library(e, node, value); break;
    }
}
