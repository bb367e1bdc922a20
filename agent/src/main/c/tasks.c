/* Reads the agent's order and starts its tasks. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shepherd.h"

enum { MASK_WORDS = 128, WORD_BITS = 8 * sizeof(unsigned long) };
/* Above the descriptors that shell scripts number for themselves. */
enum { PMI_FD = 11 };

static void add(Strings *strings, char *item) {
    strings->items = realloc(strings->items, (strings->count + 2) * sizeof *strings->items);
    if (!strings->items) abort();
    strings->items[strings->count++] = item;
    strings->items[strings->count] = NULL;
}

static Task *add_task(Order *order, int rank) {
    order->tasks = realloc(order->tasks, (order->task_count + 1) * sizeof *order->tasks);
    if (!order->tasks) abort();
    Task *task = &order->tasks[order->task_count++];
    *task = (Task){.rank = rank, .pmi = {.task_end = -1, .our_end = -1}};
    for (int i = 0; i < 3; i++) task->streams[i] = (Stream){.task_end = -1, .our_end = -1};
    return task;
}

/* What is done with the shepherd's own rights comes before any text of the submitter's, which so cannot add to it. */
static char *read_head(Order *order, char *entry) {
    for (; *entry; entry += strlen(entry) + 1) {
        char *value = entry + 1;
        switch (*entry) {
            case 'U': order->user = value; break;
            case 'G': add(&order->groups, value); break;
            case 'f': order->script_file = value; break;
            case 'j': add(&order->cgroups, value); break;
            case 'b': order->birthplace = value; break;
            case 'o': order->memory_events = value; break;
            case 'n': order->memory_notice = value; break;
            case 'g': order->grace_seconds = atoi(value); break;
        }
    }
    return entry + 1;
}

/* Each entry ends with a NUL. The head and then the submitter's variables each end with an empty entry. Each other entry
 * is a letter and a value, and those after a 'T' describe that task. Of two variables with one name, the later counts,
 * and one without an equals sign removes the earlier. */
void read_order(Order *order, const Buffer *text) {
    Task *task = NULL;
    char *entry = read_head(order, text->data);
    for (; *entry; entry += strlen(entry) + 1) add(&order->environment, entry);
    for (; entry < text->data + text->size; entry += strlen(entry) + 1) {
        char *value = entry + 1;
        switch (*entry) {
            case 'a': add(&order->arguments, value); break;
            case 'e': add(task ? &task->environment : &order->environment, value); break;
            case 'd': order->directory = value; break;
            case 'w': add(&order->wrapper, value); break;
            case 's': order->script = value; break;
            case 'u': order->umask = atoi(value); break;
            case '+': order->append_output = true; break;
            case 'l': order->whole_lines = true; break;
            case 'k': order->stop_on_failure = true; break;
            case 'x': order->tell_first_exit = true; break;
            case 'r': add(&order->limits, value); break;
            case 'p': order->pmi_layout = value; break;
            case 'T': task = add_task(order, atoi(value)); break;
            case 'c': task->cpus = value; break;
            case 'm': task->memory_nodes = value; break;
            case 't': task->terminal = value; break;
            case '[': task->before_pid = value; break;
            case ']': task->after_pid = value; break;
            case '0': case '1': case '2': task->streams[*entry - '0'].path = value; break;
        }
    }
}

static const char *failure(const char *action, const char *object) {
    char *text;
    return asprintf(&text, "cannot %s %s: %s", action, object, strerror(errno)) < 0 ? action : text;
}

static void read_mask(const char *numbers, unsigned long *mask) {
    memset(mask, 0, MASK_WORDS * sizeof *mask);
    for (char *end; *numbers; numbers = *end ? end + 1 : end) {
        unsigned long bit = strtoul(numbers, &end, 10);
        if (bit < MASK_WORDS * WORD_BITS) mask[bit / WORD_BITS] |= 1UL << bit % WORD_BITS;
    }
}

static _Noreturn void give_up(const char *action, const char *object) {
    int code = errno;
    dprintf(STDERR_FILENO, "berth: error: %s\n", failure(action, object));
    _exit(code);
}

static void set_soft_limit(const char *number_and_limit) {
    char *rest;
    int resource = strtol(number_and_limit, &rest, 10);
    unsigned long long wanted = strtoull(rest, NULL, 10);
    struct rlimit limit;
    if (getrlimit(resource, &limit) < 0) return;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(resource, &limit);
}

static void set_number(const char *variable, int number) {
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    setenv(variable, text, true);
}

static _Noreturn void become_task(Order *order, Task *task) {
    for (int i = 0; i < 3; i++) dup2(task->streams[i].task_end, i);
    const char *refused = join_cgroups(order);
    if (refused) give_up("join the cgroup", refused);
    if (!become_user(order)) give_up("become user", order->user);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* A change of user clears it. */
    if (!task->terminal) setpgid(0, 0); /* so that a task's `kill 0` spares the shepherd */
    else if (!terminal_take()) give_up("take", "the terminal");
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    unsigned long mask[MASK_WORDS];
    if (task->cpus) {
        read_mask(task->cpus, mask);
        if (sched_setaffinity(0, sizeof mask, (cpu_set_t *)mask) < 0) give_up("use CPUs", task->cpus);
    }
    if (task->memory_nodes) {
        read_mask(task->memory_nodes, mask);
        if (syscall(SYS_set_mempolicy, MPOL_BIND, mask, MASK_WORDS * WORD_BITS) < 0 && errno != ENOSYS)
            give_up("use the memory of NUMA nodes", task->memory_nodes);
    }
    if (chdir(order->directory) < 0) give_up("enter", order->directory);

    /* The shepherd's own environment is empty, and execvp searches the job's PATH. */
    for (int i = 0; i < order->environment.count; i++) putenv(order->environment.items[i]);
    for (int i = 0; i < task->environment.count; i++) putenv(task->environment.items[i]);
    set_number("SLURM_TASK_PID", getpid());
    if (order->pmi_layout) {
        if (dup2(task->pmi.task_end, PMI_FD) < 0 || fcntl(PMI_FD, F_SETFD, 0) < 0) give_up("keep", "the PMI socket");
        set_number("PMI_FD", PMI_FD);
    }
    if (task->before_pid) dprintf(STDERR_FILENO, "%s%d%s\n", task->before_pid, getpid(), task->after_pid);
    for (int i = 0; i < order->limits.count; i++) set_soft_limit(order->limits.items[i]);
    for (int i = 0; i < order->arguments.count; i++) add(&order->wrapper, order->arguments.items[i]);
    execvp(order->wrapper.items[0], order->wrapper.items);
    give_up(order->script ? "run the interpreter named by the first line of" : "run",
            order->script ? "the script" : order->arguments.items[0]);
}

static const char *open_stream(const Order *order, Stream *stream, bool input) {
    if (stream->path) {
        int writing = O_WRONLY | O_CREAT | O_APPEND | (order->append_output ? 0 : O_TRUNC);
        /* A named pipe with nobody at its other end would hold the shepherd, and so the hardware, past every limit. */
        int patience = order->user ? O_NONBLOCK : 0;
        stream->task_end = open(stream->path, (input ? O_RDONLY : writing) | patience | O_CLOEXEC | O_NOCTTY, 0666);
        if (stream->task_end < 0) return failure("open", stream->path);
        fcntl(stream->task_end, F_SETFL, input ? 0 : O_APPEND);
        return NULL;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) return failure("make", "a pipe");
    stream->task_end = ends[!input];
    stream->our_end = ends[input];
    fcntl(stream->our_end, F_SETFL, O_NONBLOCK);
    return NULL;
}

static const char *connect_task(const Order *order, Task *task) {
    int ends[2];
    if (order->pmi_layout) {
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return failure("make", "a socket");
        task->pmi = (Pmi){.task_end = ends[0], .our_end = ends[1]};
    }
    if (task->terminal) return terminal_open(task) ? NULL : failure("make", "a terminal");
    const char *problem = NULL;
    for (int i = 0; i < 3 && !problem; i++) problem = open_stream(order, &task->streams[i], i == 0);
    return problem;
}

/* The script takes the place of the first argument. */
static const char *write_script(Order *order) {
    const char *name = order->script_file;
    unlink(name);
    int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
    ssize_t size = strlen(order->script);
    if (file < 0 || write(file, order->script, size) != size || !give_to_user(order, file) || close(file) < 0)
        return failure("write", name);
    order->arguments.items[0] = (char *)name;
    return NULL;
}

static const char *prepare(Order *order) {
    const char *problem = order->script && order->script_file ? write_script(order) : NULL;
    if (!problem && !borrow_user(order)) problem = failure("become user", order->user);
    order->host_unfit = problem != NULL;
    umask(order->umask);
    /* Every file is opened before any task starts, so that no truncation loses a task's output. Pipes and the terminal
     * are the user's too, so that /dev/stderr can be opened. */
    for (int t = 0; t < order->task_count && !problem; t++) problem = connect_task(order, &order->tasks[t]);
    return_user(order);
    return problem;
}

const char *start_tasks(Order *order) {
    const char *problem = prepare(order);
    for (int t = 0; t < order->task_count; t++) {
        Task *task = &order->tasks[t];
        if (!problem && (task->pid = fork_task(order)) == 0) become_task(order, task);
        if (!problem && task->pid < 0) {
            problem = failure("start", "a task");
            order->host_unfit = true;
        }
        if (problem) {
            task->ended = true;
            task->status = 1 << 8;
        }
        if (task->pmi.task_end >= 0) close(task->pmi.task_end);
        for (int i = 0; i < 3; i++) {
            /* An error file stays open for the notice that says why the step was stopped. */
            if (i == 2 && task->streams[i].path) continue;
            close(task->streams[i].task_end);
            task->streams[i].task_end = -1;
        }
    }
    return problem;
}
