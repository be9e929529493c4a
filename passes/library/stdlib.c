/* Filling, copying and taking memory, as plain accesses to it. */
#include "passes/library/calls.h"

static const sdfg_node *filling(sdfg *g, sdfg_scalar element, const sdfg_node *byte)
{
    const uint64_t in_every_byte = 0x0101010101010101;
    sdfg_type type = sdfg_one(element), bits = sdfg_one(sdfg_integer(sdfg_size(element), false));
    byte = sdfg_cast(g, SDFG_U8, byte);
    if (byte->kind == SDFG_CONSTANT)
        return sdfg_constant(g, type, byte->bits * in_every_byte);
    const sdfg_node *all = sdfg_binary(g, SDFG_OP_MUL, sdfg_cast(g, bits.scalar, byte),
                                       sdfg_constant(g, bits, in_every_byte));
    return sdfg_is_float(element) ? sdfg_tasklet(g, SDFG_OP_BITCAST, type, 1, &all)
                                  : sdfg_cast(g, element, all);
}

void sdfg_append_transfer(sdfg *g, sdfg_stmt *out, const sdfg_node *to, const sdfg_node *from,
                          sdfg_scalar element, const sdfg_sym *offset)
{
    if (!to->var || (from->type.scalar == SDFG_PTR && !from->var)) {
        g->failure = "it copies to or from a fixed address";
        return;
    }
    sdfg_memlet place = {from->var, offset, sdfg_one(element), .alignment = 1};
    const sdfg_node *value = from->type.scalar == SDFG_PTR
                                 ? sdfg_hold(g, out, from->var->name, sdfg_load(g, place))
                                 : filling(g, element, from);
    place.base = to->var;
    sdfg_append(out, sdfg_block(g, sdfg_store(g, place, value)));
}

const sdfg_sym *sdfg_input_sym(const sdfg_expansion *x, const sdfg_node *input)
{
    return input->var ? sdfg_symbol(x->g, input->var) : sdfg_node_sym(x->g, input);
}

void sdfg_require(const sdfg_expansion *x, const sdfg_sym *condition, const char *reason)
{
    sdfg *g = x->g;
    sdfg_append(x->replacement, sdfg_when(g, sdfg_symbolic(g, SDFG_BOOL, sdfg_not(g, condition)),
                                          sdfg_trap(g, reason)));
}

/* If `backwards` is given, the loop descends when that holds. */
static void append_loop(sdfg_expansion *x, const sdfg_node *to, const sdfg_node *from,
                        const sdfg_sym *bytes, const sdfg_sym *backwards)
{
    sdfg *g = x->g;
    sdfg_scalar element = x->node->attributes[SDFG_BYTES_ELEMENT].node->type.scalar;
    const sdfg_sym *size = sdfg_int(g, sdfg_size(element));
    sdfg_stmt *loop =
        sdfg_append(x->replacement, sdfg_new_loop(g, SDFG_FOR, "element", sdfg_int(g, 0),
                                                  sdfg_floordiv(g, bytes, size)));
    const sdfg_sym *index = sdfg_symbol(g, loop->var);
    if (backwards)
        index = sdfg_select(g, backwards, sdfg_sub(g, sdfg_plus(g, loop->end, -1), index), index);
    sdfg_append_transfer(g, loop, to, from, element, sdfg_mul(g, index, size));
}

static const char *expand_transfer(sdfg_expansion *x)
{
    append_loop(x, x->inputs[0], x->inputs[1], sdfg_input_sym(x, x->inputs[2]), NULL);
    return NULL;
}

static const char *expand_either_way(sdfg_expansion *x)
{
    append_loop(x, x->inputs[0], x->inputs[1], sdfg_input_sym(x, x->inputs[2]),
                sdfg_lt(x->g, sdfg_input_sym(x, x->inputs[1]), sdfg_input_sym(x, x->inputs[0])));
    return NULL;
}

static const char *expand_forwards(sdfg_expansion *x)
{
    sdfg *g = x->g;
    const sdfg_sym *gap =
        sdfg_sub(g, sdfg_input_sym(x, x->inputs[0]), sdfg_input_sym(x, x->inputs[1]));
    sdfg_require(x,
                 sdfg_or(g, sdfg_le(g, gap, sdfg_int(g, 0)),
                         sdfg_le(g, sdfg_input_sym(x, x->inputs[2]), gap)),
                 "memmove need not copy backwards");
    return expand_transfer(x);
}

/* A request that scratch memory can meet is taken to succeed. */
static void allocate(sdfg_expansion *x, const sdfg_sym *bytes)
{
    sdfg *g = x->g;
    sdfg_stmt *allocation = sdfg_temporary(g, x->stmt->var ? x->stmt->var->name : "block", bytes);
    allocation->var->range.low = 1;
    sdfg_annotate(g, allocation, SDFG_KEY_HEAP, sdfg_library_of(x->node->opcode)->name);
    x->output = sdfg_read(g, sdfg_append(x->replacement, allocation)->var);
}

static const sdfg_sym *modest(const sdfg_expansion *x, int input)
{
    sdfg *g = x->g;
    const sdfg_sym *size = sdfg_input_sym(x, x->inputs[input]);
    sdfg_require(x, sdfg_and(g, sdfg_ge0(g, size), sdfg_le(g, size, sdfg_int(g, INT32_MAX))),
                 "no allocation is huge");
    return size;
}

static const char *expand_malloc(sdfg_expansion *x)
{
    allocate(x, modest(x, 0));
    return NULL;
}

static const char *expand_calloc(sdfg_expansion *x)
{
    const sdfg_sym *count = modest(x, 0), *bytes = sdfg_mul(x->g, count, modest(x, 1));
    allocate(x, bytes);
    append_loop(x, x->output, sdfg_number(x->g, sdfg_one(SDFG_U8), 0), bytes, NULL);
    return NULL;
}

const sdfg_expander sdfg_memcpy_loop = {"loop", SDFG_LIB_MEMCPY,
                                        .inputs = {SDFG_USE_WRITE, SDFG_USE_READ, SDFG_USE_SCALAR},
                                        .expand = expand_transfer};
const sdfg_expander sdfg_memmove_loop = {"loop", SDFG_LIB_MEMMOVE,
                                         .inputs = {SDFG_USE_WRITE, SDFG_USE_READ, SDFG_USE_SCALAR},
                                         .expand = expand_either_way};
const sdfg_expander sdfg_memmove_forwards = {
    "forwards", SDFG_LIB_MEMMOVE, .inputs = {SDFG_USE_WRITE, SDFG_USE_READ, SDFG_USE_SCALAR},
    .expand = expand_forwards};
const sdfg_expander sdfg_memset_loop = {
    "loop", SDFG_LIB_MEMSET, .inputs = {SDFG_USE_WRITE, SDFG_USE_SCALAR, SDFG_USE_SCALAR},
    .expand = expand_transfer};
const sdfg_expander sdfg_malloc_in_scratch = {"scratch", SDFG_LIB_MALLOC,
                                              .inputs = {SDFG_USE_SCALAR}, .expand = expand_malloc};
const sdfg_expander sdfg_calloc_in_scratch = {"scratch", SDFG_LIB_CALLOC,
                                              .inputs = {SDFG_USE_SCALAR, SDFG_USE_SCALAR},
                                              .expand = expand_calloc};
