/* A record copies its site's text, since the site's shared object may be closed before exit.
 * Records are only ever added, so their lists need no lock. */
#include "runtime/profile.h"

#include "runtime/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BUCKETS = 251, LINE_BYTES = 4096 };

struct guard {
    const char *text;
    _Atomic int64_t failures;
};

struct record {
    struct record *_Atomic next_in_bucket;
    struct record *_Atomic next_in_order;
    uintptr_t site;
    const char *where;
    _Atomic int64_t calls[SDFG_RAN_COUNT];
    _Atomic int64_t nanoseconds, launches, bytes_in, bytes_out;
    atomic_int threads;
    const char *_Atomic obstacle; /* the latest */
    const char *_Atomic refusal;  /* the latest */
    int64_t guard_count;
    struct guard guards[]; /* then the text that they and `where` point to */
};

static struct record *_Atomic buckets[BUCKETS];
static struct record *_Atomic earliest;

int64_t sdfg_profile_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t count_lines(const char *text)
{
    int64_t count = 0;
    for (; *text; text++)
        count += *text == '\n' || !text[1];
    return count;
}

static struct record *record_create(const struct sdfg_site *site, size_t *bytes)
{
    const char *guards = site->guards ? site->guards : "";
    int64_t count = count_lines(guards);
    size_t where_bytes = strlen(site->where) + 1, guards_bytes = strlen(guards) + 1;

    *bytes = sizeof(struct record) + count * sizeof(struct guard) + where_bytes + guards_bytes;
    struct record *record = sdfg_map(*bytes);
    if (!record)
        return NULL;
    char *text = (char *)&record->guards[count];
    record->site = (uintptr_t)site;
    record->where = memcpy(text, site->where, where_bytes);
    record->guard_count = count;
    text = memcpy(text + where_bytes, guards, guards_bytes);
    for (int64_t i = 0; i < count; i++)
        record->guards[i].text = strsep(&text, "\n");
    return record;
}

static bool fill_link(struct record *_Atomic *link, struct record *record)
{
    struct record *empty = NULL;
    return !*link && atomic_compare_exchange_strong(link, &empty, record);
}

/* Adds a record at `link`, unless another thread is faster. False if there is no memory. */
static bool add_record(struct record *_Atomic *link, const struct sdfg_site *site)
{
    size_t bytes;
    struct record *record = record_create(site, &bytes);
    if (!record)
        return false;
    if (fill_link(link, record))
        for (link = &earliest; !fill_link(link, record);)
            link = &(*link)->next_in_order;
    else
        sdfg_unmap(record, bytes);
    return true;
}

/* After dlclose, another region's site can come to lie at the same address. */
static struct record *find_record(const struct sdfg_site *site)
{
    struct record *_Atomic *link = &buckets[(uintptr_t)site % BUCKETS];
    while (*link || add_record(link, site)) {
        struct record *record = *link;
        if (record->site == (uintptr_t)site && strcmp(record->where, site->where) == 0)
            return record;
        link = &record->next_in_bucket;
    }
    return NULL;
}

void sdfg_profile_record(const struct sdfg_site *site, const struct sdfg_visit *visit,
                         int64_t nanoseconds)
{
    struct record *record = find_record(site);
    if (!record)
        return;

    record->calls[visit->ran]++;
    record->nanoseconds += nanoseconds;
    record->launches += visit->device.launches;
    record->bytes_in += visit->device.bytes_in;
    record->bytes_out += visit->device.bytes_out;
    for (int most = record->threads; most < visit->threads;)
        atomic_compare_exchange_weak(&record->threads, &most, visit->threads);
    if (visit->obstacle)
        record->obstacle = visit->obstacle;
    if (visit->device.refusal)
        record->refusal = visit->device.refusal;
    if (visit->failed_guard >= 1 && visit->failed_guard <= record->guard_count)
        record->guards[visit->failed_guard - 1].failures++;
}

void sdfg_profile_clear(void)
{
    earliest = NULL;
    for (int i = 0; i < BUCKETS; i++)
        buckets[i] = NULL;
}

/* Written in one piece and past stdio, which the program may have closed by now. */
struct line {
    char text[LINE_BYTES];
    size_t length; /* always leaves room for the newline */
};

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length += strlen(line->text + line->length);
}

static void append_count(struct line *line, int64_t count, const char *one, const char *many)
{
    append(line, "%" PRId64 " %s", count, count == 1 ? one : many);
}

static void append_versions(struct line *line, const struct record *record)
{
    static const char *const names[SDFG_RAN_COUNT] = {
        [SDFG_ISA_GENERIC] = "generic",   [SDFG_ISA_AVX2] = "avx2",
        [SDFG_ISA_AVX512] = "avx512",     [SDFG_RAN_CUDA] = "cuda",
        [SDFG_RAN_ORIGINAL] = "original",
    };
    int64_t total = 0;

    for (int ran = 0; ran < SDFG_RAN_COUNT; ran++)
        total += record->calls[ran];
    append_count(line, total, "call", "calls");
    for (int ran = 0; ran < SDFG_RAN_COUNT; ran++) {
        int64_t calls = record->calls[ran];
        if (!calls)
            continue;
        append(line, ", %s", names[ran]);
        if (ran < SDFG_ISA_COUNT) {
            append(line, " x");
            append_count(line, record->threads, "thread", "threads");
        }
        if (calls != total)
            append(line, " (%" PRId64 ")", calls);
    }
}

static void append_costs(struct line *line, const struct record *record)
{
    int64_t microseconds = record->nanoseconds / 1000;
    int64_t in = record->bytes_in, out = record->bytes_out;

    append(line, ", %" PRId64 ".%03" PRId64 " ms, ", microseconds / 1000, microseconds % 1000);
    append_count(line, record->launches, "launch", "launches");
    append(line, ", %" PRId64 " bytes moved", in + out);
    if (in + out)
        append(line, " (%" PRId64 " in, %" PRId64 " out)", in, out);
}

static void append_reasons(struct line *line, const struct record *record)
{
    for (int64_t i = 0; i < record->guard_count; i++) {
        if (!record->guards[i].failures)
            continue;
        append(line, "; guard failed ");
        append_count(line, record->guards[i].failures, "time", "times");
        append(line, ": %s", record->guards[i].text);
    }
    if (record->obstacle)
        append(line, "; original: %s", (const char *)record->obstacle);
    if (record->refusal)
        append(line, "; no GPU: %s", (const char *)record->refusal);
}

void sdfg_profile_print(void)
{
    for (const struct record *record = earliest; record; record = record->next_in_order) {
        struct line line = {0};
        append(&line, "sdfg: %s: ", record->where);
        append_versions(&line, record);
        append_costs(&line, record);
        append_reasons(&line, record);
        line.text[line.length] = '\n';
        sdfg_write_stderr(line.text, line.length + 1);
    }
}
