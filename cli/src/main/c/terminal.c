/* The caller's terminal: its size, its modes, and which process group has it. */
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "client.h"

static struct termios cooked;
static bool is_raw;

void append_window(Buffer *buffer) {
    struct winsize window = {0};
    for (const int *stream = (int[]){STDOUT_FILENO, STDIN_FILENO, STDERR_FILENO, -1}; *stream >= 0; stream++)
        if (ioctl(*stream, TIOCGWINSZ, &window) == 0) break;
    append_number(buffer, window.ws_row, 2);
    append_number(buffer, window.ws_col, 2);
}

static void restore(void) { set_raw(false); }

void set_raw(bool raw) {
    static bool restores_at_exit;
    if (raw == is_raw) return;
    /* Draining stops a process in the background, so that the modes saved are not those of a shell's prompt. */
    if (raw && (tcdrain(STDIN_FILENO) < 0 || tcgetattr(STDIN_FILENO, &cooked) < 0)) return;
    if (!restores_at_exit) restores_at_exit = atexit(restore) == 0;
    is_raw = raw;
    if (raw) {
        signal(SIGPIPE, SIG_IGN); /* it would end this process without the restoring */
        renew_raw();
    } else {
        tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
    }
}

void renew_raw(void) {
    struct termios raw = cooked;
    cfmakeraw(&raw);
    if (is_raw) tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

void pass_terminal(pid_t from, pid_t to) {
    if (tcgetpgrp(STDIN_FILENO) != from) return;
    void (*before)(int) = signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(STDIN_FILENO, to);
    signal(SIGTTOU, before);
}
