#include "tools/dot.h"

#include "ir/print.h"

#include <err.h>
#include <stdlib.h>

enum { LINE_CHARACTERS = 60 };

typedef struct {
    FILE *out;
    int count; /* of Graphviz nodes: statements share dataflow nodes, so ids will not do */
    FILE *label;
    char *text;
    size_t length;
} drawing;

static FILE *begin_label(drawing *d)
{
    if (!(d->label = open_memstream(&d->text, &d->length)))
        err(EXIT_FAILURE, "drawing");
    return d->label;
}

/* Graphviz gives backslashes and ampersands a meaning inside quotes. */
static void end_label(drawing *d)
{
    fclose(d->label);
    fputs("label=\"", d->out);
    for (size_t i = 0, column = 0; i < d->length; i++, column++) {
        unsigned char c = (unsigned char)d->text[i];
        if (c < ' ' || (c == ' ' && column >= LINE_CHARACTERS))
            fputs("\\n", d->out), column = 0;
        else if (c == '&')
            fputs("&amp;", d->out);
        else
            fprintf(d->out, c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    fputc('"', d->out);
    free(d->text);
}

static int draw_node(drawing *d, const sdfg_node *node)
{
    int own = d->count++;
    bool is_access = node->kind == SDFG_READ || node->memlet.base;
    sdfg_node alone = *node;
    alone.arity = 0;
    alone.kind = node->kind == SDFG_STORE ? SDFG_LOAD : node->kind;
    fprintf(d->out, "n%d [shape=%s, ", own,
            is_access                    ? "ellipse"
            : node->kind == SDFG_TASKLET ? "octagon"
            : node->kind == SDFG_LIBRARY ? "note"
                                         : "plain");
    if (node->kind == SDFG_TASKLET)
        fputs(sdfg_ops[node->op].name, begin_label(d));
    else
        sdfg_print_node(begin_label(d), &alone);
    end_label(d);
    fputs("];\n", d->out);
    for (int i = 0; i < node->arity; i++) {
        int input = draw_node(d, node->inputs[i]);
        fprintf(d->out, node->arity > 1 ? "n%d -> n%d [label=%d];\n" : "n%d -> n%d;\n", input, own,
                i);
    }
    return own;
}

static void print_title(FILE *out, const sdfg_stmt *stmt)
{
    if (stmt->kind == SDFG_SEQUENCE && stmt->parent)
        fputs(stmt->prev ? "else" : "then", out);
    else if (stmt->value && !sdfg_is_counted(stmt))
        fputs(sdfg_stmt_name(stmt->kind), out);
    else
        sdfg_print_head(out, stmt);
    if (stmt->kind == SDFG_ASSIGN)
        fprintf(out, " to %s.%d", stmt->var->name, stmt->var->id);
}

/* Returns the point at its top, which control flow attaches to. */
static int draw_stmt(drawing *d, const sdfg_stmt *stmt)
{
    int own = d->count++, last = own;
    fprintf(d->out, "subgraph cluster%d {\nstyle=%s; ", own,
            stmt->kind == SDFG_MAP ? "bold" : "solid");
    print_title(begin_label(d), stmt);
    end_label(d);
    fprintf(d->out, ";\nn%d [shape=point];\n", own);
    if (stmt->value && !sdfg_is_counted(stmt))
        draw_node(d, stmt->value);
    SDFG_EACH_CHILD (child, stmt) {
        if (child->kind == SDFG_SEQUENCE && !child->first)
            continue;
        int next = draw_stmt(d, child);
        bool in_order = stmt->kind != SDFG_IF && stmt->kind != SDFG_STATES;
        fprintf(d->out, "n%d -> n%d [style=dashed];\n", in_order ? last : own, next);
        last = next;
    }
    fputs("}\n", d->out);
    return own;
}

void sdfg_print_dot(FILE *out, const sdfg *g, const sdfg_stmt *root)
{
    drawing d = {.out = out};
    fputs("digraph sdfg {\nlabelloc=t; ", out);
    fprintf(begin_label(&d), "%s at %s:%d", g->function, g->file, g->source.line);
    end_label(&d);
    fputs(";\n", out);
    draw_stmt(&d, root);
    fputs("}\n", out);
}
