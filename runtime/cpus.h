/* How many processors this process may keep busy. */
#ifndef SDFG_RUNTIME_CPUS_H
#define SDFG_RUNTIME_CPUS_H

/* The tightest CPU quota of the process's control groups and their ancestors, version 1 or 2, in
 * processors, rounded up; INT_MAX if there is none. /proc and /sys are looked for under `root`. */
int sdfg_cpus_quota(const char *root);

/* The lesser of that and the processors in this thread's affinity mask; at least one. */
int sdfg_cpus_available(void);

#endif
