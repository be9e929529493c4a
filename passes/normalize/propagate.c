/*     p_in = a;  for i in [0, n) { p = p_in; p[0] = ...; p_in = p + 8 }
 *     =>  for i in [0, n) { a[8*i] = ... };  p_in = a + 8*max(n, 0)
 */
#include "passes/normalize/propagate.h"

#include "passes/normalize/count.h"
#include "passes/normalize/facts.h"

/* A merge container that a statement assigns, with its facts at two points. */
typedef struct {
    sdfg_var *var;
    sdfg_fact before, other;
} merge;

typedef SDFG_LIST(merge) merges;

static void walk_children(sdfg_facts *facts, sdfg_stmt *parent, sdfg_exits *exits);

static bool is_data(void *unused, sdfg_var *var)
{
    (void)unused;
    return var->role != SDFG_INPUT && var->role != SDFG_COUNTER;
}

/* Arithmetic on data keeps its own operations, whose narrow types suit vectors. */
static const sdfg_node *as_index(sdfg *g, const sdfg_node *node, sdfg_fact fact)
{
    bool is_index = fact.plain && !sdfg_sym_any(fact.plain, is_data, NULL);
    return is_index ? sdfg_symbolic(g, node->type.scalar, fact.plain) : node;
}

/* The one pointer that an address adds to, or NULL. */
static sdfg_var *base_of(const sdfg_sym *address)
{
    sdfg_var *base = NULL;
    for (int i = 0; address && i < address->count; i++) {
        const sdfg_term *term = &address->terms[i];
        sdfg_var *var = term->degree == 1 && term->coefficient == 1 ? term->atoms[0]->var : NULL;
        if (!var || var->type.scalar != SDFG_PTR)
            continue;
        if (base)
            return NULL;
        base = var;
    }
    return base;
}

static const sdfg_node *load_or_look_up(sdfg *g, sdfg_memlet memlet)
{
    int64_t offset, size = sdfg_memlet_bytes(&memlet);
    uint64_t bits = 0;
    if (!memlet.base->contents || !sdfg_is_constant(memlet.offset, &offset) || offset < 0 ||
        offset > memlet.base->extent - size)
        return sdfg_load(g, memlet);
    while (size-- > 0)
        bits = bits << 8 | memlet.base->contents[offset + size];
    return sdfg_constant(g, memlet.type, bits);
}

static const sdfg_node *resolve_access(sdfg_rewriter *r, const sdfg_node *node)
{
    sdfg *g = r->g;
    if (node->kind != SDFG_LOAD && node->kind != SDFG_STORE)
        return node->arity ? NULL : node;
    sdfg_memlet memlet = node->memlet;
    const sdfg_sym *offset = sdfg_modular(g, sdfg_resolve(r->context, memlet.offset), 8);
    const sdfg_sym *address = sdfg_add(g, sdfg_fact_of(r->context, memlet.base).plain, offset);
    if (base_of(address)) {
        memlet.base = base_of(address);
        memlet.offset = sdfg_sub(g, address, sdfg_symbol(g, memlet.base));
    } else if (offset) {
        memlet.offset = offset;
    }
    return node->kind == SDFG_LOAD ? load_or_look_up(g, memlet)
                                   : sdfg_store(g, memlet, sdfg_rewrite_node(r, node->inputs[0]));
}

static void resolve_accesses(sdfg_facts *facts, sdfg_stmt *stmt)
{
    sdfg_rewriter r = {.g = facts->g, .hook = resolve_access, .context = facts};
    if (stmt->kind == SDFG_BLOCK || sdfg_node_has(stmt->value, SDFG_LOAD))
        stmt->value = sdfg_rewrite_node(&r, stmt->value);
}

static void walk_assignment(sdfg_facts *facts, sdfg_stmt *stmt)
{
    const sdfg_node *value = stmt->value;
    sdfg_fact fact = sdfg_evaluate(facts, value);
    if (sdfg_allocates(stmt)) {
        sdfg_attribute bytes = {.sym =
                                    sdfg_resolve(facts, value->attributes[SDFG_ALLOCA_BYTES].sym)};
        stmt->value = sdfg_library(facts->g, value->opcode, value->type, 0, NULL, &bytes);
    } else if (value->kind == SDFG_SYMBOLIC && fact.plain)
        stmt->value = sdfg_symbolic(facts->g, value->type.scalar, fact.plain);
    else if (value->kind == SDFG_READ || value->type.scalar == SDFG_PTR)
        stmt->value = as_index(facts->g, value, fact);
    sdfg_learn(facts, stmt->var, fact);
}

static merges merges_in(sdfg_facts *facts, const sdfg_stmt *root)
{
    merges all = {0};
    sdfg_set seen = sdfg_empty_set(facts->g);
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->var && stmt->var->role == SDFG_MERGE && !sdfg_in(&seen, stmt->var)) {
            sdfg_include(&seen, stmt->var);
            SDFG_PUSH(facts->g->arena, all,
                      ((merge){stmt->var, .before = sdfg_fact_of(facts, stmt->var)}));
        }
    return all;
}

static const sdfg_sym *join(const sdfg_scope *branch, const sdfg_sym *test, const sdfg_sym *a,
                            const sdfg_sym *b)
{
    if (sdfg_varies(branch, a) || sdfg_varies(branch, b))
        return NULL;
    return a == b ? a : sdfg_select(branch->g, test, a, b);
}

static void walk_branch(sdfg_facts *facts, sdfg_stmt *branch, sdfg_exits *exits)
{
    sdfg *g = facts->g;
    sdfg_fact test = sdfg_evaluate(facts, branch->value);
    if (branch->value->kind == SDFG_SYMBOLIC)
        branch->value = sdfg_symbolic(g, SDFG_BOOL, test.exact);
    branch->value = as_index(g, branch->value, test);
    if (exits && sdfg_is_exit(branch))
        SDFG_PUSH(g->arena, *exits, ((sdfg_exit){branch, sdfg_not(g, test.exact)}));

    merges all = merges_in(facts, branch);
    walk_children(facts, branch->first, NULL);
    SDFG_EACH (each, all) {
        each->other = sdfg_fact_of(facts, each->var);
        sdfg_learn(facts, each->var, each->before);
    }
    walk_children(facts, branch->last, NULL);
    const sdfg_stmt *end = branch->first->last;
    if (!all.count || (end && (end->kind == SDFG_BREAK || end->kind == SDFG_TRAP)))
        return;
    sdfg_scope scope = sdfg_scope_of(g, branch);
    SDFG_EACH (each, all) {
        sdfg_fact a = each->other, b = sdfg_fact_of(facts, each->var);
        /* Values that are only known modulo 2^64 must not turn into a minimum or maximum. */
        if (each->var->type.scalar == SDFG_U64 || each->var->type.scalar == SDFG_PTR) {
            a = (sdfg_fact){sdfg_wrap(g, SDFG_I64, a.exact), sdfg_wrap(g, SDFG_I64, a.plain)};
            b = (sdfg_fact){sdfg_wrap(g, SDFG_I64, b.exact), sdfg_wrap(g, SDFG_I64, b.plain)};
        }
        sdfg_learn(facts, each->var,
                   (sdfg_fact){join(&scope, test.exact, a.exact, b.exact),
                               join(&scope, test.plain, a.plain, b.plain)});
    }
}

static void forget(sdfg_facts *facts, const sdfg_stmt *loop)
{
    SDFG_EACH_NESTED (stmt, loop)
        if (stmt->var)
            sdfg_learn(facts, stmt->var, (sdfg_fact){0});
}

/* The value with which a merge container enters the loop, given a name if it has none. */
static const sdfg_sym *start_of(sdfg *g, sdfg_stmt *loop, merges *all, sdfg_var *var)
{
    SDFG_EACH (each, *all) {
        if (each->var != var)
            continue;
        if (!each->before.plain) {
            sdfg_var *start = sdfg_new_var(g, var->name, var->type, SDFG_LOCAL);
            sdfg_insert_before(loop, sdfg_assign(g, start, sdfg_read(g, var)));
            each->before.plain = sdfg_symbol(g, start);
        }
        return each->before.plain;
    }
    return NULL;
}

/* `facts` are those at the end of the loop's body. */
static sdfg_inductions find_inductions(sdfg_facts *facts, sdfg_stmt *loop, merges *all)
{
    sdfg *g = facts->g;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_inductions found = {0};
    SDFG_EACH_CHILD (copy, loop) {
        sdfg_var *carrier = copy->kind == SDFG_ASSIGN ? copy->value->var : NULL;
        if (!carrier || carrier->role != SDFG_MERGE || copy->var->role != SDFG_LOCAL ||
            carrier->type.scalar == SDFG_BOOL || !sdfg_in(&scope.varying, carrier))
            continue;
        const sdfg_sym *next = sdfg_fact_of(facts, carrier).plain;
        const sdfg_atom *atom = sdfg_as_atom(next);
        bool wraps = atom && atom->kind == SDFG_ATOM_WRAP && atom->type == carrier->type.scalar;
        const sdfg_sym *step =
            next ? sdfg_sub(g, wraps ? atom->args[0] : next, sdfg_symbol(g, copy->var)) : NULL;
        if (step && !sdfg_varies(&scope, step))
            SDFG_PUSH(g->arena, found,
                      ((sdfg_induction){copy, start_of(g, loop, all, carrier), step, wraps}));
    }
    return found;
}

static void remove_assignments(sdfg_stmt *parent, const sdfg_var *var)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->var == var)
            sdfg_detach(stmt);
        else
            remove_assignments(stmt, var);
}

static bool close_inductions(sdfg *g, sdfg_stmt *loop, sdfg_inductions inductions)
{
    const sdfg_sym *done = sdfg_sub(g, sdfg_symbol(g, loop->var), loop->begin);
    const sdfg_sym *trips = sdfg_max(g, sdfg_trips(g, loop), sdfg_int(g, 0));
    bool changed = false;
    SDFG_EACH (induction, inductions) {
        sdfg_var *carrier = induction->copy->value->var;
        const sdfg_sym *now = sdfg_induction_after(g, induction, done);
        const sdfg_sym *final = sdfg_induction_after(g, induction, trips);
        if (!now || !final)
            continue;
        induction->copy->value = sdfg_symbolic(g, carrier->type.scalar, now);
        remove_assignments(loop, carrier);
        sdfg_insert_after(loop,
                          sdfg_assign(g, carrier, sdfg_symbolic(g, carrier->type.scalar, final)));
        changed = true;
    }
    return changed;
}

/* For a loop that runs at least once: what follows it gets its last indices from their closed
 * forms, so that they do not tie its iterations together. */
static void export_last_values(sdfg_facts *facts, sdfg_stmt *loop)
{
    sdfg *g = facts->g;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_rewriter renaming = {.g = g};
    SDFG_EACH_CHILD (stmt, loop) {
        sdfg_var *var = stmt->var;
        if (stmt->kind != SDFG_ASSIGN || var->role != SDFG_LOCAL)
            continue;
        const sdfg_sym *last =
            sdfg_replace(g, sdfg_fact_of(facts, var).plain, loop->var, sdfg_plus(g, loop->end, -1));
        if (!last || sdfg_varies(&scope, last))
            continue;
        sdfg_bind_var(&renaming, var, sdfg_twin_var(g, var));
        sdfg_insert_after(loop, sdfg_assign(g, var, sdfg_symbolic(g, var->type.scalar, last)));
    }
    sdfg_rewrite(&renaming, loop);
}

static sdfg_inductions walk_iteration(sdfg_facts *facts, sdfg_stmt *loop, merges *all,
                                      sdfg_exits *exits)
{
    forget(facts, loop);
    walk_children(facts, loop, exits);
    return find_inductions(facts, loop, all);
}

static void walk_loop(sdfg_facts *facts, sdfg_stmt *loop)
{
    sdfg *g = facts->g;
    merges all = merges_in(facts, loop);
    bool tests_last = false;
    if (loop->kind == SDFG_WHILE) {
        sdfg_exits exits = {0};
        sdfg_inductions inductions = walk_iteration(facts, loop, &all, &exits);
        sdfg_count_loop(g, loop, inductions, exits, &tests_last);
    } else {
        loop->begin = sdfg_resolve(facts, loop->begin);
        loop->end = sdfg_resolve(facts, loop->end);
    }
    if (loop->kind != SDFG_WHILE) {
        if (close_inductions(g, loop, walk_iteration(facts, loop, &all, NULL)))
            walk_iteration(facts, loop, &all, NULL);
        if (tests_last)
            export_last_values(facts, loop);
    }
    forget(facts, loop);
}

/* Statements that are inserted after the present one get their turn. */
static void walk_children(sdfg_facts *facts, sdfg_stmt *parent, sdfg_exits *exits)
{
    for (sdfg_stmt *stmt = parent->first; stmt; stmt = stmt->next) {
        facts->g->here = stmt->source;
        resolve_accesses(facts, stmt);
        if (stmt->kind == SDFG_ASSIGN)
            walk_assignment(facts, stmt);
        else if (stmt->kind == SDFG_IF)
            walk_branch(facts, stmt, exits);
        else if (sdfg_is_loop(stmt))
            walk_loop(facts, stmt);
    }
}

void sdfg_propagate(sdfg *g)
{
    walk_children(&(sdfg_facts){.g = g}, g->body, NULL);
}
