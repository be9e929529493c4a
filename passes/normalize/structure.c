/* Structuring: lay the states out along their dominator tree.
 *
 * A state with one way in goes where its edge is. Any other follows its immediate dominator, or the
 * loop that it is an exit of. Where control may be on its way to several states, flags tell which:
 *
 *     if (a) { if (b) goto T; else goto E; } else goto E;    T: ...; goto J;    E: ...;    J:
 *     =>  e = 0;  if (a) { if (b) T; else e = 1; } else e = 1;  if (e) E;  J
 */
#include "passes/normalize/normalize.h"

typedef struct state state;
typedef SDFG_LIST(state *) state_list;

struct state {
    sdfg_stmt *body;
    state_list predecessors; /* one entry per edge */
    int order;               /* in reverse postorder, from 1; 0 if unreachable */
    state *dominator;
    bool is_header;
    state *loop; /* the header of the innermost loop around it, other than its own */
    bool is_inline;
    state_list followers, after_loop;
    state_list exits; /* of a header: where the Breaks of its loop lead */
    sdfg_var *flag;
};

typedef struct {
    sdfg *g;
    state *states; /* by label */
    state_list ordered;
} graph;

static void add_once(sdfg *g, state_list *list, state *item)
{
    SDFG_EACH (known, *list)
        if (*known == item)
            return;
    SDFG_PUSH(g->arena, *list, item);
}

static bool take_out(state_list *list, const state *item)
{
    SDFG_EACH (known, *list)
        if (*known == item) {
            *known = list->items[--list->count];
            return true;
        }
    return false;
}

/* Gives every way of running off the end of `sequence` an edge to `label`. */
static void close_ends(sdfg *g, sdfg_stmt *sequence, int label)
{
    sdfg_stmt *last = sequence->last;
    if (last && last->kind == SDFG_IF && sdfg_has_stmt(last, SDFG_EDGE)) {
        close_ends(g, last->first, label);
        close_ends(g, last->last, label);
    } else if (!last || (last->kind != SDFG_EDGE && last->kind != SDFG_TRAP)) {
        sdfg_append(sequence, sdfg_new_stmt(g, SDFG_EDGE))->label = label;
    }
}

/* Whether a state only passes values on to another, as one side of `a && b` often does. */
static bool only_forwards(const sdfg_stmt *body)
{
    enum { MAX_COPIES = 8 };
    int copies = 0;
    SDFG_EACH_CHILD (stmt, body)
        if (stmt->next ? stmt->kind != SDFG_ASSIGN || stmt->var->role != SDFG_MERGE ||
                             ++copies > MAX_COPIES
                       : stmt->kind != SDFG_EDGE || stmt->label == body->label)
            return false;
    return true;
}

/* Copying such a state to each edge saves a flag. */
static void bypass_forwarders(graph *cfg, sdfg_stmt *states)
{
    SDFG_EACH_NESTED (edge, states) {
        const sdfg_stmt *body = edge->kind == SDFG_EDGE ? cfg->states[edge->label].body : NULL;
        if (!body || !body->first || !only_forwards(body))
            continue;
        for (const sdfg_stmt *copy = body->first; copy->next; copy = copy->next)
            sdfg_insert_before(edge, sdfg_copy(cfg->g, copy));
        edge->label = body->last->label;
    }
}

static void visit(graph *cfg, state *from)
{
    from->order = -1;
    SDFG_EACH_NESTED (edge, from->body) {
        if (edge->kind != SDFG_EDGE)
            continue;
        state *to = &cfg->states[edge->label];
        SDFG_PUSH(cfg->g->arena, to->predecessors, from);
        if (!to->order)
            visit(cfg, to);
    }
    SDFG_PUSH(cfg->g->arena, cfg->ordered, from);
}

static graph read_graph(sdfg *g, sdfg_stmt *states)
{
    int end = 0;
    SDFG_EACH_CHILD (body, states)
        end = body->label >= end ? body->label + 1 : end;
    graph cfg = {.g = g, .states = SDFG_NEW(g->arena, state, end + 1)};
    SDFG_EACH_CHILD (body, states) {
        close_ends(g, body, end);
        cfg.states[body->label].body = body;
    }
    cfg.states[end].body = sdfg_new_stmt(g, SDFG_STATE);
    bypass_forwarders(&cfg, states);
    visit(&cfg, &cfg.states[states->first->label]);
    for (int i = 0, j = cfg.ordered.count - 1; i <= j; i++, j--) {
        state *early = cfg.ordered.items[j], *late = cfg.ordered.items[i];
        cfg.ordered.items[i] = early, early->order = i + 1;
        cfg.ordered.items[j] = late, late->order = j + 1;
    }
    return cfg;
}

static state *common_dominator(state *a, state *b)
{
    while (a != b)
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

/* Forward edges suffice if every other edge goes to a dominator. Returns whether that is so. */
static bool find_dominators(graph *cfg)
{
    SDFG_EACH (s, cfg->ordered)
        SDFG_EACH (from, (*s)->predecessors)
            if ((*from)->order < (*s)->order)
                (*s)->dominator =
                    (*s)->dominator ? common_dominator((*s)->dominator, *from) : *from;
    SDFG_EACH (s, cfg->ordered)
        SDFG_EACH (from, (*s)->predecessors)
            if ((*from)->order >= (*s)->order && common_dominator(*s, *from) != *s)
                return false;
    return true;
}

static void claim(state *header, state *member)
{
    while (member->loop && member != header)
        member = member->loop;
    if (member == header)
        return;
    member->loop = header;
    SDFG_EACH (from, member->predecessors)
        claim(header, *from);
}

static void find_loops(graph *cfg)
{
    for (int i = cfg->ordered.count; i-- > 0;) {
        state *header = cfg->ordered.items[i];
        SDFG_EACH (from, header->predecessors)
            if ((*from)->order >= header->order) {
                header->is_header = true;
                claim(header, *from);
            }
    }
}

static state *innermost_loop(state *s)
{
    return s->is_header ? s : s->loop;
}

/* NULL stands for everything. */
static bool is_in_loop(const state *header, const state *s)
{
    while (s && s != header)
        s = s->loop;
    return s == header;
}

static void place(sdfg *g, state *s)
{
    state *left = NULL;
    int ways_in = 0;
    for (state *loop = innermost_loop(s->dominator); loop != s->loop; loop = loop->loop)
        left = loop;
    SDFG_EACH (from, s->predecessors)
        ways_in += (*from)->order < s->order;
    if (left)
        SDFG_PUSH(g->arena, left->after_loop, s);
    else if (ways_in > 1)
        SDFG_PUSH(g->arena, s->dominator->followers, s);
    s->is_inline = !left && ways_in == 1;
}

static sdfg_stmt *set_flag(sdfg *g, sdfg_var **flag, int value)
{
    if (!*flag)
        *flag = sdfg_new_var(g, "goes", sdfg_one(SDFG_BOOL), SDFG_MERGE);
    return sdfg_assign(g, *flag, sdfg_number(g, sdfg_one(SDFG_BOOL), value));
}

/* The functions below append to `out`, and add to `pending` the states that control may be on its
 * way to when it runs off the end of what they appended. A header stands for its next iteration. */
static void emit_state(graph *cfg, state *s, sdfg_stmt *out, state_list *pending);

static void leave_loop(sdfg *g, state *loop, state *to, sdfg_stmt *out)
{
    add_once(g, &loop->exits, to);
    sdfg_append(out, sdfg_new_stmt(g, SDFG_BREAK));
}

static void emit_edge(graph *cfg, state *from, state *to, sdfg_stmt *out, state_list *pending)
{
    if (to->is_inline && to->order > from->order) {
        emit_state(cfg, to, out, pending);
        return;
    }
    sdfg_append(out, set_flag(cfg->g, &to->flag, 1));
    if (is_in_loop(innermost_loop(from), to))
        add_once(cfg->g, pending, to);
    else
        leave_loop(cfg->g, innermost_loop(from), to, out);
}

static bool never_ends(const sdfg_stmt *sequence)
{
    const sdfg_stmt *last = sequence->last;
    return last && (last->kind == SDFG_BREAK || last->kind == SDFG_TRAP);
}

/* if (c) { A } else { break }    =>    if (!c) { break }  A */
static void flatten(sdfg *g, sdfg_stmt *branch, sdfg_stmt *out)
{
    if (never_ends(branch->last) &&
        (!never_ends(branch->first) || branch->last->last->kind == SDFG_TRAP)) {
        branch->value = sdfg_negate_test(g, branch->value);
        sdfg_append(branch, branch->first);
    }
    if (never_ends(branch->first))
        sdfg_append_children(out, branch->last);
}

static void emit_statements(graph *cfg, state *s, sdfg_stmt *from, sdfg_stmt *out,
                            state_list *pending)
{
    SDFG_EACH_CHILD (stmt, from) {
        cfg->g->here = stmt->source;
        if (stmt->kind == SDFG_EDGE) {
            emit_edge(cfg, s, &cfg->states[stmt->label], out, pending);
        } else if (stmt->kind == SDFG_IF && !stmt->next) {
            sdfg_stmt *branch = sdfg_append(out, sdfg_if(cfg->g, stmt->value));
            emit_statements(cfg, s, stmt->first, branch->first, pending);
            emit_statements(cfg, s, stmt->last, branch->last, pending);
            flatten(cfg->g, branch, out);
        } else {
            sdfg_append(out, stmt);
        }
    }
}

static void clear_flags(sdfg *g, const state_list *states, sdfg_stmt *out)
{
    SDFG_EACH (s, *states)
        sdfg_append(out, set_flag(g, &(*s)->flag, 0));
}

/* Takes `s` from the pending states, and returns where what runs only on the way to it goes. */
static sdfg_stmt *when_going_to(sdfg *g, const state *s, sdfg_stmt *out, state_list *pending)
{
    take_out(pending, s);
    return pending->count ? sdfg_append(out, sdfg_if(g, sdfg_read(g, s->flag)))->first : out;
}

static void emit_followers(graph *cfg, const state_list *followers, sdfg_stmt *out, state_list *own,
                           state_list *pending)
{
    SDFG_EACH (s, *followers)
        emit_state(cfg, *s, when_going_to(cfg->g, *s, out, own), own);
    SDFG_EACH (s, *own)
        add_once(cfg->g, pending, *s);
}

static void emit_once(graph *cfg, state *s, sdfg_stmt *out, state_list *pending)
{
    state_list own = {0};
    clear_flags(cfg->g, &s->followers, out);
    emit_statements(cfg, s, s->body, out, &own);
    emit_followers(cfg, &s->followers, out, &own, pending);
}

static void emit_state(graph *cfg, state *s, sdfg_stmt *out, state_list *pending)
{
    sdfg *g = cfg->g;
    if (!s->is_header) {
        emit_once(cfg, s, out, pending);
        return;
    }
    clear_flags(g, &s->after_loop, out);
    g->here = s->body->source;
    sdfg_stmt *loop = sdfg_append(out, sdfg_new_stmt(g, SDFG_WHILE));
    /* Inside the loop, the flag is a new one, for the next iteration. */
    sdfg_var *way_in = s->flag;
    s->flag = NULL;
    sdfg_append(loop, set_flag(g, &s->flag, 0));
    emit_once(cfg, s, loop, &(state_list){0});
    s->flag = way_in;

    for (int i = s->exits.count; i-- > 0;) {
        state *to = s->exits.items[i];
        if (!is_in_loop(s->loop, to))
            leave_loop(g, s->loop, to, when_going_to(g, to, out, &s->exits));
    }
    emit_followers(cfg, &s->after_loop, out, &s->exits, pending);
}

static bool structure_within(sdfg *g, sdfg_stmt *stmt)
{
    SDFG_EACH_CHILD (child, stmt)
        if (!structure_within(g, child))
            return false;
    if (stmt->kind != SDFG_STATES)
        return true;
    graph cfg = read_graph(g, stmt);
    if (!find_dominators(&cfg))
        return false;
    find_loops(&cfg);
    for (int i = 1; i < cfg.ordered.count; i++)
        place(g, cfg.ordered.items[i]);
    sdfg_stmt *out = sdfg_new_stmt(g, SDFG_SEQUENCE);
    emit_state(&cfg, cfg.ordered.items[0], out, &(state_list){0});
    sdfg_replace_with_children(stmt, out);
    return true;
}

const char *sdfg_structure(sdfg *g)
{
    if (!structure_within(g, g->body))
        return "a jump leads into the middle of a loop";
    sdfg_remove_dead_code(g, g->body);
    return NULL;
}
