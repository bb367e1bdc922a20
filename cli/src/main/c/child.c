/* One child process, run for a command with the caller's own streams.
 *
 * It stays in this process group, so Ctrl-C, Ctrl-Z and `fg` work as if it had been typed itself. An interactive shell
 * moves to a group of its own and takes the terminal, which is taken back when the shell stops or dies. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"

static pid_t child;
static bool ended;
static int status;

/* Returns only on failure. */
static void become(Buffer *payload) {
    char *directory = payload->data, *digits = strchr(directory, 0) + 1;
    size_t arguments = strtoul(digits, NULL, 10), count = 0;
    char **words = calloc(payload->size, sizeof *words);
    if (!words || chdir(directory) < 0) return;
    for (char *word = strchr(digits, 0) + 1; word < payload->data + payload->size; word = strchr(word, 0) + 1) {
        if (count == arguments) count++; /* leaves the NULL that ends them */
        words[count++] = word;
    }
    environ = words + arguments + 1;
    execvp(words[0], words);
}

bool start_child(Buffer *payload) {
    int report[2], reason = 0;
    if (child) return true; /* a resumed command cannot know whether its order arrived */
    if (pipe2(report, O_CLOEXEC) < 0) return false;
    child = fork();
    if (child == 0) {
        become(payload);
        _exit(write(report[1], &errno, sizeof errno) < 0 ? 126 : 127);
    }
    if (child < 0) reason = errno;
    close(report[1]);
    while (child > 0 && read(report[0], &reason, sizeof reason) < 0 && errno == EINTR) {}
    close(report[0]);
    if (reason) child = 0;
    errno = reason;
    return !reason;
}

bool has_running_child(void) { return child && !ended; }

void signal_child(int number) {
    if (has_running_child()) kill(child, number);
}

void watch_child(void) {
    if (!has_running_child() || waitpid(child, &status, WNOHANG | WUNTRACED) != child) return;
    ended = !WIFSTOPPED(status);
    if (ended) {
        pass_terminal(child, getpgrp());
    } else if (tcgetpgrp(STDIN_FILENO) == child) {
        /* A shell's `suspend`. The shell that waits for this process must see a stop too. */
        pass_terminal(child, getpgrp());
        kill(0, SIGTSTP);
        pass_terminal(getpgrp(), child);
        kill(-child, SIGCONT);
    }
}

bool child_ended(char code_and_signal[2]) {
    code_and_signal[0] = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    code_and_signal[1] = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return ended;
}
