/* What is known about integer containers at one point of a walk in source order. */
#ifndef SDFG_PASSES_FACTS_H
#define SDFG_PASSES_FACTS_H

#include "ir/walk.h"

/* Each is the mathematical value; for a u64 or ptr, something equal to it modulo 2^64. */
typedef struct {
    const sdfg_sym *exact; /* as far back as it can be traced */
    const sdfg_sym *plain; /* as far back as it stays computable */
} sdfg_fact;

typedef struct {
    sdfg *g;
    SDFG_LIST(sdfg_fact) by_id;
} sdfg_facts;

/* With nothing known, a container that is assigned in one place stands for itself. */
sdfg_fact sdfg_fact_of(const sdfg_facts *facts, sdfg_var *var);
void sdfg_learn(sdfg_facts *facts, const sdfg_var *var, sdfg_fact fact);
sdfg_fact sdfg_evaluate(const sdfg_facts *facts, const sdfg_node *node);
/* `sym` with the plain fact for each container, or itself if that is too large. */
const sdfg_sym *sdfg_resolve(const sdfg_facts *facts, const sdfg_sym *sym);

#endif
