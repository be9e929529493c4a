#include "plugin/lower.h"

#include "plugin/emitter.h"

static const char marker[] = "sdfg generated";
static std::vector<tree> pending; /* their call graph nodes keep them alive */

static void add_attribute(tree function, const char *name, tree value = nullptr)
{
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(function));
}

bool is_new_function(tree function)
{
    return lookup_attribute(marker, DECL_ATTRIBUTES(function));
}

tree new_name(const char *suffix)
{
    return clone_function_name_numbered(cfun->decl, suffix);
}

/* The user's options, but tuned for speed, and with the choices that the graph has made left alone.
 */
static void set_options(tree function, const sdfg *g, sdfg_isa isa)
{
    gcc_options options = global_options, given = global_options_set;
    options.x_optimize = 2;
    options.x_optimize_size = 0;
    options.x_flag_expensive_optimizations = options.x_flag_tree_pre = 1;
    options.x_flag_unswitch_loops = options.x_flag_cunroll_grow_size = 1;
    options.x_flag_tree_loop_vectorize = options.x_flag_tree_loop_distribute_patterns = 0;
    options.x_flag_tree_loop_distribution = options.x_flag_tree_parallelize_loops = 0;
    /* With larger regions, a tile of sums that fills the registers spills. */
    options.x_flag_ira_region = IRA_REGION_ALL;
    if (!g->relaxed) {
        options.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
        /* It does both a sum and a difference in every lane, which raises flags. */
        options.x_flag_tree_slp_vectorize = 0;
    }
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = build_optimization_node(&options, &given);

    /* The preferred width applies only to Reduces, which are often short. */
    static const char *const features[SDFG_ISA_COUNT] = {
        nullptr, "avx2,fma,bmi,bmi2",
        "avx512f,avx512vl,avx512dq,avx512bw,fma,bmi,bmi2,prefer-vector-width=256"};
    if (!features[isa])
        return;
    tree list = build_tree_list(nullptr, build_string(strlen(features[isa]) + 1, features[isa]));
    if (targetm.target_option.valid_attribute_p(function, get_identifier("target"), list, 0))
        add_attribute(function, "target", list);
}

namespace
{

#define CALL_FIELD(name) (int64_t)(offsetof(struct sdfg_call, name) / sizeof(int64_t))

/* Is the current function from its construction until `finish`. */
struct new_function : emitter {
    const region &r;
    sdfg_isa isa;
    tree function;
    std::vector<tree> parameters;
    tree slots = nullptr, context = nullptr; /* the arguments of an sdfg_version */
    tree loop_end = nullptr;

    new_function(const region &r, const char *suffix, sdfg_isa isa, tree result,
                 std::vector<tree> types)
        : emitter(r.g, r.place), r(r), isa(isa)
    {
        function = build_decl(place, FUNCTION_DECL, new_name(suffix),
                              build_function_type_array(result, types.size(), types.data()));
        SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
        TREE_STATIC(function) = TREE_USED(function) = TREE_NOTHROW(function) = 1;
        TREE_ADDRESSABLE(function) = DECL_ARTIFICIAL(function) = DECL_IGNORED_P(function) = 1;
        DECL_UNINLINABLE(function) = DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(function) = 1;
        DECL_INITIAL(function) = make_node(BLOCK);
        BLOCK_SUPERCONTEXT(DECL_INITIAL(function)) = function;
        DECL_RESULT(function) = build_decl(place, RESULT_DECL, nullptr, result);
        DECL_CONTEXT(DECL_RESULT(function)) = function;
        add_attribute(function, marker);
        add_attribute(function, "noipa");
        tree *link = &DECL_ARGUMENTS(function);
        for (tree type : types) {
            tree parameter = *link = build_decl(place, PARM_DECL, nullptr, type);
            DECL_ARG_TYPE(parameter) = type;
            DECL_CONTEXT(parameter) = function;
            DECL_ARTIFICIAL(parameter) = TREE_USED(parameter) = 1;
            parameters.push_back(parameter);
            link = &DECL_CHAIN(parameter);
        }
        set_options(function, g, isa);
        push_struct_function(function);
        init_tree_ssa(cfun);
        cfun->function_end_locus = place;
    }

    tree finish()
    {
        gimple_seq body = nullptr;
        gimple_seq_add_stmt(&body, gimple_build_bind(nullptr, code, DECL_INITIAL(function)));
        gimple_set_body(function, body);
        cfun->curr_properties |= PROP_gimple_any;
        pop_cfun();
        cgraph_node::get_create(function);
        pending.push_back(function);
        return function;
    }

    tree variable(const sdfg_var *var) override
    {
        tree &own = values[var];
        return own ? own : own = local(type_of(var->type));
    }

    void set(const sdfg_var *var, tree from) { add(gimple_build_assign(variable(var), from)); }

    std::vector<sdfg_var *> free_variables(const sdfg_stmt *root) const
    {
        sdfg_vars all = sdfg_free_vars(g, root);
        return {all.items, all.items + all.count};
    }

    void run_part(const sdfg_stmt *body)
    {
        for (const sdfg_var *var : free_variables(body)) {
            tree type = type_of(var->type);
            if (var->role == SDFG_INPUT)
                set(var, load_word(type, slots, var->slot));
            else if (var->role == SDFG_THREAD_COUNT)
                set(var, load_word(type, context, CALL_FIELD(threads)));
            else if (var->role == SDFG_SCRATCH)
                set(var, load_word(type, context, CALL_FIELD(scratch)));
        }
        children(body);
    }

    /* Calls a function pointer of the context, which is also its first argument. */
    void call_runtime(int64_t field, std::vector<tree> arguments)
    {
        auto_vec<tree> all, types;
        arguments.insert(arguments.begin(), context);
        for (tree each : arguments) {
            all.safe_push(unshare_expr(each));
            types.safe_push(TREE_TYPE(each));
        }
        tree type = build_function_type_array(void_type_node, types.length(), types.address());
        call(gimple_build_call_vec(load_word(build_pointer_type(type), context, field), all),
             void_type_node);
    }

    void request(const sdfg_node *node, sdfg_device_request kind)
    {
        tree words = in_words(inputs_of(node));
        call_runtime(CALL_FIELD(device), {build_int_cst(word_type(), kind), words,
                                          build_int_cst(word_type(), node->arity)});
    }

    void block(const sdfg_node *node)
    {
        if (node->kind == SDFG_LIBRARY && node->opcode >= SDFG_LIB_DEVICE_MAP &&
            node->opcode <= SDFG_LIB_DEVICE_LAUNCH)
            request(node, sdfg_device_request(node->opcode - SDFG_LIB_DEVICE_MAP));
        else
            value(node);
    }

    tree annotated(tree test, annot_expr_kind kind, int64_t value)
    {
        return call(gimple_build_call_internal(IFN_ANNOTATE, 3, test,
                                               build_int_cst(integer_type_node, kind),
                                               build_int_cst(integer_type_node, value)),
                    boolean_type_node);
    }

    void count(const sdfg_stmt *loop, tree begin, tree end)
    {
        tree again = new_label(), done = new_label(), counter = variable(loop->var);
        end = compute(SSA_NAME, word_type(), end);
        set(loop->var, begin);
        put_label(again);
        tree more = compute(LT_EXPR, boolean_type_node, counter, end);
        const char *unroll = sdfg_annotation(loop, SDFG_KEY_UNROLL);
        /* GCC's vectoriser knows the instructions for sums of products and of differences. */
        if (loop->kind == SDFG_REDUCE && loop->schedule == SDFG_VECTOR)
            more = annotated(more, annot_expr_vector_kind, 0);
        else if (unroll && !sdfg_has_inner_loop(loop) && loop->schedule != SDFG_VECTOR)
            more = annotated(more, annot_expr_unroll_kind, strtol(unroll, nullptr, 10));
        jump_unless(more, done);
        children(loop);
        set(loop->var, compute(PLUS_EXPR, word_type(), counter, build_one_cst(word_type())));
        jump(again);
        put_label(done);
    }

    tree make_task(const sdfg_stmt *map, const std::vector<sdfg_var *> &captures) const
    {
        new_function task(r, "task", isa, void_type_node,
                          {ptr_type_node, word_type(), word_type(), ptr_type_node});
        for (size_t i = 0; i < captures.size(); i++)
            task.set(captures[i],
                     captures[i]->role == SDFG_SCRATCH
                         ? task.parameters[3]
                         : task.load_word(type_of(captures[i]->type), task.parameters[0], i));
        tree begin = task.value(map->begin);
        task.count(map, task.compute(PLUS_EXPR, word_type(), begin, task.parameters[1]),
                   task.compute(PLUS_EXPR, word_type(), begin, task.parameters[2]));
        return task.finish();
    }

    void run_on_threads(const sdfg_stmt *map)
    {
        std::vector<sdfg_var *> captures = free_variables(map);
        std::vector<tree> captured;
        captured.reserve(captures.size());
        for (const sdfg_var *var : captures)
            captured.push_back(variable(var));
        tree words = in_words(captured);
        tree trips =
            compute(MAX_EXPR, word_type(), value(sdfg_trips(g, map)), build_zero_cst(word_type()));
        call_runtime(CALL_FIELD(parallel), {build_fold_addr_expr(make_task(map, captures)), words,
                                            trips, value(map->value)});
    }

    void fail_on_overflow()
    {
        if (tree overflowed = take_overflow()) {
            tree fine = new_label();
            jump_unless(overflowed, fine);
            add(gimple_build_return(build_one_cst(word_type())));
            put_label(fine);
        }
    }

    void branch(const sdfg_stmt *stmt)
    {
        fail_on_overflow();
        tree otherwise = new_label(), done = new_label(), test = value(stmt->value);
        fail_on_overflow();
        jump_unless(test, otherwise);
        children(stmt->first);
        jump(done);
        put_label(otherwise);
        children(stmt->last);
        put_label(done);
    }

    void repeat(const sdfg_stmt *loop)
    {
        tree again = new_label(), outer_end = loop_end;
        loop_end = new_label();
        put_label(again);
        children(loop);
        jump(again);
        put_label(loop_end);
        loop_end = outer_end;
    }

    void statement(const sdfg_stmt *stmt)
    {
        place = stmt->source.handle ? stmt->source.handle : place;
        if (sdfg_is_loop(stmt))
            fail_on_overflow();
        switch (stmt->kind) {
        case SDFG_BLOCK: block(stmt->value); break;
        case SDFG_ASSIGN:
            set(stmt->var, value(stmt->value));
            if (stmt->var->role == SDFG_OUTPUT)
                store_word(slots, stmt->var->slot, variable(stmt->var));
            break;
        case SDFG_IF: branch(stmt); break;
        case SDFG_WHILE: repeat(stmt); break;
        case SDFG_BREAK: jump(loop_end); break;
        case SDFG_RETURN: add(gimple_build_return(value(stmt->value))); break;
        default:
            gcc_assert(sdfg_is_counted(stmt));
            if (stmt->schedule == SDFG_THREADS)
                run_on_threads(stmt);
            else
                count(stmt, value(stmt->begin), value(stmt->end));
        }
    }

    void children(const sdfg_stmt *parent)
    {
        SDFG_EACH_CHILD (stmt, parent)
            statement(stmt);
    }
};

} // namespace

tree lower_check(const region &r)
{
    new_function check(r, "sdfg_check", SDFG_ISA_GENERIC, word_type(), {ptr_type_node});
    check.slots = check.parameters[0];
    check.run_part(r.g->check);
    return check.finish();
}

tree lower_version(const region &r, const sdfg_stmt *body, sdfg_isa isa)
{
    std::string suffix = std::string("sdfg_") + sdfg_targets[isa].name;
    new_function version(r, suffix.c_str(), isa, word_type(), {ptr_type_node, ptr_type_node});
    version.slots = version.parameters[0];
    version.context = version.parameters[1];
    version.run_part(body);
    version.add(gimple_build_return(build_zero_cst(word_type())));
    return version.finish();
}

void finish_new_functions()
{
    std::vector<tree> functions;
    functions.swap(pending);
    /* GCC analyses late functions between compiling others, with bitmaps from an obstack that it
     * has released by then. One more reference keeps that alive. */
    static bool holds_obstack;
    if (!functions.empty() && !holds_obstack) {
        bitmap_obstack_initialize(nullptr);
        holds_obstack = true;
    }
    opt_pass *pass = current_pass;
    FILE *file = dump_file;
    const char *name = dump_file_name;
    dump_flags_t flags = dump_flags;
    set_dump_file(nullptr);
    dump_file_name = nullptr;
    for (tree function : functions)
        cgraph_node::add_new_function(function, false);
    current_pass = pass;
    dump_file_name = name;
    dump_flags = flags;
    set_dump_file(file);
}
