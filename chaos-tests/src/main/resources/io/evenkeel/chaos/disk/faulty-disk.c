/* Preloaded into a node, to stall, slow or fill the disk under FAULTY_DISK_DIR. FaultyDisk.java sets the state. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static volatile struct {
    int64_t stalled, full, sync_nanos, syncs;
} *state;
static const char *directory;

__attribute__((constructor)) static void attach(void) {
    directory = getenv("FAULTY_DISK_DIR");
    int file = open(getenv("FAULTY_DISK_STATE"), O_RDWR);
    state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (state == MAP_FAILED) abort();
    close(file);
}

static int is_on_disk(int file) {
    char link[32], path[PATH_MAX] = "";
    size_t length = strlen(directory);
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && strncmp(path, directory, length) == 0
        && (path[length] == '/' || path[length] == '\0');
}

static void sleep_for(int64_t nanos) {
    struct timespec left = {nanos / 1000000000, nanos % 1000000000};
    while (nanosleep(&left, &left) != 0) {}
}

static void sit_out_stall(void) {
    while (state->stalled) sleep_for(2000000);
}

static int may_sync(int file) {
    if (state && is_on_disk(file)) {
        __atomic_add_fetch(&state->syncs, 1, __ATOMIC_RELAXED);
        if (state->sync_nanos) sleep_for(state->sync_nanos);
        sit_out_stall();
    }
    return 1;
}

static int may_write(int file) {
    if (!state || !(state->stalled || state->full) || !is_on_disk(file)) return 1;
    sit_out_stall();
    if (!state->full) return 1;
    errno = ENOSPC;
    return 0;
}

#define GUARD(check, type, name, parameters, arguments) \
    type name parameters { \
        static type (*real) parameters; \
        if (!real) real = dlsym(RTLD_NEXT, #name); \
        return check(file) ? real arguments : -1; \
    }

GUARD(may_sync, int, fsync, (int file), (file))
GUARD(may_sync, int, fdatasync, (int file), (file))
GUARD(may_write, ssize_t, write, (int file, const void *bytes, size_t count), (file, bytes, count))
GUARD(may_write, ssize_t, pwrite, (int file, const void *bytes, size_t count, off_t at), (file, bytes, count, at))
GUARD(may_write, ssize_t, pwrite64, (int file, const void *bytes, size_t count, off64_t at), (file, bytes, count, at))
