#include "plugin/arguments.h"

#include "ir/json.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

const char *sdfg_parse_argument(sdfg_arguments *arguments, const char *key, const char *value)
{
    if (!strcmp(key, "force")) {
        arguments->force = true;
        return value ? "force takes no value" : NULL;
    }
    if (!strcmp(key, "dump")) {
        arguments->dump = value;
        return value && *value ? NULL : "dump needs a folder, as in dump=DIR";
    }
    if (strcmp(key, "isa"))
        return "the valid arguments are dump=DIR, force and isa=generic|avx2|avx512";
    for (int isa = 0; value && isa < SDFG_ISA_COUNT; isa++)
        if (!strcmp(value, sdfg_targets[isa].name)) {
            arguments->isas[isa] = true;
            return NULL;
        }
    return "the valid values of isa are generic, avx2 and avx512";
}

static bool write_file(const char *path, const sdfg *g, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    bool written = text ? fputs(text, file) >= 0 : sdfg_write_json(file, g);
    return fclose(file) == 0 && written;
}

const char *sdfg_dump(const char *folder, sdfg *g, const char *stage, const char *gpu_source)
{
    if (mkdir(folder, 0777) && errno != EEXIST)
        return folder;
    char *name = sdfg_format(g->arena, "%.100s-%.100s-%d-%d", basename(g->file), g->function,
                             g->source.line, g->source.column);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    const char *path = sdfg_format(g->arena, "%s/%s%s.json", folder, name, stage);
    if (!write_file(path, g, NULL))
        return path;
    path = sdfg_format(g->arena, "%s/%s%s.cu", folder, name, stage);
    return !gpu_source || write_file(path, g, gpu_source) ? NULL : path;
}
