/* Part of the loader: whether anyone but this user and root could have supplied a file.
 *
 * The path of the runtime is fixed when a program is compiled, and the program may run where that
 * path belongs to someone else. So it is walked as the kernel would walk it, and every directory,
 * link and file on the way has to be ours. What passes cannot be swapped before it is opened.
 */
#ifndef SDFG_RUNTIME_TRUST_H
#define SDFG_RUNTIME_TRUST_H

#include "runtime/machine.h"

#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <sys/stat.h>

/* Finds a function of libc by name, or returns null. */
typedef void *sdfg_lookup(const char *name);

#define SDFG_LOOKUP(lookup, function) ((__typeof__(function) *)(lookup)(#function))

/* Threads may have small stacks. Whatever exceeds these limits is refused. */
enum { SDFG_TRUST_LINK_DEPTH = 4, SDFG_TRUST_LINK_BYTES = 512, SDFG_TRUST_ENTRY_BYTES = 512 };

static inline bool sdfg_same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

/* Many systems give each user a group of the same name and make new files writable by it. */
__attribute__((noinline)) static bool sdfg_is_private_group(sdfg_lookup *lookup, uid_t uid,
                                                            gid_t gid)
{
    __typeof__(getpwuid_r) *find_user = SDFG_LOOKUP(lookup, getpwuid_r);
    __typeof__(getgrgid_r) *find_group = SDFG_LOOKUP(lookup, getgrgid_r);
    char user_text[SDFG_TRUST_ENTRY_BYTES], group_text[SDFG_TRUST_ENTRY_BYTES];
    struct passwd user, *found_user = NULL;
    struct group group, *found_group = NULL;

    /* Containers put arbitrary users in group 0. */
    if (gid == 0 || !find_user || !find_group)
        return false;
    find_user(uid, &user, user_text, sizeof user_text, &found_user);
    find_group(gid, &group, group_text, sizeof group_text, &found_group);
    return found_user && found_group && user.pw_gid == gid && !group.gr_mem[0] &&
           sdfg_same_text(user.pw_name, group.gr_name);
}

/* With an access list, the group's bits may stand for any user. */
static inline bool sdfg_may_have_access_list(long directory, const char *name)
{
    long file = sdfg_syscall(SYS_openat, directory, (long)name, O_NONBLOCK | O_CLOEXEC, 0);
    if (file < 0)
        return true;
    long size = sdfg_syscall(SYS_fgetxattr, file, (long)"system.posix_acl_access", 0, 0);
    sdfg_syscall(SYS_close, file, 0, 0, 0);
    return size >= 0;
}

/* Whether only we can change `name` in `directory`; its `status` is filled in. */
static inline bool sdfg_entry_is_ours(sdfg_lookup *lookup, long directory, const char *name,
                                      struct stat *status)
{
    uid_t self = (uid_t)sdfg_syscall(SYS_geteuid, 0, 0, 0, 0);

    if (sdfg_syscall(SYS_newfstatat, directory, (long)name, (long)status, AT_SYMLINK_NOFOLLOW))
        return false;
    if (status->st_uid != 0 && status->st_uid != self)
        return false;
    /* Others can add to a sticky directory, but cannot replace what is ours in it. */
    if (S_ISLNK(status->st_mode) || (S_ISDIR(status->st_mode) && (status->st_mode & S_ISVTX)))
        return true;
    if (status->st_mode & S_IWOTH)
        return false;
    return !(status->st_mode & S_IWGRP) || (sdfg_is_private_group(lookup, self, status->st_gid) &&
                                            !sdfg_may_have_access_list(directory, name));
}

/* Copies the first component of `path`, "/" for the root, to `name`. Returns the rest, or null. */
static inline const char *sdfg_split_path(const char *path, char name[NAME_MAX + 1])
{
    size_t length = 0;
    if (*path == '/')
        name[length++] = '/';
    for (; *path && *path != '/'; path++) {
        if (length == NAME_MAX)
            return NULL;
        name[length++] = *path;
    }
    name[length] = '\0';
    while (*path == '/')
        path++;
    return path;
}

/* Follows `path`, moving the open file `*place` along. False at the first entry that is not ours.
 * NOLINTNEXTLINE(misc-no-recursion): links nest, to a fixed depth */
static bool sdfg_walk_ours(sdfg_lookup *lookup, long *place, const char *path, int depth)
{
    while (*path) {
        char name[NAME_MAX + 1];
        struct stat status = {0};

        path = sdfg_split_path(path, name);
        if (!path || !sdfg_entry_is_ours(lookup, *place, name, &status))
            return false;
        if (S_ISLNK(status.st_mode)) {
            char target[SDFG_TRUST_LINK_BYTES] = "";
            long length =
                sdfg_syscall(SYS_readlinkat, *place, (long)name, (long)target, sizeof target);
            if (length <= 0 || length == sizeof target || depth == SDFG_TRUST_LINK_DEPTH ||
                !sdfg_walk_ours(lookup, place, target, depth + 1))
                return false;
        } else {
            long next = sdfg_syscall(SYS_openat, *place, (long)name, O_PATH | O_CLOEXEC, 0);
            if (next < 0)
                return false;
            if (*place >= 0)
                sdfg_syscall(SYS_close, *place, 0, 0, 0);
            *place = next;
        }
    }
    return true;
}

static inline bool sdfg_path_is_trusted(sdfg_lookup *lookup, const char *path)
{
    if (!path || *path != '/')
        return false;
    for (const char *c = path; *c; c++)
        if (*c == '$') /* dlopen would expand it, and open some other file */
            return false;

    long place = -1;
    bool trusted = sdfg_walk_ours(lookup, &place, path, 0);
    if (place >= 0)
        sdfg_syscall(SYS_close, place, 0, 0, 0);
    return trusted;
}

#endif
