#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

const char *sdfg_schedule_name(sdfg_schedule schedule)
{
    static const char *const names[] = {"sequential", "vector", "threads", "gpu_grid", "gpu_block"};
    return names[schedule];
}

static void print_var(FILE *out, const sdfg_var *var)
{
    fprintf(out, "%s.%d", var->name, var->id);
}

static void print_type(FILE *out, sdfg_type type)
{
    fputs(sdfg_scalar_name(type.scalar), out);
    if (type.lanes > 1)
        fprintf(out, "x%d", type.lanes);
}

static void print_atom(FILE *out, const sdfg_atom *atom)
{
    if (atom->var) {
        print_var(out, atom->var);
        return;
    }
    fputs(atom->type ? sdfg_scalar_name(atom->type) : sdfg_atom_name(atom->kind), out);
    for (int i = 0; i < sdfg_atom_arity(atom->kind); i++) {
        fputs(i ? ", " : "(", out);
        sdfg_print_sym(out, atom->args[i]);
    }
    fputc(')', out);
}

void sdfg_print_sym(FILE *out, const sdfg_sym *sym)
{
    if (!sym || !sym->count)
        fputc(sym ? '0' : '?', out);
    for (int i = 0; sym && i < sym->count; i++) {
        const sdfg_term *term = &sym->terms[i];
        int64_t size = imaxabs(term->coefficient);
        fputs(term->coefficient < 0 ? (i ? " - " : "-") : (i ? " + " : ""), out);
        if (size != 1 || !term->degree)
            fprintf(out, "%" PRId64, size);
        for (int j = 0; j < term->degree; j++) {
            fputs(j || size != 1 ? "*" : "", out);
            print_atom(out, term->atoms[j]);
        }
    }
}

static void print_constant(FILE *out, const sdfg_node *node)
{
    float f32;
    double f64;
    memcpy(&f32, &(uint32_t){(uint32_t)node->bits}, sizeof f32);
    memcpy(&f64, &node->bits, sizeof f64);
    if (node->type.scalar == SDFG_F32)
        fprintf(out, "%.9g", f32);
    else if (node->type.scalar == SDFG_F64)
        fprintf(out, "%.17g", f64);
    else
        fprintf(out, "%" PRId64, (int64_t)node->bits);
}

static void print_memlet(FILE *out, const sdfg_memlet *memlet)
{
    print_var(out, memlet->base);
    fputc('[', out);
    sdfg_print_sym(out, memlet->offset);
    fputs("]:", out);
    print_type(out, memlet->type);
    if (memlet->predicate) {
        fputs(" where ", out);
        print_var(out, memlet->predicate);
    }
}

static void print_axes(FILE *out, sdfg_axes axes)
{
    fputc('[', out);
    SDFG_EACH (axis, axes) {
        fputs(axis == axes.items ? "" : ", ", out);
        print_var(out, axis->counter);
        fputs(" < ", out);
        sdfg_print_sym(out, axis->extent);
    }
    fputc(']', out);
}

static void print_arguments(FILE *out, const sdfg_node *node)
{
    const sdfg_form *form = sdfg_form_of(node);
    int attributes = form->attribute_count;
    sdfg_arena texts = {0};
    fputc('(', out);
    for (int i = 0; i < attributes; i++) {
        fprintf(out, "%s%s: ", i ? ", " : "", form->attributes[i].name);
        switch (form->attributes[i].kind) {
        case SDFG_ATTRIBUTE_TEXT: fputs(node->attributes[i].text, out); break;
        case SDFG_ATTRIBUTE_SYM: sdfg_print_sym(out, node->attributes[i].sym); break;
        case SDFG_ATTRIBUTE_BOUND: print_var(out, node->attributes[i].var); break;
        case SDFG_ATTRIBUTE_AXES: print_axes(out, node->attributes[i].axes); break;
        case SDFG_ATTRIBUTE_NODE: sdfg_print_node(out, node->attributes[i].node); break;
        case SDFG_ATTRIBUTE_DATA:
            fputs(form->save(&texts, i, node->attributes[i].data), out);
            break;
        }
    }
    sdfg_release(&texts);
    for (int i = 0; i < node->arity; i++) {
        fputs(i || attributes ? ", " : "", out);
        sdfg_print_node(out, node->inputs[i]);
    }
    fputc(')', out);
}

void sdfg_print_node(FILE *out, const sdfg_node *node)
{
    switch (node->kind) {
    case SDFG_CONSTANT: print_constant(out, node); break;
    case SDFG_READ: print_var(out, node->var); break;
    case SDFG_LOAD: print_memlet(out, &node->memlet); break;
    case SDFG_SYMBOLIC:
        fputc('{', out);
        sdfg_print_sym(out, node->sym);
        fputc('}', out);
        break;
    case SDFG_STORE:
        print_memlet(out, &node->memlet);
        fputs(" = ", out);
        sdfg_print_node(out, node->inputs[0]);
        break;
    case SDFG_TASKLET:
        fputs(sdfg_ops[node->op].name, out);
        if (sdfg_ops[node->op].result == SDFG_RESULT_GIVEN) {
            fputc(':', out);
            print_type(out, node->type);
        }
        print_arguments(out, node);
        break;
    case SDFG_LIBRARY:
        fprintf(out, "%s.%s", sdfg_library_of(node->opcode)->dialect,
                sdfg_library_of(node->opcode)->name);
        print_arguments(out, node);
        break;
    }
}

void sdfg_print_head(FILE *out, const sdfg_stmt *stmt)
{
    if (stmt->kind == SDFG_ASSIGN) {
        print_var(out, stmt->var);
        fputs(" = ", out);
    } else if (stmt->kind != SDFG_BLOCK) {
        fputs(stmt->kind == SDFG_IF ? "if" : sdfg_stmt_name(stmt->kind), out);
    }
    if (sdfg_is_counted(stmt)) {
        fputc(' ', out);
        print_var(out, stmt->var);
        fputs(" in [", out);
        sdfg_print_sym(out, stmt->begin);
        fputs(", ", out);
        sdfg_print_sym(out, stmt->end);
        fputc(')', out);
        if (stmt->schedule)
            fprintf(out, " on %s", sdfg_schedule_name(stmt->schedule));
    } else if (stmt->value) {
        fputs(stmt->kind == SDFG_ASSIGN || stmt->kind == SDFG_BLOCK ? "" : " ", out);
        sdfg_print_node(out, stmt->value);
    }
    if (stmt->kind == SDFG_STATE || stmt->kind == SDFG_EDGE)
        fprintf(out, " %d", stmt->label);
    if (stmt->reason)
        fprintf(out, " unless %s", stmt->reason);
}

void sdfg_print_stmt(FILE *out, const sdfg_stmt *stmt, int depth)
{
    if (stmt->kind != SDFG_SEQUENCE) {
        fprintf(out, "%*s", 4 * depth++, "");
        sdfg_print_head(out, stmt);
        fputc('\n', out);
    } else if (stmt->prev && stmt->parent->kind == SDFG_IF && stmt->first) {
        fprintf(out, "%*selse\n", 4 * (depth - 1), "");
    }
    SDFG_EACH_CHILD (child, stmt)
        sdfg_print_stmt(out, child, depth);
}

static void print_part(FILE *out, const char *name, const sdfg_stmt *body)
{
    if (body->first)
        fprintf(out, "%s:\n", name);
    sdfg_print_stmt(out, body, 1);
}

void sdfg_print(FILE *out, const sdfg *g)
{
    fprintf(out, "region of %s at %s:%d\n", g->function, g->file, g->source.line);
    SDFG_EACH (var, g->vars)
        if ((*var)->role == SDFG_INPUT || (*var)->role == SDFG_OUTPUT) {
            fputs((*var)->role == SDFG_INPUT ? "input " : "output ", out);
            print_var(out, *var);
            fputs(": ", out);
            print_type(out, (*var)->type);
            fputc('\n', out);
        }
    SDFG_EACH (guard, g->guards) {
        fprintf(out, "guard that %s: ", guard->text);
        if (guard->test)
            sdfg_print_node(out, guard->test);
        else
            sdfg_print_sym(out, guard->condition);
        fputc('\n', out);
        if (guard->scan)
            sdfg_print_stmt(out, guard->scan, 1);
    }
    print_part(out, "entry", g->entry);
    print_part(out, "check", g->check);
    print_part(out, "body", g->body);
    SDFG_EACH (part, g->parts)
        print_part(out, part->name, part->body);
}
