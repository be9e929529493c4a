#include "passes/library/transfer.h"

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

void sdfg_append_transfer_loop(sdfg *g, sdfg_stmt *out, const sdfg_node *to, const sdfg_node *from,
                               sdfg_scalar element, const sdfg_node *bytes)
{
    const sdfg_sym *size = sdfg_int(g, sdfg_size(element));
    bytes = sdfg_hold(g, out, "size", sdfg_cast(g, SDFG_I64, bytes));
    const sdfg_sym *total = bytes->var ? sdfg_symbol(g, bytes->var) : sdfg_node_sym(g, bytes);
    sdfg_stmt *loop = sdfg_append(
        out, sdfg_new_loop(g, SDFG_FOR, "element", sdfg_int(g, 0), sdfg_floordiv(g, total, size)));
    sdfg_append_transfer(g, loop, to, from, element, sdfg_mul(g, sdfg_symbol(g, loop->var), size));
}
