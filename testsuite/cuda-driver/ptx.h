/* PTX kernels, decoded and executed one thread after another. There are no barriers or shared
 * memory; any instruction or modifier that is not listed here is a fault. */
#ifndef SDFG_TEST_PTX_H
#define SDFG_TEST_PTX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#define PTX_OPCODES(X) \
    X(ld) X(st) X(mov) X(cvta) X(cvt) X(add) X(sub) X(mul) X(mad) X(fma) X(div) X(rem) X(rcp) \
    X(sqrt) X(neg) X(abs) X(min) X(max) X(and) X(or) X(xor) X(not) X(shl) X(shr) X(shf) X(bfe) \
    X(bfi) X(prmt) X(dp2a) X(dp4a) X(setp) X(selp) X(bra) X(ret)

#define PTX_MODIFIERS(X) \
    X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) \
    X(nan) X(lo) X(hi) X(wide) X(rn) X(rzi) X(ftz) X(l) X(r) X(wrap) X(param) X(global) X(to) \
    X(nc) X(uni) X(v2) X(v4)
// clang-format on

typedef enum {
#define X(name) OP_##name,
    PTX_OPCODES(X)
#undef X
} ptx_opcode;

typedef enum {
#define X(name) WITH_##name,
    PTX_MODIFIERS(X)
#undef X
} ptx_modifier;

typedef struct {
    char kind; /* b, s, u, f, or p for a predicate */
    int bits;
} ptx_type;

/* The first registers: %tid, %ntid, %ctaid and %nctaid, each x, y and z; then one that stays 0. */
enum {
    PTX_TID = 0,
    PTX_NTID = 3,
    PTX_CTAID = 6,
    PTX_NCTAID = 9,
    PTX_ZERO = 12,
    PTX_MAX_OPERANDS = 8
};

/* A register plus a constant. A label or a parameter is a register that holds its place. */
typedef struct {
    int reg;
    uint64_t constant;
} ptx_operand;

typedef struct {
    ptx_opcode opcode;
    uint64_t modifiers; /* a bit for each */
    ptx_type type, source_type;
    int guard; /* a predicate, or -1 */
    bool guard_negated;
    int count; /* a vector counts as its elements */
    bool first_is_vector;
    ptx_operand operands[PTX_MAX_OPERANDS];
} ptx_instruction;

typedef struct ptx_kernel {
    struct ptx_kernel *next;
    char *name;
    size_t parameter_bytes;
    int register_count, instruction_count;
    uint64_t *initial; /* of each register */
    ptx_instruction *instructions;
} ptx_kernel;

/* A list. It is never freed, as the runtime never unloads a module. */
ptx_kernel *ptx_parse(const char *text);

void ptx_launch(const ptx_kernel *kernel, const unsigned grid[3], const unsigned block[3],
                const char *parameters);

#endif
