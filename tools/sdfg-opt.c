/* sdfg-opt: validate a saved region, run passes on it, and print, draw or execute it. */
#include "ir/json.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "offload/offload.h"
#include "tools/dot.h"
#include "tools/interpreter/data.h"
#include "tools/interpreter/execute.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static void usage(FILE *out)
{
    fputs("Usage: sdfg-opt [OPTION]... FILE\n"
          "Validates the region in FILE, runs passes on it, and prints it as text.\n"
          "  --pass=NAME       run this pass; may be repeated\n"
          "  --through=NAME    run all passes up to this one\n"
          "  --compile         or all of them, and make every version as the forced plugin does\n"
          "  --json            print JSON instead\n"
          "  --dot             print a drawing for Graphviz instead\n"
          "  --run             execute it instead, and print its outputs and arrays\n"
          "  --set=NAME=VALUE  an input for --run: a number, an array such as f64[100], rows such\n"
          "                    as f32[8][20], first elements as in i32[9]:0,2,5, or OTHER+BYTES\n"
          "  --part=NAME       draw or execute this version, such as avx2, and not the body\n"
          "  --list-nodes      only print the names of the library nodes\n"
          "The passes, in the plugin's order:\n",
          out);
    for (const sdfg_pass *pass = sdfg_passes; pass->name; pass++)
        fprintf(out, "  %s\n", pass->name);
}

static void list_nodes(void)
{
    for (int opcode = 0; opcode < sdfg_library_count(); opcode++) {
        const sdfg_library_info *info = sdfg_library_of((sdfg_opcode)opcode);
        printf("%s.%s\n", info->dialect, info->name);
    }
    exit(fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}

static const sdfg_pass *find_pass(const char *name)
{
    for (const sdfg_pass *pass = sdfg_passes; pass->name; pass++)
        if (!strcmp(pass->name, name))
            return pass;
    warnx("there is no pass '%s'", name);
    usage(stderr);
    exit(EXIT_USAGE);
}

static sdfg *read_file(const char *path)
{
    char error[SDFG_JSON_ERROR_BYTES];
    FILE *in = fopen(path, "r");
    if (!in)
        err(EXIT_FAILURE, "%s", path);
    sdfg *g = sdfg_read_json(in, error);
    if (ferror(in))
        err(EXIT_FAILURE, "%s", path);
    if (!g)
        errx(EXIT_FAILURE, "%s: %s", path, error);
    fclose(in);
    g->forced = true;
    return g;
}

static void run(const sdfg_pass *pass, sdfg *g)
{
    const char *refusal = sdfg_run_pass(pass, g);
    if (refusal || (refusal = sdfg_validate(g)))
        errx(EXIT_FAILURE, "%s: %s", pass->name, refusal);
}

static void compile(sdfg *g)
{
    sdfg_options options = {.isas = {true, true, true}, .offload = sdfg_offload};
    const char *refusal = sdfg_raise(g);
    if (refusal || (refusal = sdfg_compile(g, &options, &(sdfg_plan){0})) ||
        (refusal = sdfg_validate(g)))
        errx(EXIT_FAILURE, "left alone: %s", refusal);
}

static const sdfg_stmt *find_part(const sdfg *g, const char *name)
{
    SDFG_EACH (part, g->parts)
        if (name && !strcmp(part->name, name))
            return part->body;
    if (name)
        errx(EXIT_FAILURE, "the region has no part '%s'", name);
    return g->body;
}

typedef SDFG_LIST(const char *) texts;

static void execute(sdfg *g, const sdfg_stmt *version, texts settings)
{
    sdfg_machine m = {.g = g};
    sdfg_load_tables(&m);
    SDFG_EACH (setting, settings)
        sdfg_set_input(&m, *setting);
    if (!m.fault)
        sdfg_execute(&m, version);
    if (m.fault)
        errx(EXIT_FAILURE, "%s", m.fault);
    sdfg_print_results(stdout, &m);
}

typedef struct {
    sdfg_arena arena;
    SDFG_LIST(const sdfg_pass *) passes;
    texts settings;
    const char *part;
    bool compiles;
    int action; /* the letter of its option, or 0 to print text */
} request;

static void read_options(int argc, char **argv, request *asked)
{
    static const struct option options[] = {{"pass", required_argument, NULL, 'p'},
                                            {"through", required_argument, NULL, 't'},
                                            {"set", required_argument, NULL, 's'},
                                            {"part", required_argument, NULL, 'v'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"dot", no_argument, NULL, 'd'},
                                            {"compile", no_argument, NULL, 'c'},
                                            {"run", no_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"list-nodes", no_argument, NULL, 'l'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'p' || option == 't') {
            const sdfg_pass *last = find_pass(optarg);
            for (const sdfg_pass *pass = option == 't' ? sdfg_passes : last; pass <= last; pass++)
                SDFG_PUSH(&asked->arena, asked->passes, pass);
        } else if (option == 's') {
            SDFG_PUSH(&asked->arena, asked->settings, optarg);
        } else if (option == 'c') {
            asked->compiles = true;
        } else if (option == 'v') {
            asked->part = optarg;
        } else if (option == 'l') {
            list_nodes();
        } else if (option == 'h' || option == '?' || asked->action) {
            usage(option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        } else {
            asked->action = option;
        }
    }
    if (optind != argc - 1 || (asked->compiles && asked->passes.count) ||
        (asked->settings.count && asked->action != 'r') ||
        (asked->part && asked->action != 'r' && asked->action != 'd')) {
        usage(stderr);
        exit(EXIT_USAGE);
    }
}

int main(int argc, char **argv)
{
    request asked = {0};
    read_options(argc, argv, &asked);
    sdfg *g = read_file(argv[optind]);
    SDFG_EACH (pass, asked.passes)
        run(*pass, g);
    if (asked.compiles)
        compile(g);
    if (asked.action == 'r')
        execute(g, find_part(g, asked.part), asked.settings);
    else if (asked.action == 'd')
        sdfg_print_dot(stdout, g, find_part(g, asked.part));
    else if (!asked.action)
        sdfg_print(stdout, g);
    if ((asked.action == 'j' && !sdfg_write_json(stdout, g)) || fflush(stdout) || ferror(stdout))
        err(EXIT_FAILURE, "standard output");
    sdfg_destroy(g);
    sdfg_release(&asked.arena);
    return EXIT_SUCCESS;
}
