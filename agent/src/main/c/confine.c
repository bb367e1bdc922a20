/* Gives tasks their user and their cgroups, and tells whether the kernel killed one for its memory. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shepherd.h"

#ifndef SYS_clone3
#define SYS_clone3 435
#endif

static bool take_groups(const Order *order) {
    gid_t *groups = calloc(order->groups.count + 1, sizeof *groups);
    if (!groups) return false;
    for (int i = 0; i < order->groups.count; i++) groups[i] = strtoul(order->groups.items[i], NULL, 10);
    bool taken = setgroups(order->groups.count, groups) == 0 && setgid(groups[0]) == 0;
    free(groups);
    return taken;
}

bool borrow_user(const Order *order) {
    return !order->user || (take_groups(order) && seteuid(strtoul(order->user, NULL, 10)) == 0);
}

void return_user(const Order *order) {
    if (order->user && seteuid(getuid()) < 0) abort();
}

bool become_user(const Order *order) {
    return !order->user || (take_groups(order) && setuid(strtoul(order->user, NULL, 10)) == 0);
}

bool give_to_user(const Order *order, int file) {
    return !order->user || fchown(file, strtoul(order->user, NULL, 10), -1) == 0;
}

/* Moving a process in cgroup v2 waits for every CPU of the machine, and being born there does not. */
pid_t fork_task(Order *order) {
    int cgroup = order->birthplace ? open(order->birthplace, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (cgroup < 0) return fork();
    struct {
        uint64_t flags, unused[3], exit_signal, also_unused[5], cgroup;
    } how = {.flags = 1ULL << 33 /* CLONE_INTO_CGROUP */, .exit_signal = SIGCHLD, .cgroup = cgroup};
    pid_t pid = syscall(SYS_clone3, &how, sizeof how);
    close(cgroup);
    if (pid == 0) order->cgroups.count = 0;
    return pid < 0 ? fork() : pid;
}

const char *join_cgroups(const Order *order) {
    for (int i = 0; i < order->cgroups.count; i++) {
        int members = open(order->cgroups.items[i], O_WRONLY | O_CLOEXEC);
        if (members < 0 || write(members, "0", 1) != 1) return order->cgroups.items[i];
        close(members);
    }
    return NULL;
}

void notice_out_of_memory(Order *order) {
    static const char key[] = "\noom_kill ";
    if (!order->memory_events || order->out_of_memory) return;
    char text[1024] = {0};
    int file = open(order->memory_events, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    const char *line = read(file, text, sizeof text - 1) > 0 ? strstr(text, key) : NULL;
    close(file);
    order->out_of_memory = line && atoi(line + strlen(key)) > 0;
    if (order->out_of_memory) relay_notice(order, order->memory_notice);
}
