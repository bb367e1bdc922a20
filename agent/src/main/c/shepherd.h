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

typedef struct {
    int rank;
    Strings environment;
    const char *cpus, *memory_nodes; /* numbers with commas between; NULL leaves the task unbound */
    Stream streams[3];
    pid_t pid;
    int status;
    bool ended;
} Task;

/* What to run on this host. LaunchOrder.java writes it. */
typedef struct {
    Strings arguments, environment;
    const char *directory, *script;
    int umask, grace_seconds;
    bool append_output, whole_lines, stop_on_failure;
    bool host_unfit; /* set if tasks could not start through no fault of the job */
    Task *tasks;
    int task_count;
} Order;

/* tasks.c */
void read_order(Order *order, const Buffer *text);
/* Starts every task, or returns why it could not. */
const char *start_tasks(Order *order, const char *script_name);

/* processes.c */
void signal_descendants(int signal);
unsigned long long own_start_time(void);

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
