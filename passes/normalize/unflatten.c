/* Unflattening: a counter that is taken apart with / and % becomes two.
 *
 *     for t in [0, h*w): a[t % w][t / w] = ...
 *     =>  for q in [0, h): for r in [0, w): a[r][q] = ...
 */
#include "passes/analysis/access.h"
#include "passes/analysis/guards.h"
#include "passes/normalize/normalize.h"

/* Shorter rows are not worth a loop. */
enum { MIN_LENGTH = 8 };

typedef struct {
    sdfg_var *flat;
    const sdfg_sym *length, *row, *column;
    SDFG_LIST(const sdfg_sym *) divisors;
} decoder;

static bool decodes(const decoder *d, const sdfg_atom *atom)
{
    const sdfg_atom *dividend = sdfg_as_atom(atom->args[0]);
    return atom->kind >= SDFG_ATOM_DIV && atom->kind <= SDFG_ATOM_FLOORDIV && dividend &&
           dividend->var == d->flat;
}

static const sdfg_sym *note_divisor(sdfg *g, const sdfg_atom *atom, void *context)
{
    decoder *d = context;
    if (decodes(d, atom))
        SDFG_PUSH(g->arena, d->divisors, atom->args[1]);
    return atom->var ? atom->sym : sdfg_map_arguments(g, atom, note_divisor, context);
}

/* `divisor` / `length`, if that leaves nothing over. */
static const sdfg_sym *rows_in(sdfg *g, const sdfg_sym *divisor, const sdfg_sym *length)
{
    const sdfg_sym *rest, *rows = sdfg_quotient(g, divisor, length, &rest);
    return sdfg_equals(rest, 0) ? rows : NULL;
}

static const sdfg_sym *decode(sdfg *g, const sdfg_atom *atom, void *context)
{
    const decoder *d = context;
    bool is_guarded = false;
    SDFG_EACH (divisor, d->divisors)
        is_guarded |= decodes(d, atom) && *divisor == atom->args[1];
    const sdfg_sym *rows = is_guarded ? rows_in(g, atom->args[1], d->length) : NULL;
    if (rows && atom->kind != SDFG_ATOM_MOD)
        return sdfg_div(g, d->row, rows);
    if (rows || atom->var == d->flat)
        return sdfg_add(g, sdfg_mul(g, rows ? sdfg_mod(g, d->row, rows) : d->row, d->length),
                        d->column);
    return atom->var ? atom->sym : sdfg_map_arguments(g, atom, decode, context);
}

static const sdfg_sym *decoded(sdfg *g, decoder *d, const sdfg_sym *sym)
{
    return sym ? sdfg_known(g, sdfg_map_atoms(g, sym, decode, d)) : NULL;
}

static const sdfg_node *decode_node(sdfg_rewriter *r, const sdfg_node *node)
{
    decoder *d = r->context;
    if (node->sym || node->var == d->flat)
        return sdfg_symbolic(r->g, node->type.scalar, decoded(r->g, d, sdfg_node_sym(r->g, node)));
    node = sdfg_rewrite_parts(r, node);
    return sdfg_at_offset(r->g, node, decoded(r->g, d, node->memlet.offset));
}

/* The divisor in the subscripts that all others are multiples of, under guards that all are
 * positive. */
static const sdfg_sym *find_length(const sdfg_scope *region, const sdfg_stmt *loop, decoder *d)
{
    sdfg *g = region->g;
    sdfg_accesses all = sdfg_accesses_in(g, loop);
    SDFG_EACH (access, all)
        sdfg_map_atoms(g, access->memlet->offset, note_divisor, d);
    SDFG_EACH (length, d->divisors) {
        const sdfg_sym *positive = sdfg_int(g, (*length)->range.high >= MIN_LENGTH);
        SDFG_EACH (divisor, d->divisors)
            positive = rows_in(g, *divisor, *length) && !sdfg_varies(region, *divisor)
                           ? sdfg_and(g, positive, sdfg_lt(g, sdfg_int(g, 0), *divisor))
                           : NULL;
        if (sdfg_assume(region, positive, loop, "a subscript is divided by a positive number") ==
            SDFG_ASSUMED)
            return *length;
    }
    return NULL;
}

static bool has_fixed_sizes(const sdfg_stmt *loop)
{
    SDFG_EACH_NESTED (stmt, loop)
        if (sdfg_allocates(stmt) && sdfg_node_reads(stmt->value, loop->var))
            return false;
    return true;
}

static bool unflatten(sdfg *g, sdfg_stmt *loop)
{
    decoder d = {.flat = loop->var};
    sdfg_scope region = sdfg_scope_of(g, g->body);
    if (!sdfg_equals(loop->begin, 0) || !has_fixed_sizes(loop) ||
        !(d.length = find_length(&region, loop, &d)))
        return false;
    g->here = loop->source;
    const sdfg_sym *whole = rows_in(g, loop->end, d.length), *total = loop->end;
    loop->end = whole ? whole : sdfg_known(g, sdfg_ceildiv(g, total, d.length));
    loop->var = sdfg_new_counter(g, d.flat->name, loop->begin, loop->end);
    d.row = sdfg_symbol(g, loop->var);
    const sdfg_sym *end =
        whole ? d.length : sdfg_min(g, d.length, sdfg_sub(g, total, sdfg_mul(g, d.row, d.length)));
    sdfg_stmt *columns = sdfg_new_loop(g, SDFG_FOR, d.flat->name, loop->begin, end);
    d.column = sdfg_symbol(g, columns->var);
    sdfg_append_children(columns, loop);
    sdfg_append(loop, columns);
    sdfg_rewriter r = {.g = g, .hook = decode_node, .context = &d};
    SDFG_EACH_NESTED (stmt, columns) {
        stmt->value = sdfg_rewrite_node(&r, stmt->value);
        stmt->begin = decoded(g, &d, stmt->begin);
        stmt->end = decoded(g, &d, stmt->end);
    }
    return true;
}

const char *sdfg_unflatten(sdfg *g)
{
    SDFG_EACH_NESTED (loop, g->body)
        for (int level = 0; loop->kind == SDFG_FOR && level < SDFG_MAX_DEGREE && unflatten(g, loop);
             level++)
            continue;
    return NULL;
}
