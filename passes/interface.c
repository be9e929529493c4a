#include "passes/interface.h"

#include "ir/walk.h"

/* The check returns this when its own arithmetic overflows, and the guards count on from it. */
enum { OVERFLOW_GUARD = 1 };
static const char overflow_text[] = "no address overflows\n";

void sdfg_add_size_test(sdfg *g, const sdfg_sym *condition)
{
    sdfg_stmt *after = NULL;
    SDFG_EACH_CHILD (stmt, g->entry)
        if (stmt->var && sdfg_mentions(condition, stmt->var))
            after = stmt;
    /* An estimate that overflows does no harm, so it is not checked. */
    sdfg_stmt *test = sdfg_when(g, sdfg_compute_as(g, SDFG_BOOL, sdfg_not(g, condition), false),
                                sdfg_return(g, 0));
    if (after)
        sdfg_insert_after(after, test);
    else
        sdfg_prepend(g->entry, test);
}

typedef struct {
    sdfg_stmt *out;
    sdfg_plan *plan;
    /* Guards share most of their atoms, so each is computed once. These are their names, by id. */
    const sdfg_sym **names;
} checker;

static const sdfg_sym *let_checked(sdfg *g, sdfg_stmt *out, const sdfg_sym *value)
{
    const sdfg_sym *name = sdfg_let(g, out, "t", value);
    if (name != value)
        out->last->value = sdfg_compute(g, value, true);
    return name;
}

static const sdfg_sym *name_atom(sdfg *g, const sdfg_atom *atom, void *context)
{
    const checker *c = context;
    if (atom->var)
        return atom->sym;
    const sdfg_sym **name = &c->names[atom->id];
    if (*name)
        return *name;
    const sdfg_sym *value = sdfg_map_arguments(g, atom, name_atom, context);
    if (atom->kind >= SDFG_ATOM_GE0 || !sdfg_as_atom(value))
        return *name = value;
    return *name = let_checked(g, c->out, value);
}

/* The arguments of a test are computed, and found not to overflow, before it runs. */
static const sdfg_node *name_argument(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!node->sym)
        return NULL;
    const sdfg_sym *value = sdfg_map_atoms(r->g, node->sym, name_atom, r->context);
    return sdfg_symbolic(r->g, node->type.scalar,
                         let_checked(r->g, ((checker *)r->context)->out, value));
}

static void add_scan(sdfg *g, sdfg_stmt *out, const sdfg_stmt *scan, int number)
{
    sdfg_stmt *copy = sdfg_copy(g, scan);
    SDFG_EACH_NESTED (stmt, copy)
        if (stmt->kind == SDFG_TRAP) {
            stmt->kind = SDFG_RETURN;
            stmt->value = sdfg_number(g, sdfg_one(SDFG_I64), number);
            stmt->reason = NULL;
        }
    sdfg_append_children(out, copy);
}

static void add_guard(sdfg *g, checker *c, const sdfg_guard *guard)
{
    int number = OVERFLOW_GUARD + ++c->plan->guard_count;
    c->plan->guards =
        sdfg_format(g->arena, "%s%s\n",
                    number > OVERFLOW_GUARD + 1 ? c->plan->guards : overflow_text, guard->text);
    if (guard->scan) {
        add_scan(g, c->out, guard->scan, number);
        return;
    }
    sdfg_rewriter r = {.g = g, .hook = name_argument, .context = c};
    const sdfg_sym *holds = sdfg_map_atoms(g, guard->condition, name_atom, c);
    const sdfg_node *fails = guard->test ? sdfg_negate_test(g, sdfg_rewrite_node(&r, guard->test))
                                         : sdfg_compute_as(g, SDFG_BOOL, sdfg_not(g, holds), true);
    sdfg_append(c->out, sdfg_when(g, fails, sdfg_return(g, number)));
}

static bool needs_scan(const sdfg_guard *guard)
{
    return guard->scan || sdfg_sym_any(guard->condition, sdfg_is_not_input, NULL);
}

sdfg_stmt *sdfg_write_scans(sdfg *g, sdfg_plan *plan)
{
    g->here = g->source;
    checker c = {sdfg_new_stmt(g, SDFG_SEQUENCE), plan,
                 SDFG_NEW(g->arena, const sdfg_sym *, g->sym_count)};
    SDFG_EACH (guard, g->guards)
        if (needs_scan(guard))
            add_guard(g, &c, guard);
    return c.out;
}

static void write_check(sdfg *g, const sdfg_sym *const *estimates, sdfg_plan *plan)
{
    checker c = {g->check, plan, SDFG_NEW(g->arena, const sdfg_sym *, g->sym_count)};
    for (int tests = 0; tests < 2; tests++)
        SDFG_EACH (guard, g->guards)
            if ((guard->test != NULL) == tests && !needs_scan(guard))
                add_guard(g, &c, guard);
    plan->guards = plan->guards ? plan->guards : overflow_text;
    for (int slot = 0; slot < SDFG_SLOT_FIRST_INPUT; slot++) {
        sdfg_var *estimate = sdfg_new_var(g, "estimate", sdfg_one(SDFG_I64), SDFG_OUTPUT);
        const sdfg_sym *value = estimates[slot] ? estimates[slot] : sdfg_int(g, 0);
        estimate->slot = slot;
        sdfg_append(g->check, sdfg_assign(g, estimate, sdfg_symbolic(g, SDFG_I64, value)));
    }
    sdfg_append(g->check, sdfg_return(g, 0));
}

static void finish_entry(sdfg *g, sdfg_set *needed)
{
    for (sdfg_stmt *stmt = g->entry->last, *earlier; stmt; stmt = earlier) {
        earlier = stmt->prev;
        if (stmt->kind == SDFG_IF && stmt->value->sym)
            stmt->value = sdfg_compute_as(g, SDFG_BOOL, stmt->value->sym, true);
        if (stmt->var && !sdfg_in(needed, stmt->var))
            sdfg_detach(stmt);
        else
            sdfg_stmt_reads_any(stmt, sdfg_collect, needed);
    }
}

void sdfg_build_interface(sdfg *g, const sdfg_sym *const *estimates, sdfg_plan *plan)
{
    g->here = g->source;
    write_check(g, estimates, plan);
    sdfg_set used = sdfg_used(g, g->check);
    SDFG_EACH (part, g->parts)
        SDFG_EACH_NESTED (stmt, part->body)
            sdfg_stmt_reads_any(stmt, sdfg_collect, &used);
    plan->slot_count = SDFG_SLOT_FIRST_INPUT;
    SDFG_EACH (each, g->vars) {
        sdfg_var *var = *each;
        if (var->role == SDFG_INPUT ? sdfg_in(&used, var)
                                    : var->role == SDFG_OUTPUT && var->slot < 0)
            var->slot = plan->slot_count++;
    }
    finish_entry(g, &used);
}
