#include "tools/interpreter/execute.h"

#include "passes/expanders/expanders.h"
#include "runtime/abi.h"
#include "tools/interpreter/evaluate.h"

#include <string.h>

/* Where control goes after a statement: one of these, or to the State with that label. */
enum { ON = -1, BREAKS = -2, RETURNS = -3, STOPS = -4 };

/* Threads share nothing but independent iterations, so any count will do. */
enum { THREADS = 3 };

typedef struct {
    const sdfg_stmt *nest;
    sdfg_stmt *loops;
} meaning;

typedef struct {
    sdfg_machine *m;
    sdfg_evaluator e;
    SDFG_LIST(meaning) meanings;
    uint64_t returned;
    const sdfg_stmt *trap; /* that was reached */
} runner;

static int run(runner *r, const sdfg_stmt *stmt);

static int run_children(runner *r, const sdfg_stmt *parent)
{
    int flow = ON;
    for (const sdfg_stmt *stmt = parent->first; stmt && flow == ON; stmt = stmt->next)
        flow = run(r, stmt);
    return flow;
}

static int run_counted(runner *r, const sdfg_stmt *loop)
{
    int64_t begin = sdfg_evaluate_sym(&r->e, loop->begin),
            end = sdfg_evaluate_sym(&r->e, loop->end);
    int flow = ON;
    while (begin < end && flow == ON && loop->first) {
        uint64_t value = (uint64_t)(loop->kind == SDFG_MAP ? --end : begin++);
        sdfg_set_cell(r->m, loop->var, &value);
        flow = run_children(r, loop);
    }
    return flow;
}

static int run_states(runner *r, const sdfg_stmt *states)
{
    int flow = states->first->label;
    while (flow >= 0) {
        const sdfg_stmt *state = states->first;
        while (state->label != flow)
            state = state->next;
        flow = run_children(r, state);
    }
    return flow;
}

/* A node runs as its attributes define it, whatever loops it was raised from. */
static int run_nest(runner *r, const sdfg_stmt *nest)
{
    sdfg *g = r->m->g;
    SDFG_EACH (known, r->meanings)
        if (known->nest == nest)
            return run(r, known->loops);
    meaning new = {nest, sdfg_new_stmt(g, SDFG_SEQUENCE)};
    sdfg_stmt *copy = sdfg_append(new.loops, sdfg_copy(g, nest));
    const char *refusal =
        sdfg_expand(&(sdfg_stage){g, .ranked = sdfg_plain_expanders}, copy, copy->value);
    if (refusal) {
        sdfg_fault(r->m, "%s", refusal);
        return STOPS;
    }
    SDFG_PUSH(g->arena, r->meanings, new);
    return run(r, new.loops);
}

/* The last block of the same statement is dead by now, and is used again if it fits. */
static uint64_t allocate(runner *r, const sdfg_stmt *stmt)
{
    int64_t size = sdfg_evaluate_sym(&r->e, stmt->value->attributes[SDFG_ALLOCA_BYTES].sym);
    sdfg_cell *cell = sdfg_cell_of(r->m, stmt->var);
    sdfg_memory_block *last = sdfg_block_at(r->m, cell->temporary);
    if (last && last->size == size)
        memset(last->is_set, 0, (size_t)size);
    else
        cell->temporary =
            sdfg_new_block(r->m, stmt->var->name, SDFG_VOID, size < 0 ? 0 : size, true);
    return cell->temporary;
}

static int run_unchecked(runner *r, const sdfg_stmt *stmt)
{
    sdfg_value value;
    int flow = ON;
    if (sdfg_is_nest(stmt))
        return run_nest(r, stmt);
    switch (stmt->kind) {
    case SDFG_BLOCK: sdfg_evaluate_node(&r->e, stmt->value, &value); return ON;
    case SDFG_ASSIGN:
        if (sdfg_allocates(stmt))
            value.lanes[0] = allocate(r, stmt);
        else
            sdfg_evaluate_node(&r->e, stmt->value, &value);
        sdfg_set_cell(r->m, stmt->var, value.lanes);
        return ON;
    case SDFG_IF:
        return run_children(r, sdfg_evaluate_scalar(&r->e, stmt->value) ? stmt->first : stmt->last);
    case SDFG_WHILE:
        while (flow == ON)
            flow = run_children(r, stmt);
        return flow == BREAKS ? ON : flow;
    case SDFG_BREAK: return BREAKS;
    case SDFG_RETURN: r->returned = sdfg_evaluate_scalar(&r->e, stmt->value); return RETURNS;
    case SDFG_TRAP: r->trap = stmt; return STOPS;
    case SDFG_STATES: return run_states(r, stmt);
    case SDFG_EDGE: return stmt->label;
    default: return sdfg_is_counted(stmt) ? run_counted(r, stmt) : run_children(r, stmt);
    }
}

static int run(runner *r, const sdfg_stmt *stmt)
{
    r->m->at = stmt;
    int flow = run_unchecked(r, stmt);
    return r->m->fault || r->m->overflowed ? STOPS : flow;
}

static bool holds(runner *r, const sdfg_guard *guard)
{
    return (!guard->scan || run(r, guard->scan) == ON) &&
           sdfg_evaluate_scalar(&r->e,
                                sdfg_compute_as(r->m->g, SDFG_BOOL, guard->condition, true)) &&
           !r->m->overflowed && (!guard->test || sdfg_evaluate_scalar(&r->e, guard->test));
}

/* As in a check, tests come after all conditions. */
static void run_guards(runner *r)
{
    for (int tests = 0; tests < 2; tests++)
        SDFG_EACH (guard, r->m->g->guards)
            if (!r->m->fault && (guard->test != NULL) == tests && !holds(r, guard)) {
                r->m->at = NULL;
                sdfg_fault(r->m, "the guard that %s fails", guard->text);
            }
}

static void give_ambient_values(runner *r)
{
    sdfg *g = r->m->g;
    int64_t bytes = 0;
    SDFG_EACH (var, g->vars)
        if ((*var)->role == SDFG_OUTPUT && (*var)->slot == SDFG_SLOT_SCRATCH)
            bytes = (int64_t)sdfg_cell_of(r->m, *var)->lanes[0];
    uint64_t threads = THREADS, scratch = sdfg_new_block(r->m, "scratch", SDFG_VOID, bytes, false);
    SDFG_EACH (var, g->vars)
        if (((*var)->role == SDFG_THREAD_COUNT || (*var)->role == SDFG_SCRATCH) &&
            (*var)->type.lanes == 1)
            sdfg_set_cell(r->m, *var, (*var)->role == SDFG_SCRATCH ? &scratch : &threads);
}

void sdfg_execute(sdfg_machine *m, const sdfg_stmt *version)
{
    runner r = {m, .e = {.m = m}};
    if (run(&r, m->g->entry) != ON)
        sdfg_fault(m, "the entry leaves these inputs to the original nest");
    run_guards(&r);
    if (!m->fault && m->g->check->first && (run(&r, m->g->check) != RETURNS || r.returned))
        sdfg_fault(m, "the check fails");
    give_ambient_values(&r);
    if (!m->fault && run(&r, version) != ON)
        sdfg_fault(m, "it is not so that %s",
                   r.trap ? r.trap->reason : "the version runs to its end");
}
