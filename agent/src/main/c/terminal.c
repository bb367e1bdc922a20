/* The pseudo-terminal of a step's first task. The relay serves it as that task's input and output. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "shepherd.h"

/* Both stay open while the step has processes: one that has redirected its streams may still use /dev/tty. */
static int master = -1, slave = -1;

void terminal_resize(const char *rows_and_columns) {
    struct winsize size = {0};
    if (sscanf(rows_and_columns, "%hu %hu", &size.ws_row, &size.ws_col) == 2) ioctl(master, TIOCSWINSZ, &size);
}

bool terminal_open(Task *task) {
    master = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (master < 0 || unlockpt(master) < 0) return false;
    const char *path = ptsname(master);
    if (!path || (slave = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0) return false;
    terminal_resize(task->terminal);
    for (int i = 0; i < 3; i++) {
        if ((task->streams[i].task_end = fcntl(slave, F_DUPFD_CLOEXEC, 3)) < 0) return false;
        if (i < 2 && (task->streams[i].our_end = fcntl(master, F_DUPFD_CLOEXEC, 3)) < 0) return false;
    }
    return true;
}

bool terminal_take(void) { return setsid() >= 0 && ioctl(slave, TIOCSCTTY, 0) == 0; }

/* The relay then reads what is left, and meets the end. */
void terminal_release(void) {
    if (slave >= 0) close(slave);
    slave = -1;
}
