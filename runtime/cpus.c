#include "runtime/cpus.h"

#include "runtime/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first region may be entered on a small stack. */
enum { PATH_BYTES = 512, GROUP_LIST_BYTES = 2048, NUMBERS_BYTES = 64, MASK_CPUS = 8192 };

/* Reads the start of a file as a string, which is empty if there is no such file. */
static void read_text(const char *directory, const char *name, char *text, size_t size)
{
    char path[PATH_BYTES];
    text[0] = '\0';
    if (snprintf(path, sizeof path, "%s/%s", directory, name) >= PATH_BYTES)
        return;
    long file = sdfg_syscall(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0);
    if (file < 0)
        return;
    long length = sdfg_syscall(SYS_read, file, (long)text, (long)size - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    sdfg_syscall(SYS_close, file, 0, 0, 0);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 has a file for each. */
static int own_quota(const char *directory, bool version_2)
{
    char text[NUMBERS_BYTES];
    char *rest;

    read_text(directory, version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    long quota = strtol(text, &rest, 10);
    if (quota <= 0)
        return INT_MAX;
    if (!version_2)
        read_text(directory, "cpu.cfs_period_us", text, sizeof text);
    long period = strtol(version_2 ? rest : text, NULL, 10);
    if (period <= 0 || quota / period >= INT_MAX)
        return INT_MAX;
    return (int)((quota - 1) / period + 1);
}

/* A container may see only its own group, at the mount point. Walking up finds that one too. */
static int inherited_quota(const char *root, const char *group, bool version_2)
{
    const char *mount = version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    char directory[PATH_BYTES];
    if (snprintf(directory, sizeof directory, "%s%s%s", root, mount, group) >= PATH_BYTES)
        return INT_MAX;

    char *below_mount = directory + strlen(root) + strlen(mount);
    int quota = own_quota(directory, version_2);
    for (char *slash; (slash = strrchr(below_mount, '/'));) {
        *slash = '\0';
        quota = least(quota, own_quota(directory, version_2));
    }
    return quota;
}

static bool lists_cpu(char *controllers)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

int sdfg_cpus_quota(const char *root)
{
    char text[GROUP_LIST_BYTES];
    int quota = INT_MAX;

    read_text(root, "proc/self/cgroup", text, sizeof text);
    for (char *lines = text; lines;) {
        /* NUMBER:CONTROLLERS:GROUP, where version 2 names no controllers. */
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        bool version_2 = !*controllers;
        if (version_2 || lists_cpu(controllers))
            quota = least(quota, inherited_quota(root, group, version_2));
    }
    return quota;
}

int sdfg_cpus_available(void)
{
    cpu_set_t mask[MASK_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return 1;
    return least(CPU_COUNT_S(sizeof mask, mask), sdfg_cpus_quota(""));
}
