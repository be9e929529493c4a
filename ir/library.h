/* The kinds of library node. Their attributes are described as data, so that one serialiser, one
 * copier and one pair of visitors serve them all.
 *
 * A **nest** is a node that stands for loops. It is the whole value of a Block or an assignment.
 * That statement's children, if it has any, are the loops that it was raised from, and do the same.
 */
#ifndef SDFG_IR_LIBRARY_H
#define SDFG_IR_LIBRARY_H

#include "ir/arena.h"
#include "ir/sym.h"

typedef struct sdfg_node sdfg_node;

/* Registered nodes follow these. */
typedef enum {
#define SDFG_FORM(id, nest, attributes)
#define SDFG_LIBRARY(id, dialect, name, signature, form) SDFG_LIB_##id,
#include "ir/dialects/all.def"
#undef SDFG_LIBRARY
#undef SDFG_FORM
    SDFG_LIB_COUNT
} sdfg_opcode;

typedef enum {
    SDFG_ATTRIBUTE_TEXT,
    SDFG_ATTRIBUTE_SYM,
    SDFG_ATTRIBUTE_BOUND, /* a container that has a value only inside the node's own attributes */
    SDFG_ATTRIBUTE_AXES,  /* counters that are bound in the same way */
    SDFG_ATTRIBUTE_NODE,
    SDFG_ATTRIBUTE_DATA /* anything that never changes, and that the form can save and load */
} sdfg_attribute_kind;

/* The counter runs over [0, extent). The extent may depend on earlier axes. */
typedef struct {
    sdfg_var *counter;
    const sdfg_sym *extent;
} sdfg_axis;

typedef SDFG_LIST(sdfg_axis) sdfg_axes;

typedef union {
    const char *text;
    const sdfg_sym *sym;
    sdfg_var *var;
    sdfg_axes axes;
    const sdfg_node *node;
    const void *data;
} sdfg_attribute;

enum { SDFG_MAX_ATTRIBUTES = 20, SDFG_MAX_REGISTERED = 256 };

/* What kinds of node with the same attributes share. */
typedef struct {
    bool is_nest;
    int attribute_count;
    struct {
        const char *name;
        sdfg_attribute_kind kind;
    } attributes[SDFG_MAX_ATTRIBUTES];
    /* For attributes of kind DATA. Both allocate from the arena. The text is UTF-8, and `load`
     * gives NULL if it makes no sense. */
    const char *(*save)(sdfg_arena *arena, int attribute, const void *data);
    const void *(*load)(sdfg_arena *arena, int attribute, const char *text);
    /* Optional: whether a node is valid, given that its signature and its parts are. */
    bool (*fits)(const sdfg_node *node);
} sdfg_form;

/* Each form, such as sdfg_form_GEMM, and each attribute's index, such as SDFG_GEMM_ROWS. */
#define ATTRIBUTE(id, name, kind) SDFG_##id,
#define SDFG_FORM(id, nest, attributes)                                                            \
    enum { attributes SDFG_##id##_ATTRIBUTES };                                                    \
    extern const sdfg_form sdfg_form_##id;
#define SDFG_LIBRARY(id, dialect, name, signature, form)
#include "ir/dialects/all.def"
#undef SDFG_LIBRARY
#undef SDFG_FORM
#undef ATTRIBUTE

typedef struct {
    const char *dialect, *name;
    /* The type of its value, a colon, and those of its inputs: v void, p ptr, i i64, b bool, s any
     * scalar, ? a scalar or void. A * repeats the letter before it any number of times. */
    const char *signature;
    const sdfg_form *form;
} sdfg_library_info;

/* Opcodes run from 0 up to this. */
int sdfg_library_count(void);
const sdfg_library_info *sdfg_library_of(sdfg_opcode opcode);
/* These give an opcode, or -1. */
int sdfg_find_library(const char *dialect, const char *name);
/* For the whole process, before other threads use the library; `info` must stay valid. It fails if
 * the name is taken, or past SDFG_MAX_REGISTERED. */
int sdfg_register_library(const sdfg_library_info *info);

#endif
