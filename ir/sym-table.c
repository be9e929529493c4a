/* Keeps atoms and syms unique, and works out the range of each new one. */
#include "ir/sym-table.h"

#include "ir/sdfg.h"

#include <string.h>

/* Chains stay short for the few thousand syms of a large region. */
enum { BUCKETS = 2048 };

struct sdfg_sym_entry {
    struct sdfg_sym_entry *next;
    const sdfg_atom *atom; /* the key of an atom's entry; otherwise the key is `sym` */
    const sdfg_sym *sym;
};

static sdfg_wide least(sdfg_wide a, sdfg_wide b)
{
    return a < b ? a : b;
}

static sdfg_wide greatest(sdfg_wide a, sdfg_wide b)
{
    return a > b ? a : b;
}

static sdfg_wide magnitude(sdfg_range range)
{
    return greatest(-range.low, range.high);
}

static sdfg_wide saturated_product(sdfg_wide a, sdfg_wide b)
{
    sdfg_wide product;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? SDFG_UNBOUNDED : -SDFG_UNBOUNDED;
    return greatest(-SDFG_UNBOUNDED, least(product, SDFG_UNBOUNDED));
}

static sdfg_range range_product(sdfg_range a, sdfg_range b)
{
    sdfg_wide p = saturated_product(a.low, b.low), q = saturated_product(a.low, b.high);
    sdfg_wide r = saturated_product(a.high, b.low), s = saturated_product(a.high, b.high);
    return (sdfg_range){least(least(p, q), least(r, s)), greatest(greatest(p, q), greatest(r, s))};
}

static sdfg_range range_sum(sdfg_range a, sdfg_range b)
{
    bool no_low = least(a.low, b.low) <= -SDFG_UNBOUNDED;
    bool no_high = greatest(a.high, b.high) >= SDFG_UNBOUNDED;
    return (sdfg_range){no_low ? -SDFG_UNBOUNDED : a.low + b.low,
                        no_high ? SDFG_UNBOUNDED : a.high + b.high};
}

static sdfg_range range_quotient(sdfg_range a, sdfg_range divisor, bool floors)
{
    if (!floors && divisor.low < 0)
        return (sdfg_range){-magnitude(a), magnitude(a)};
    if (magnitude(a) >= SDFG_UNBOUNDED)
        return (sdfg_range){least(a.low, 0), greatest(a.high, 0)};
    sdfg_wide small = greatest(divisor.low, 1), large = greatest(divisor.high, 1);
    sdfg_wide low = a.low >= 0 ? a.low / large : (a.low - (floors ? small - 1 : 0)) / small;
    return (sdfg_range){low, a.high / (a.high >= 0 ? small : large)};
}

static sdfg_range atom_range(const sdfg_atom *atom)
{
    sdfg_range r[3] = {0};
    for (int i = 0; i < sdfg_atom_arity(atom->kind); i++)
        r[i] = atom->args[i]->range;
    switch (atom->kind) {
    case SDFG_ATOM_SYMBOL: return atom->var->range;
    case SDFG_ATOM_WRAP: return sdfg_values(atom->type);
    case SDFG_ATOM_WIDE: return r[0];
    case SDFG_ATOM_DIV: return range_quotient(r[0], r[1], false);
    case SDFG_ATOM_FLOORDIV: return range_quotient(r[0], r[1], true);
    case SDFG_ATOM_MOD: {
        sdfg_wide limit = magnitude(r[1]);
        limit = limit >= SDFG_UNBOUNDED ? limit : greatest(limit - 1, 0);
        return (sdfg_range){greatest(least(r[0].low, 0), -limit),
                            least(greatest(r[0].high, 0), limit)};
    }
    case SDFG_ATOM_MIN: return (sdfg_range){least(r[0].low, r[1].low), least(r[0].high, r[1].high)};
    case SDFG_ATOM_MAX:
        return (sdfg_range){greatest(r[0].low, r[1].low), greatest(r[0].high, r[1].high)};
    case SDFG_ATOM_SELECT:
        return (sdfg_range){least(r[1].low, r[2].low), greatest(r[1].high, r[2].high)};
    default: return (sdfg_range){0, 1};
    }
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

static struct sdfg_sym_entry **bucket(sdfg *g, uint64_t hash)
{
    if (!g->sym_table)
        g->sym_table = SDFG_NEW(g->arena, struct sdfg_sym_entry *, BUCKETS);
    return &g->sym_table[hash % BUCKETS];
}

static void enter(sdfg *g, struct sdfg_sym_entry **chain, const sdfg_atom *atom,
                  const sdfg_sym *sym)
{
    struct sdfg_sym_entry *entry = SDFG_NEW(g->arena, struct sdfg_sym_entry, 1);
    *entry = (struct sdfg_sym_entry){*chain, atom, sym};
    *chain = entry;
}

static bool same_terms(const sdfg_term *a, const sdfg_term *b, int count)
{
    for (int i = 0; i < count; i++) {
        if (a[i].coefficient != b[i].coefficient || a[i].degree != b[i].degree)
            return false;
        for (int j = 0; j < a[i].degree; j++)
            if (a[i].atoms[j] != b[i].atoms[j])
                return false;
    }
    return true;
}

static const sdfg_sym *keep(sdfg *g, sdfg_sym shape)
{
    sdfg_sym *sym = SDFG_NEW(g->arena, sdfg_sym, 1);
    sdfg_term *terms = SDFG_NEW(g->arena, sdfg_term, shape.count);
    for (int i = 0; i < shape.count; i++)
        terms[i] = shape.terms[i];
    *sym = shape;
    sym->terms = terms;
    sym->id = g->sym_count++;
    return sym;
}

const sdfg_sym *sdfg_intern_sum(sdfg *g, const sdfg_term *terms, int count)
{
    if (count == 1 && terms->coefficient == 1 && terms->degree == 1)
        return terms->atoms[0]->sym;
    uint64_t hash = 1;
    for (int i = 0; i < count; i++) {
        hash = mix(hash, (uint64_t)terms[i].coefficient);
        for (int j = 0; j < terms[i].degree; j++)
            hash = mix(hash, (uint64_t)terms[i].atoms[j]->id);
    }
    struct sdfg_sym_entry **chain = bucket(g, hash);
    for (const struct sdfg_sym_entry *entry = *chain; entry; entry = entry->next)
        if (!entry->atom && entry->sym->count == count &&
            same_terms(entry->sym->terms, terms, count))
            return entry->sym;

    sdfg_sym shape = {.count = count, .terms = terms, .weight = count, .computable = true};
    for (int i = 0; i < count; i++) {
        sdfg_range range = {terms[i].coefficient, terms[i].coefficient};
        for (int j = 0; j < terms[i].degree; j++) {
            const sdfg_sym *factor = terms[i].atoms[j]->sym;
            range = range_product(range, factor->range);
            shape.weight += factor->weight;
            shape.computable &= factor->computable;
        }
        shape.range = range_sum(shape.range, range);
    }
    if (count > SDFG_MAX_TERMS || shape.weight > SDFG_MAX_WEIGHT)
        return NULL;
    enter(g, chain, NULL, keep(g, shape));
    return (*chain)->sym;
}

const sdfg_sym *sdfg_intern_atom(sdfg *g, sdfg_atom shape)
{
    uint64_t hash = mix(mix(shape.kind, shape.type), shape.var ? (uint64_t)shape.var->id : 0);
    sdfg_sym sym = {.count = 1, .weight = 1};
    sym.computable = shape.kind != SDFG_ATOM_WIDE && shape.type != SDFG_U64;
    for (int i = 0; i < sdfg_atom_arity(shape.kind); i++) {
        if (!shape.args[i])
            return NULL;
        hash = mix(hash, (uint64_t)shape.args[i]->id);
        sym.weight += shape.args[i]->weight;
        sym.computable &= shape.args[i]->computable;
    }
    struct sdfg_sym_entry **chain = bucket(g, hash);
    for (const struct sdfg_sym_entry *entry = *chain; entry; entry = entry->next)
        if (entry->atom && entry->atom->kind == shape.kind && entry->atom->type == shape.type &&
            entry->atom->var == shape.var &&
            !memcmp(entry->atom->args, shape.args, sizeof shape.args))
            return entry->sym;

    if (sym.weight > SDFG_MAX_WEIGHT)
        return NULL;
    sym.range = atom_range(&shape);
    if (!shape.var && sym.range.low == sym.range.high && magnitude(sym.range) <= INT64_MAX)
        return sdfg_int(g, (int64_t)sym.range.low);
    sdfg_atom *atom = SDFG_NEW(g->arena, sdfg_atom, 1);
    sdfg_term term = {1, 1, {atom}};
    sym.terms = &term;
    *atom = shape;
    atom->sym = keep(g, sym);
    atom->id = atom->sym->id;
    enter(g, chain, atom, atom->sym);
    return atom->sym;
}
