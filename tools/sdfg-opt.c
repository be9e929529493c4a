/* sdfg-opt: validate a saved region, run passes on it, and print it. */
#include "ir/json.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "passes/pipeline.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static void usage(FILE *out)
{
    fputs("Usage: sdfg-opt [--pass=NAME]... [--json] FILE\n"
          "Validates the region in FILE, runs the passes in the order given, and prints the\n"
          "result as text, or as JSON. The passes, in the plugin's order:\n",
          out);
    for (const sdfg_pass *pass = sdfg_passes; pass->name; pass++)
        fprintf(out, "  %s\n", pass->name);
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
    return g;
}

static void run(const sdfg_pass *pass, sdfg *g)
{
    const char *refusal = sdfg_run_pass(pass, g);
    if (refusal || (refusal = sdfg_validate(g)))
        errx(EXIT_FAILURE, "%s: %s", pass->name, refusal);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"pass", required_argument, NULL, 'p'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const sdfg_pass *passes[argc];
    int count = 0;
    bool json = false;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'p') {
            passes[count++] = find_pass(optarg);
        } else if (option == 'j') {
            json = true;
        } else {
            usage(option == 'h' ? stdout : stderr);
            return option == 'h' ? EXIT_SUCCESS : EXIT_USAGE;
        }
    }
    if (optind != argc - 1) {
        usage(stderr);
        return EXIT_USAGE;
    }

    sdfg *g = read_file(argv[optind]);
    for (int i = 0; i < count; i++)
        run(passes[i], g);
    if (!json)
        sdfg_print(stdout, g);
    if ((json && !sdfg_write_json(stdout, g)) || fflush(stdout) || ferror(stdout))
        err(EXIT_FAILURE, "standard output");
    sdfg_destroy(g);
    return EXIT_SUCCESS;
}
