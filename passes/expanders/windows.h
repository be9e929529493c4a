/* What the expansions of a convolution for a processor share: tasks, and classes of pixels.
 *
 * Pixels that take the same steps are a class. Along each axis, the interior is one segment, and
 * each position on a border is one; a class is a segment of each axis. It gets a table of its
 * steps, so that the sums test nothing, and add exactly what the source adds.
 */
#ifndef SDFG_PASSES_WINDOWS_H
#define SDFG_PASSES_WINDOWS_H

#include "passes/expanders/expanders.h"

enum {
    SDFG_MAX_INDICES = 12,
    /* Of scratch memory. With the rest of a task's, it fits one huge page. */
    SDFG_WINDOW_WORKSPACE_BYTES = 3 << 19,
    SDFG_STEP_ENTRY_BYTES = 16
};

typedef struct {
    const sdfg_sym *begin, *end;
} sdfg_interval;

/* Its arrays follow the fold's indices. */
typedef struct {
    sdfg *g;
    const sdfg_target *target;
    sdfg_contraction c;
    const sdfg_node *load;              /* the one in c.input */
    const sdfg_sym *of_pixel, *of_step; /* the two parts of its offset */
    const sdfg_node *filter_load;       /* likewise, if there is a filter */
    const sdfg_sym *filter_step;
    const sdfg_sym *steps;                    /* how many there are */
    const sdfg_sym *most[SDFG_MAX_INDICES];   /* an extent that depends on no other index */
    sdfg_interval interior[SDFG_MAX_INDICES]; /* NULL along an axis without borders */

    int grain[SDFG_MAX_INDICES]; /* if the expander sets it, the length of each part but the last */

    /* Where the expander is: what the task has, and then the class. */
    sdfg_interval box[SDFG_MAX_INDICES];
    const sdfg_sym *taken; /* how many entries the table has */
} sdfg_windows;

/* Returns NULL, or why these expansions do not apply. */
const char *sdfg_open_windows(const sdfg_expansion *x, sdfg_windows *w);

/* If these expansions apply to the nest and beat its own loops, drops those, and guards the size of
 * the table. */
bool sdfg_keep_windows(sdfg *g, sdfg_stmt *nest);

/* Appends a threaded Map whose tasks each have a box, and returns it. Axis d is cut into parts[d].
 */
sdfg_stmt *sdfg_enter_tasks(sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *const *parts,
                            const sdfg_sym *cycles);
/* Fills in the missing parts, outermost first, so that they multiply to `wanted` or a little more.
 */
void sdfg_cut_axes(const sdfg_windows *w, sdfg_stmt *at, const sdfg_sym **parts,
                   const sdfg_sym *wanted);

/* Appends the loops over the classes of the box, and the filling of the table at the start of
 * scratch memory. An entry has `of_step`, and `second`, which is in terms of the steps. Returns the
 * place for the sums. */
sdfg_stmt *sdfg_enter_classes(sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *second);
/* Appends a loop over the table, and returns it with the words of its entry. */
sdfg_stmt *sdfg_enter_table(const sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *words[2]);

/* The update, given the operands. */
const sdfg_node *sdfg_add_step(const sdfg_windows *w, const sdfg_node *sum, const sdfg_node *load,
                               const sdfg_node *filter);

#endif
