#ifndef BERTH_SHEPHERD_H
#define BERTH_SHEPHERD_H

#include <poll.h>
#include <sys/types.h>

#include "frames.h"

typedef struct {
    char **items; /* ends with NULL */
    int count;
} Strings;

/* One of a task's three standard streams: a file, or a pipe that the relay serves. */
typedef struct {
    const char *path; /* NULL for a pipe */
    int task_end, our_end;
    Buffer partial_line;
    size_t input_written;
} Stream;

/* A task's PMI socket. */
typedef struct {
    int task_end, our_end;
    Buffer said;
    size_t forwarded;
    uint32_t answers;
} Pmi;

typedef struct {
    int rank;
    Strings environment;
    const char *cpus, *memory_nodes; /* numbers with commas between; NULL leaves the task unbound */
    const char *terminal;            /* rows and columns; NULL if it has none */
    const char *before_pid, *after_pid; /* a line for its error stream; NULL for none */
    Stream streams[3];
    Pmi pmi;
    pid_t pid;
    int status;
    bool ended;
} Task;

/* What to run on this host. LaunchOrder.java writes it. */
typedef struct {
    const char *user; /* a uid; NULL keeps the shepherd's own */
    Strings groups; /* the user's, with the primary one first */
    const char *script_file;
    Strings cgroups; /* files that a task writes itself into */
    const char *birthplace; /* a cgroup v2 folder; a task that is born in it needs none of those */
    const char *memory_events, *memory_notice; /* the file that counts out-of-memory kills, and what to say of one */
    bool out_of_memory;
    Strings arguments, environment;
    Strings wrapper; /* A command that is given the arguments to run. */
    Strings limits; /* each a resource's number and its soft limit */
    const char *directory, *script;
    const char *pmi_layout; /* kept for the agent; NULL if the tasks get no PMI socket */
    int umask, grace_seconds;
    bool append_output, whole_lines, stop_on_failure, tell_first_exit;
    bool host_unfit; /* set if tasks could not start through no fault of the job */
    Task *tasks;
    int task_count;
} Order;

/* tasks.c */
void read_order(Order *order, const Buffer *text);
/* Starts every task, or returns why it could not. */
const char *start_tasks(Order *order);

/* confine.c */
/* Until return_user, files are opened with the user's rights. The user still cannot signal or trace the shepherd. */
bool borrow_user(const Order *order);
void return_user(const Order *order);
bool become_user(const Order *order);
bool give_to_user(const Order *order, int file);
pid_t fork_task(Order *order);
/* Returns the one that it could not join, if any. */
const char *join_cgroups(const Order *order);
void notice_out_of_memory(Order *order);

/* processes.c */
void signal_descendants(int signal);
unsigned long long own_start_time(void);

/* terminal.c */
bool terminal_open(Task *task);
/* Makes it the calling process's controlling terminal. */
bool terminal_take(void);
void terminal_resize(const char *rows_and_columns);
void terminal_release(void);

/* pmi.c */
void pmi_watch(const Order *order, struct pollfd *one_per_task);
void pmi_listen(Order *order, const struct pollfd *one_per_task);
void pmi_forward(Order *order, int agent);
void pmi_answer(Order *order, const Buffer *payload);
void pmi_forget_agent(Order *order);

/* relay.c */
void relay_watch(const Order *order, struct pollfd *three_per_task);
void relay_transfer(Order *order, const struct pollfd *three_per_task);
void relay_accept(Order *order, char type, const Buffer *payload);
/* Sends the agent what it is waiting for, if that is ready. */
void relay_answer(const Order *order, int agent);
/* Adds a line to the first task's error stream. */
void relay_notice(const Order *order, const char *line);
void relay_forget_agent(void);
void relay_discard(void);
bool relay_drained(const Order *order);

#endif
