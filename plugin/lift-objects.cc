/* Lifting objects in memory: their addresses, their lives, and copies of them. */
#include "plugin/lifter.h"

extern "C" {
#include "passes/library/calls.h"
}

/* Whether no other name can refer to the same bytes. */
static bool is_sole_name(tree object)
{
    if (!DECL_P(object) || !is_global_var(object))
        return DECL_P(object);
    varpool_node *node = varpool_node::get(object);
    return node && decl_binds_to_current_def_p(object) && !node->alias && !node->has_aliases_p();
}

static const uint8_t *constant_contents(sdfg *g, tree object, int64_t bytes)
{
    const int64_t max_bytes = 1024;
    bool is_table = bytes && bytes <= max_bytes && VAR_P(object) && is_global_var(object);
    tree initial = is_table ? ctor_for_folding(object) : nullptr;
    if (!initial || initial == error_mark_node)
        return nullptr;
    uint8_t *contents = SDFG_NEW(g->arena, uint8_t, bytes);
    return native_encode_initializer(initial, contents, bytes) == bytes ? contents : nullptr;
}

static bool is_local(tree object)
{
    return VAR_P(object) && !is_global_var(object) && !DECL_HARD_REGISTER(object) &&
           tree_fits_shwi_p(DECL_SIZE_UNIT(object));
}

sdfg_var *lifter::address_of_object(tree object)
{
    sdfg_var *&var = containers[object];
    if (var)
        return var;
    if (!r.nest && is_local(object)) {
        const sdfg_sym *bytes = sdfg_int(g, tree_to_shwi(DECL_SIZE_UNIT(object)));
        return var = sdfg_prepend(g->body, sdfg_temporary(g, name_of(object), bytes))->var;
    }
    bool is_passed =
        TREE_CODE(object) == PARM_DECL || (TREE_CODE(object) == RESULT_DECL && !r.nest);
    if (!(VAR_P(object) ? !DECL_HARD_REGISTER(object) && (r.nest || is_global_var(object))
          : is_passed
              ? r.nest || (AGGREGATE_TYPE_P(TREE_TYPE(object)) && !DECL_BY_REFERENCE(object))
              : TREE_CODE(object) == STRING_CST) ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(object)))) {
        refuse(sdfg_format(g->arena, "it needs the address of '%s'", name_of(object)));
        return var = sdfg_new_var(g, "t", sdfg_one(SDFG_PTR), SDFG_INPUT);
    }
    var = add_input(build1(ADDR_EXPR, ptr_type_node, object), name_of(object), SDFG_PTR);
    if (is_sole_name(object) && tree_fits_shwi_p(DECL_SIZE_UNIT(object)))
        var->extent = tree_to_shwi(DECL_SIZE_UNIT(object));
    var->contents = constant_contents(g, object, var->extent);
    return var;
}

static bool note_mention(gimple *stmt, tree base, tree, void *mentions)
{
    (*(std::map<tree, std::vector<gimple *>> *)mentions)[get_base_address(base)].push_back(stmt);
    return false;
}

const std::vector<gimple *> &lifter::mentions_of(tree object)
{
    basic_block bb;
    if (!mentions.empty())
        return mentions[object];
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i : {(gimple_stmt_iterator)gsi_start_phis(bb), gsi_start_bb(bb)})
            for (; !gsi_end_p(i); gsi_next(&i))
                if (!is_gimple_debug(gsi_stmt(i)) && !gimple_clobber_p(gsi_stmt(i)))
                    walk_stmt_load_store_addr_ops(gsi_stmt(i), &mentions, note_mention,
                                                  note_mention, note_mention);
    return mentions[object];
}

const sdfg_node *lifter::new_object(const char *name, tree bytes)
{
    const sdfg_node *size = sdfg_hold(g, out, name, sdfg_cast(g, SDFG_I64, value(bytes)));
    const sdfg_sym *sym = size->var ? sdfg_symbol(g, size->var) : sdfg_node_sym(g, size);
    return sdfg_read(g, sdfg_append(out, sdfg_temporary(g, name, sym))->var);
}

/* GCC's own temporaries have no end of life, but one statement sets them before all their uses. */
void lifter::begin_object(gimple *stmt)
{
    tree object = gimple_get_lhs(stmt);
    if (!r.nest || !is_local(object) || TREE_ADDRESSABLE(object) || containers[object])
        return;
    int own = 0;
    for (gimple *other : mentions_of(object))
        if ((own += other == stmt) > 1 ||
            !flow_bb_inside_loop_p(gimple_bb(stmt)->loop_father, gimple_bb(other)) ||
            !stmt_dominates_stmt_p(stmt, other))
            return;
    containers[object] = new_object(name_of(object), DECL_SIZE_UNIT(object))->var;
}

/* Whether control can leave the nest from `at` while the object lives, so that what follows
 * may reach it through a pointer. */
bool lifter::outlives_nest(tree object, gimple_stmt_iterator at, std::set<basic_block> &seen) const
{
    basic_block bb = gsi_bb(at);
    for (; !gsi_end_p(at); gsi_next(&at))
        if (gimple_clobber_p(gsi_stmt(at)) && gimple_assign_lhs(gsi_stmt(at)) == object)
            return false;
    for (edge e : bb->succs)
        if (is_inside(e->dest)
                ? seen.insert(e->dest).second && outlives_nest(object, gsi_start_bb(e->dest), seen)
                : EDGE_COUNT(e->dest->succs) > 0)
            return true;
    return false;
}

void lifter::end_object(tree object)
{
    if (!r.nest || !is_local(object))
        return;
    std::set<basic_block> seen;
    for (gimple *stmt : mentions_of(object))
        if (!is_inside(gimple_bb(stmt)) ||
            (TREE_ADDRESSABLE(object) &&
             outlives_nest(object,
                           is_a<gphi *>(stmt) ? gsi_start_bb(gimple_bb(stmt)) : gsi_for_stmt(stmt),
                           seen)))
            return;
    const sdfg_node *array = sdfg_read(g, address_of_object(object));
    emit(SDFG_LIB_DISCARD, {array});
}

/* Adds the numbers and pointers that a type is made of, by offset, while there are only a few. */
static bool find_members(tree type, int64_t offset, std::map<int64_t, tree> &members)
{
    const size_t max_members = 32;
    int64_t bytes = int_size_in_bytes(type);
    if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE) {
        int64_t step = int_size_in_bytes(TREE_TYPE(type));
        for (int64_t at = 0; step > 0 && at < MAX(bytes, step); at += step)
            if (!find_members(TREE_TYPE(type), offset + at, members))
                return false;
    } else if (TREE_CODE(type) == RECORD_TYPE) {
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL &&
                (DECL_BIT_FIELD(field) || !tree_fits_shwi_p(byte_position(field)) ||
                 !find_members(TREE_TYPE(field), offset + int_byte_position(field), members)))
                return false;
    } else if (scalar_in_memory(type) != SDFG_VOID) {
        members[offset] = type;
    } else {
        return false;
    }
    return members.size() <= max_members;
}

/* A constant of the type `like` or of its first member, if that divides so many bytes, so that
 * accesses of that type match the others to the same memory. */
sdfg_attribute lifter::element_of(tree like, tree bytes)
{
    std::map<int64_t, tree> members;
    find_members(like, 0, members);
    sdfg_scalar element = members.empty() ? SDFG_VOID : scalar_in_memory(members.begin()->second);
    int most = 1 << MIN(tree_ctz(bytes), 3);
    if (sdfg_size(element) < 2 || sdfg_size(element) > most)
        element = sdfg_integer(most, false);
    sdfg_attribute attribute;
    attribute.node = sdfg_number(g, sdfg_one(element), 0);
    return attribute;
}

/* Copies from a ptr, or fills with an integer's low byte. One small object is done by its members.
 */
void lifter::transfer(const sdfg_node *to, const sdfg_node *from, tree bytes, tree like,
                      bool may_overlap)
{
    std::map<int64_t, tree> members;
    bool whole = find_members(like, 0, members) && tree_fits_shwi_p(bytes) &&
                 tree_to_shwi(bytes) == int_size_in_bytes(like);
    bool copies = from->type.scalar == SDFG_PTR;
    to = sdfg_hold(g, out, "t", to);
    from = sdfg_hold(g, out, "t", from);
    if (!whole || may_overlap) {
        sdfg_attribute element = element_of(like, bytes);
        emit(may_overlap ? SDFG_LIB_MEMMOVE
             : copies    ? SDFG_LIB_MEMCPY
                         : SDFG_LIB_MEMSET,
             {to, copies ? from : convert(SDFG_I64, from), convert(SDFG_I64, value(bytes))},
             &element);
        return;
    }
    for (int64_t at = 0; at < tree_to_shwi(bytes); statements++) {
        sdfg_scalar element = members.count(at) ? scalar_in_memory(members[at]) : SDFG_U8;
        element = at + sdfg_size(element) <= tree_to_shwi(bytes) ? element : SDFG_U8;
        sdfg_append_transfer(g, out, to, from, element, sdfg_int(g, at));
        at += sdfg_size(element);
    }
}

/* GCC turns memcpy of a known size into a copy of an array of bytes. */
static tree declared_type(tree reference)
{
    tree type = TREE_TYPE(reference);
    bool is_bytes = TREE_CODE(reference) == MEM_REF && TREE_CODE(type) == ARRAY_TYPE;
    return is_bytes ? TREE_TYPE(TREE_TYPE(TREE_OPERAND(reference, 0))) : type;
}

void lifter::copy_object(const sdfg_node *to, tree from)
{
    tree bytes = TYPE_SIZE_UNIT(TREE_TYPE(from));
    bool clears = TREE_CODE(from) == CONSTRUCTOR;
    if (!bytes || !tree_fits_shwi_p(bytes) || TREE_CODE(from) == STRING_CST ||
        TREE_CODE(from) == WITH_SIZE_EXPR ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(from))))
        refuse("it copies a string, or an object whose size varies");
    else
        transfer(to, clears ? value(integer_zero_node) : address_of(from), bytes,
                 declared_type(from));
}
