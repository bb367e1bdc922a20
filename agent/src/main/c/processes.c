/* Finds a step's processes. The shepherd is a subreaper, so even a daemonised one is its descendant. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shepherd.h"

typedef struct {
    pid_t pid, parent;
    unsigned long long start_time;
} Process;

static bool read_process(pid_t pid, Process *process) {
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = 0;
    /* The name before the last parenthesis may hold anything. */
    const char *fields = strrchr(text, ')');
    process->pid = pid;
    return fields && sscanf(fields, ") %*c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu",
                            &process->parent, &process->start_time) == 2;
}

unsigned long long own_start_time(void) {
    Process self;
    return read_process(getpid(), &self) ? self.start_time : 0;
}

void signal_descendants(int signal) {
    Buffer found = {0};
    DIR *folder = opendir("/proc");
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        Process process;
        pid_t pid = atoi(entry->d_name);
        if (pid > 0 && read_process(pid, &process)) append(&found, &process, sizeof process);
    }
    closedir(folder);

    /* Breadth first: the descendants found so far are moved to the front. */
    Process *all = (Process *)found.data;
    size_t count = found.size / sizeof *all, ours = 0, visited = 0;
    for (pid_t parent = getpid();; parent = all[visited++].pid) {
        for (size_t i = ours; i < count; i++) {
            if (all[i].parent != parent) continue;
            Process child = all[i];
            all[i] = all[ours];
            all[ours++] = child;
            kill(child.pid, signal);
        }
        if (visited == ours) break;
    }
    free(found.data);
}
