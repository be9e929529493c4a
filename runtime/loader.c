/* The loader: sdfg_enter, which opens the runtime library or makes do without it.
 *
 * This file is not linked into anything of ours. It is compiled to assembler text, which
 * loader-text.awk makes safe to append to any unit, and which the plugin appends. It must link
 * where there is no libc and no libgcc: its one outside reference is to dlsym, and that is weak.
 */
#include "runtime/handler.h"
#include "runtime/rows.h"
#include "runtime/site.h"
#include "runtime/trust.h"

#include <dlfcn.h>
#include <stdlib.h>

static void *weak_dlsym(void *library, const char *name) __attribute__((weakref("dlsym")));

enum phase {
    UNTRIED,
    POSTPONED, /* the last attempt may have been inside a signal handler */
    CLAIMED    /* being opened, open, or not to be had; until `run` is set, regions run alone */
};

static struct {
    sdfg_run *_Atomic run;
    _Atomic int64_t isa; /* valid once `knows_isa` or `run` is set */
    _Atomic int64_t postponed_work;
    _Atomic enum phase phase;
    atomic_bool knows_isa;
} loader;

static void *lookup(const char *name)
{
    return weak_dlsym(RTLD_DEFAULT, name);
}

static const char *variable(const char *name)
{
    __typeof__(secure_getenv) *get = SDFG_LOOKUP(lookup, secure_getenv);
    const char *value = get ? get(name) : NULL;
    return value ? value : "";
}

/* An empty or relative entry of LD_LIBRARY_PATH leads dlopen to the current directory. */
static bool search_path_is_absolute(void)
{
    const char *c = variable("LD_LIBRARY_PATH");
    if (*c && *c != '/')
        return false;
    for (; *c; c++)
        if ((*c == ':' || *c == ';') && c[1] != '/')
            return false;
    return true;
}

/* The entry point's name carries the version of the interface, so finding it checks that too. */
static sdfg_run *open_library(const char *path)
{
    __typeof__(dlopen) *open_file = SDFG_LOOKUP(lookup, dlopen);
    void *library = open_file ? open_file(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    return library ? (sdfg_run *)weak_dlsym(library, SDFG_RUN_NAME) : NULL;
}

static sdfg_run *find_runtime(const struct sdfg_site *site)
{
    static const char missing[] = "sdfg: no profile, and one thread: " SDFG_RUNTIME_NAME
                                  " is missing, or another user could replace it\n";
    sdfg_run *run = NULL;

    if (sdfg_path_is_trusted(lookup, site->runtime))
        run = open_library(site->runtime);
    if (!run && search_path_is_absolute())
        run = open_library(SDFG_RUNTIME_NAME);
    if (!run && sdfg_same_text(variable("SDFG_PROFILE"), "1"))
        sdfg_write_stderr(missing, sizeof missing - 1);
    return run;
}

/* As find_runtime, leaving no trace in errno or dlerror. */
static sdfg_run *find_runtime_quietly(const struct sdfg_site *site)
{
    int *(*locate_errno)(void) = (int *(*)(void))lookup("__errno_location");
    __typeof__(dlerror) *take_error = SDFG_LOOKUP(lookup, dlerror);
    if (!locate_errno || !take_error) /* a static program */
        return NULL;

    int saved = *locate_errno();
    sdfg_run *run = find_runtime(site);
    take_error();
    *locate_errno() = saved;
    return run;
}

/* Opens the runtime, unless that is unsafe here or another thread has moved on from `phase`. */
static sdfg_run *try_runtime(const struct sdfg_site *site, enum phase phase)
{
    enum phase next = weak_dlsym && sdfg_maybe_in_handler() ? POSTPONED : CLAIMED;
    if (!atomic_compare_exchange_strong(&loader.phase, &phase, next))
        return NULL;
    if (next == POSTPONED || !weak_dlsym)
        return NULL;

    sdfg_run *run = find_runtime_quietly(site);
    atomic_store_explicit(&loader.run, run, memory_order_release);
    return run;
}

/* Runs the best CPU version on this thread; the site's check has passed. */
static int64_t run_alone(const struct sdfg_site *site, int64_t *slots, int64_t isa)
{
    struct sdfg_call call = {.parallel = sdfg_parallel_alone, .threads = 1};
    size_t bytes = (size_t)slots[SDFG_SLOT_SCRATCH];

    isa = sdfg_site_best_isa(site, isa);
    if (isa < 0 || sdfg_site_needs_threads(site))
        return 0;
    char *scratch = bytes ? sdfg_map(bytes) : NULL;
    if (bytes && !scratch)
        return 0;
    call.scratch = scratch;
    int64_t failed_guard = site->cpu[isa](slots, &call);
    if (scratch)
        sdfg_unmap(scratch, bytes);
    return !failed_guard;
}

__attribute__((noinline)) static int64_t enter_without_runtime(struct sdfg_site *site,
                                                               int64_t *slots)
{
    if (!loader.knows_isa) {
        loader.isa = sdfg_detect_isa();
        loader.knows_isa = true;
    }

    enum phase phase = loader.phase;
    sdfg_run *run = phase == UNTRIED ? try_runtime(site, phase) : NULL;
    if (run)
        return run(site, slots, loader.isa);
    if ((phase == CLAIMED && sdfg_site_needs_threads(site)) || site->check(slots))
        return 0;
    if (phase == POSTPONED &&
        (sdfg_site_is_forced(site) ||
         sdfg_handler_retest_due(&loader.postponed_work, slots[SDFG_SLOT_WORK])))
        run = try_runtime(site, phase);
    return run ? run(site, slots, loader.isa) : run_alone(site, slots, loader.isa);
}

__attribute__((weak, visibility("hidden"))) sdfg_enter enter __asm__(SDFG_ENTER_NAME);

int64_t enter(struct sdfg_site *site, int64_t *slots)
{
    if (sdfg_fp_traps())
        return 0;
    sdfg_run *run = atomic_load_explicit(&loader.run, memory_order_acquire);
    return run ? run(site, slots, loader.isa) : enter_without_runtime(site, slots);
}

__attribute__((weak, visibility("hidden"))) sdfg_rows_apart rows_apart __asm__(SDFG_ROWS_NAME);

int64_t rows_apart(struct sdfg_row_group *groups, int64_t count)
{
    return sdfg_check_rows(groups, count);
}
