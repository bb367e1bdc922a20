/* shepherd SPOOL NAME: runs one step on one host, and outlives the agent.
 *
 * It connects to the agent's socket in SPOOL and is given an order. It claims the step by creating the record
 * SPOOL/NAME, which only one shepherd ever can, and appends to it how the step ended. StepRecord.java reads that.
 * It holds no policy: what to run, and when and how to stop it, is the agent's word. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "shepherd.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum { RECONNECT_MILLIS = 100, KILL_AGAIN_MILLIS = 20, LAST_OUTPUT_MILLIS = 2000 };

static const char *name;
static Order order;
static int agent = -1;
/* When the grace period of a step that is being stopped runs out; 0 until then. */
static long long kill_time;
/* When the last task ended; the output may take longer to be read. */
static long long end_time;
static bool task_exited, exit_told;

static long long millis(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* 'N' greets as a new shepherd that needs its order, 'R' as one that is running. */
static void greet(char type) {
    agent = connect_in(".", "agent.sock");
    if (agent >= 0) send_frame(agent, type, name, strlen(name));
}

/* Returns the record, or -1 if the step is claimed already or the claim cannot be made to last. */
static int claim(void) {
    char boot_id[37] = {0}, draft[64];
    int source = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (read(source, boot_id, sizeof boot_id - 1) <= 0) strcpy(boot_id, "unknown");
    close(source);

    /* Linked into place, so that the agent never sees a record without its first line. */
    snprintf(draft, sizeof draft, "%d.draft", getpid());
    int record = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    /* Room for the end is taken now, so that a disk that fills meanwhile cannot lose it. */
    bool has_room = record >= 0 && (fallocate(record, FALLOC_FL_KEEP_SIZE, 0, 2048 + 32L * order.task_count) == 0 ||
                                    (errno != ENOSPC && errno != EDQUOT));
    bool claimed = has_room && dprintf(record, "shepherd %s %d %llu\n", boot_id, getpid(), own_start_time()) > 0 &&
                   link(draft, name) == 0;
    if (!claimed && errno != EEXIST) fprintf(stderr, "shepherd: cannot claim %s: %s\n", name, strerror(errno));
    unlink(draft);
    int spool = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    claimed = claimed && fsync(spool) == 0;
    close(spool);
    return claimed ? record : -1;
}

static void stop(int signal, const char *notice) {
    bool first = !kill_time;
    if (first || signal == SIGKILL)
        kill_time = millis(CLOCK_MONOTONIC) + (signal == SIGKILL ? 0 : order.grace_seconds * 1000LL);
    if (!first) return;
    /* A foreground command says this itself. */
    if (*notice && order.tasks[0].streams[2].path) relay_notice(&order, notice);
    signal_descendants(signal);
    signal_descendants(SIGCONT);
}

static void obey_agent(void) {
    static Buffer payload;
    char type = receive_frame(agent, &payload);
    switch (type) {
        case 0:
            close(agent);
            agent = -1;
            relay_forget_agent();
            pmi_forget_agent(&order);
            exit_told = false;
            break;
        case 'T': stop(payload.data[0], payload.data + 1); break;
        case 'W': relay_notice(&order, payload.data); break;
        case 'A': signal_descendants(payload.data[0]); break;
        case 'S':
            for (int t = 0; t < order.task_count; t++)
                if (!order.tasks[t].ended) kill(order.tasks[t].pid, payload.data[0]);
            break;
        case 'Z': terminal_resize(payload.data); break;
        case 'P': pmi_answer(&order, &payload); break;
        case 'O': case 'I': relay_accept(&order, type, &payload); break;
    }
}

/* Returns whether any process is left. */
static bool reap(void) {
    pid_t pid;
    for (int status; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        for (Task *task = order.tasks; task < order.tasks + order.task_count; task++) {
            if (task->ended || task->pid != pid) continue;
            task->ended = task_exited = true;
            task->status = status;
            notice_out_of_memory(&order);
            if (status && order.stop_on_failure) stop(SIGTERM, "");
        }
    for (int t = 0; t < order.task_count; t++)
        if (!order.tasks[t].ended) return true;
    if (!end_time) end_time = millis(CLOCK_REALTIME);
    return pid == 0;
}

static void tell_agent(void) {
    relay_answer(&order, agent);
    pmi_forward(&order, agent);
    if (order.tell_first_exit && task_exited && !exit_told) exit_told = send_frame(agent, 'X', NULL, 0);
}

static void watch(int signals) {
    int count = 2 + 4 * order.task_count;
    struct pollfd *watched = calloc(count, sizeof *watched), *pmi_sockets = watched + 2 + 3 * order.task_count;
    for (;;) {
        bool processes_left = reap();
        long long now = millis(CLOCK_MONOTONIC);
        /* What the tasks leave behind dies at once, unless it was promised a grace period. */
        bool killing = processes_left && (kill_time ? now >= kill_time : end_time != 0);
        if (killing) signal_descendants(SIGKILL);
        if (kill_time && now >= kill_time + LAST_OUTPUT_MILLIS) relay_discard();
        if (!processes_left) terminal_release();
        if (!processes_left && relay_drained(&order)) return;

        if (agent < 0) greet('R');
        if (agent >= 0) tell_agent();
        watched[0] = (struct pollfd){signals, POLLIN, 0};
        watched[1] = (struct pollfd){agent, POLLIN, 0};
        relay_watch(&order, watched + 2);
        pmi_watch(&order, pmi_sockets);
        int timeout = killing ? KILL_AGAIN_MILLIS : kill_time || agent < 0 ? RECONNECT_MILLIS : -1;
        if (poll(watched, count, timeout) <= 0) continue;

        struct signalfd_siginfo received;
        if (watched[0].revents && read(signals, &received, sizeof received) > 0 && received.ssi_signo == SIGTERM)
            stop(SIGTERM, "");
        relay_transfer(&order, watched + 2);
        pmi_listen(&order, pmi_sockets);
        /* At once, since a task that asks to abort the step exits next. */
        if (agent >= 0) pmi_forward(&order, agent);
        if (watched[1].revents) obey_agent();
    }
}

static void record_end(int record, const char *problem) {
    FILE *file = fdopen(record, "a");
    for (Task *task = order.tasks; task < order.tasks + order.task_count; task++)
        fprintf(file, "task %d %d %d\n", task->rank, WIFEXITED(task->status) ? WEXITSTATUS(task->status) : 0,
                WIFSIGNALED(task->status) ? WTERMSIG(task->status) : 0);
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    long long cpu_millis = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000LL +
                           (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;
    fprintf(file, "usage %lld %ld\n", cpu_millis, used.ru_maxrss);
    if (problem) fprintf(file, "problem %.*s\n", (int)strcspn(problem, "\n"), problem);
    if (order.host_unfit) fputs("unfit\n", file);
    if (order.out_of_memory) fputs("out-of-memory\n", file);
    fprintf(file, "end %lld\n", end_time);
    fflush(file);
    /* An agent that is there has the end committed in a moment; otherwise this is the only copy. */
    if (agent < 0) fsync(record);
}

/* The JVM's sockets and locks are inherited. Held here, they would outlive a killed daemon. */
static void close_inherited(void) {
    if (syscall(SYS_close_range, 3, ~0U, 0) == 0) return;
    DIR *open_files = opendir("/proc/self/fd");
    for (struct dirent *entry; open_files && (entry = readdir(open_files));)
        if (atoi(entry->d_name) > 2 && atoi(entry->d_name) != dirfd(open_files)) close(atoi(entry->d_name));
    if (open_files) closedir(open_files);
}

int main(int count, char **arguments) {
    if (count != 3 || chdir(arguments[1]) < 0) return 2;
    name = arguments[2];
    close_inherited();
    setsid();
    umask(077);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t caught;
    sigemptyset(&caught);
    for (const int *number = (int[]){SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGPIPE, SIGUSR1, SIGUSR2, 0}; *number; number++)
        sigaddset(&caught, *number);
    sigprocmask(SIG_SETMASK, &caught, NULL);

    static Buffer text;
    greet('N');
    if (agent < 0 || receive_frame(agent, &text) != 'L') return 1;
    read_order(&order, &text);
    int record = claim();
    if (record < 0) return 1;

    const char *problem = start_tasks(&order);
    if (problem) stop(SIGKILL, "");
    watch(signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK));
    if (order.script_file) unlink(order.script_file);
    record_end(record, problem);
    return 0;
}
