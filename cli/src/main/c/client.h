/* The parts of the forwarder that client.c calls on a command's behalf. */
#ifndef BERTH_CLIENT_H
#define BERTH_CLIENT_H

#include <stdbool.h>
#include <sys/types.h>

#include "frames.h"

/* terminal.c */

/* Appends the rows and columns (2 bytes each) of the first standard stream that is a terminal, or zeros. */
void append_window(Buffer *buffer);
/* Raw mode ends when this process exits, however it is asked to. */
void set_raw(bool raw);
/* A shell restores its own modes when it stops a command, so they are set again after SIGCONT. */
void renew_raw(void);
/* Hands the terminal to a process group, if `from` has it. */
void pass_terminal(pid_t from, pid_t to);

/* child.c */

/* The payload: a folder, the number of arguments in digits, the arguments, and the environment, each followed by a
 * NUL. Returns false and sets errno if the program cannot be run. */
bool start_child(Buffer *payload);
bool has_running_child(void);
void signal_child(int number);
/* Takes in what SIGCHLD announced. */
void watch_child(void);
/* Once the child has ended, gives its exit code and its signal. */
bool child_ended(char code_and_signal[2]);

#endif
