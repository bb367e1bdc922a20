/* The forwarder: `berth`, `sbatch` and every other command name.
 *
 * Commands are Java and run warm in the host's daemon, or in a JVM started here when the daemon is down or declines.
 * This program sends them its arguments and environment, then serves their files, streams, signals, terminal and
 * child with the user's own rights. It holds no policy. ForwardedCaller.java is the other end. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"

#ifndef SYSTEM_HOME
#define SYSTEM_HOME "/var/lib/berth"
#endif

enum { PROTOCOL_VERSION = 2, CHANNELS = 5, INPUT_CHUNK = 64 * 1024, RECONNECT_MILLIS = 100, MAX_MOVES = 3 };
enum { MAX_LISTING = 16 << 20 };

static char installation[PATH_MAX], home[PATH_MAX], host[HOST_NAME_MAX + 1];
static const char *program;
static bool has_system_instance, delivered;
static int daemon_socket = -1, signal_pipe[2] = {-1, -1};
/* Standard input, output and error, then two files that a command may open for a job's output. */
static int channels[CHANNELS] = {0, 1, 2, -1, -1};
static pid_t own_jvm;
/* Which options the launcher gives that JVM. */
static const char *own_jvm_kind = "command";

/* The command line that takes over if the daemon is lost; empty when the command cannot be resumed. */
static Buffer resumption;
/* The last input sent, after its offset. It is sent again to a new daemon, in case the old one died holding it. */
static Buffer last_input;
static uint64_t input_offset;
static bool input_wanted, input_in_doubt, child_awaited;

static _Noreturn void fail(const char *message, const char *detail) {
    set_raw(false);
    fprintf(stderr, "%s: error: %s%s\n", program, message, detail);
    exit(1);
}

static void locate(void) {
    if (readlink("/proc/self/exe", installation, sizeof installation - 1) < 0) fail("/proc is not mounted", "");
    for (int up = 0; up < 2; up++) *strrchr(installation, '/') = 0;

    has_system_instance = access(SYSTEM_HOME, F_OK) == 0;
    const char *named = getenv("BERTH_HOME"), *state = getenv("XDG_STATE_HOME"), *user_home = getenv("HOME");
    gethostname(host, HOST_NAME_MAX);
    host[strcspn(host, ".")] = 0;
    char *directory = getcwd(NULL, 0);
    if (named && *named == '/') snprintf(home, sizeof home, "%s", named);
    else if (named && *named) snprintf(home, sizeof home, "%s/%s", directory ? directory : ".", named);
    else if (has_system_instance) strcpy(home, SYSTEM_HOME);
    else if (state && *state == '/') snprintf(home, sizeof home, "%s/berth/%s", state, host);
    else if (user_home && *user_home) snprintf(home, sizeof home, "%s/.local/state/berth/%s", user_home, host);
    else fail("HOME is not set. Set BERTH_HOME to the folder for Berth's state.", "");
}

static bool connect_daemon(void) {
    daemon_socket = connect_in(home, "daemon.sock");
    if (daemon_socket < 0) return false;
    /* A daemon is given this user's files, so it must be theirs or root's. */
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(daemon_socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0 || (peer.uid && peer.uid != geteuid()))
        fail("this instance belongs to another user; set BERTH_HOME to a folder of your own instead of ", home);
    return true;
}

static void start_own_jvm(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 || (own_jvm = fork()) < 0)
        fail("cannot start Java: ", strerror(errno));
    if (own_jvm == 0) {
        char launcher[PATH_MAX + 32];
        snprintf(launcher, sizeof launcher, "%s/libexec/jvm", installation);
        signal(SIGINT, SIG_IGN); /* Ctrl-C is for this process; the JVM ends when its socket closes */
        dup2(ends[1], STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execl(launcher, launcher, own_jvm_kind, (char *)NULL);
        fail("cannot run ", launcher);
    }
    close(ends[1]);
    daemon_socket = ends[0];
}

static void hang_up(void) {
    close(daemon_socket);
    if (own_jvm) waitpid(own_jvm, NULL, 0);
    own_jvm = 0;
}

/* `words` are the command line, each followed by a NUL. */
static void greet(const Buffer *words) {
    Buffer hello = {0};
    mode_t mask = umask(0);
    umask(mask);
    char *directory = getcwd(NULL, 0);

    append_number(&hello, PROTOCOL_VERSION, 4);
    append_number(&hello, mask, 4);
    append_number(&hello, isatty(0) | isatty(1) << 1 | isatty(2) << 2, 4);
    append_window(&hello);
    append_number(&hello, RLIMIT_NLIMITS, 4);
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
        getrlimit(resource, &limit);
        append_number(&hello, limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur, 8);
    }
    append_number(&hello, words->size, 4);
    append(&hello, words->data, words->size);
    append_text(&hello, installation);
    append_text(&hello, home);
    append_text(&hello, has_system_instance ? SYSTEM_HOME : "");
    append_text(&hello, directory ? directory : "");
    append_text(&hello, host);
    for (char **variable = environ; *variable; variable++) append_text(&hello, *variable);
    delivered = send_frame(daemon_socket, 'H', hello.data, hello.size);
    free(directory);
    free(hello.data);
}

static void note_signal(int number) {
    int saved = errno;
    if (write(signal_pipe[1], &(char){(char)number}, 1) < 0) errno = saved;
}

static void catch_signals(void) {
    if (signal_pipe[0] >= 0 || pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) < 0) return;
    struct sigaction action = {.sa_handler = note_signal}, before;
    static const int caught[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,  SIGUSR1, SIGUSR2,
                                 SIGALRM, SIGCONT, SIGCHLD, SIGWINCH, 0};
    for (const int *number = caught; *number; number++)
        /* Under nohup, a hang-up stays ignored. */
        if (sigaction(*number, NULL, &before) == 0 && (*number != SIGHUP || before.sa_handler != SIG_IGN))
            sigaction(*number, &action, NULL);
}

/* The next signal that is a command's business, or 0. */
static char next_signal(void) {
    for (char number; read(signal_pipe[0], &number, 1) == 1;) {
        if (number == SIGCONT) renew_raw();
        if (number != SIGCHLD) return number;
        watch_child();
    }
    return 0;
}

/* The payload: the signal (1 byte) and the size of the window. */
static void forward_signals(void) {
    static Buffer payload;
    for (char number; (number = next_signal()); payload.size = 0) {
        append(&payload, &number, 1);
        append_window(&payload);
        send_frame(daemon_socket, 'S', payload.data, payload.size);
    }
}

/* The payload: a channel (1 byte), the size of a new resumption (4), that resumption, and the bytes to write. */
static void write_channel(const Buffer *payload) {
    int channel = channels[(unsigned char)payload->data[0] % CHANNELS];
    size_t resumption_size = number_at(payload->data + 1, 4);
    if (resumption_size) {
        resumption.size = 0;
        append(&resumption, payload->data + 5, resumption_size);
    }
    for (size_t at = 5 + resumption_size; at < payload->size;) {
        ssize_t count = write(channel, payload->data + at, payload->size - at);
        if (count >= 0) at += count;
        else if (errno == EAGAIN) poll(&(struct pollfd){channel, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR) fail("cannot write the output: ", strerror(errno));
        forward_signals();
    }
}

/* An answer is a message for errno, or none on success; a NUL; and any bytes read. */
static void answer_with(bool success) {
    const char *reason = success ? "" : strerror(errno);
    send_frame(daemon_socket, 'R', reason, strlen(reason) + 1);
}

/* The payload: an offset (8 bytes), the most to read (4), and a path, which is empty for standard input. */
static void read_file(const Buffer *payload) {
    off_t offset = number_at(payload->data, 8);
    size_t limit = 1 + number_at(payload->data + 8, 4);
    const char *path = payload->data + 12;
    int file = *path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : dup(STDIN_FILENO);
    Buffer answer = {0};
    append_text(&answer, "");
    ssize_t count = file < 0 || (offset && lseek(file, offset, SEEK_SET) < 0) ? -1 : 1;
    while (count > 0 && answer.size < limit) {
        size_t wanted = limit - answer.size < INPUT_CHUNK ? limit - answer.size : INPUT_CHUNK;
        count = read(file, reserve(&answer, wanted), wanted);
        if (count > 0) answer.size += count;
    }
    if (count < 0) answer_with(false);
    else send_frame(daemon_socket, 'R', answer.data, answer.size);
    close(file);
    free(answer.data);
}

/* The payload: a shell pattern. The answer has each path that matches, and a slash after a folder's. */
static void match_paths(const Buffer *payload) {
    glob_t found = {0};
    Buffer answer = {0};
    append_text(&answer, "");
    bool success = glob(payload->data, GLOB_MARK, NULL, &found) != GLOB_NOSPACE;
    for (size_t i = 0; success && i < found.gl_pathc; i++) append_text(&answer, found.gl_pathv[i]);
    errno = success ? E2BIG : ENOMEM;
    if (!success || answer.size > MAX_LISTING) answer_with(false);
    else send_frame(daemon_socket, 'R', answer.data, answer.size);
    globfree(&found);
    free(answer.data);
}

/* The payload: a channel (1 byte), whether to append (1), and a path. */
static void open_channel(const Buffer *payload) {
    int channel = (unsigned char)payload->data[0] % CHANNELS;
    int writing = O_WRONLY | O_CREAT | O_APPEND | (payload->data[1] ? 0 : O_TRUNC);
    channels[channel] = open(payload->data + 2, (channel ? writing : O_RDONLY) | O_CLOEXEC | O_NOCTTY, 0666);
    answer_with(channels[channel] >= 0);
}

static void send_input(void) {
    if (!input_in_doubt) {
        static char chunk[INPUT_CHUNK];
        ssize_t count = read(channels[0], chunk, sizeof chunk);
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
        if (count < 0) count = 0;
        last_input.size = 0;
        append_number(&last_input, input_offset, 8);
        append(&last_input, chunk, count);
        input_offset += count;
    }
    send_frame(daemon_socket, 'I', last_input.data, last_input.size);
    input_wanted = input_in_doubt = false;
}

static void resume(void) {
    if (own_jvm) fail("Java ended before the command did", "");
    hang_up();
    if (!resumption.size) fail("the daemon stopped before it answered. Start it again with: berth up", "");
    set_raw(false);
    fprintf(stderr, "%s: the daemon is away; the job goes on, and this command resumes after `berth up`\n", program);
    while (!connect_daemon()) {
        poll(&(struct pollfd){signal_pipe[0], POLLIN, 0}, 1, RECONNECT_MILLIS);
        char number = next_signal();
        bool is_stop = number == SIGINT || number == SIGQUIT || number == SIGTERM;
        if (number == SIGHUP || (is_stop && !has_running_child())) exit(128 + number);
        if (number == SIGTERM) signal_child(number);
    }
    input_wanted = child_awaited = false;
    input_in_doubt = last_input.size > 0;
    greet(&resumption);
}

static void move_to_own_jvm(const Buffer *command_line) {
    static int moves;
    if (++moves > MAX_MOVES) fail("a fault in Berth itself: the daemon keeps handing this command back", "");
    hang_up();
    start_own_jvm();
    greet(command_line);
}

static void obey(const Buffer *command_line) {
    static Buffer payload;
    static bool answered;
    errno = delivered ? 0 : EPIPE;
    switch (receive_frame(daemon_socket, &payload)) {
        case 0:
            /* A reset means that a dying daemon never read the command, so it is safe to run it elsewhere. */
            if (answered || own_jvm || resumption.size || (errno != ECONNRESET && errno != EPIPE)) resume();
            else move_to_own_jvm(command_line);
            return;
        case 'X':
            /* The second byte asks to outlast the daemon, so that it is gone when `berth down` returns. */
            if (payload.data[1]) receive_frame(daemon_socket, &(Buffer){0});
            exit((unsigned char)payload.data[0]);
        case 'W': write_channel(&payload); break;
        case 'F': read_file(&payload); break;
        case 'G': match_paths(&payload); break;
        case 'O': open_channel(&payload); break;
        case 'C': catch_signals(); break;
        case 'T': set_raw(payload.data[0]); break;
        case 'P': answer_with(start_child(&payload)); break;
        case 'K': signal_child(payload.data[0]); break;
        case 'E': child_awaited = true; break;
        case 'I':
            input_wanted = true;
            if (input_in_doubt) send_input();
            break;
        case 'J': move_to_own_jvm(command_line); break;
        case 'D':
            hang_up();
            if (!connect_daemon()) fail("the daemon does not answer; its log is daemon.log in ", home);
            greet(payload.size ? &payload : command_line);
            break;
        default: fail("the daemon is of another version. Restart it with: berth down && berth up", "");
    }
    answered = true;
}

int main(int count, char **arguments) {
    /* A closed standard stream must not be taken for the next file opened. */
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) return 1;
    program = count ? basename(arguments[0]) : "berth";
    Buffer command_line = {0};
    append_text(&command_line, program);
    for (int i = 1; i < count; i++) append_text(&command_line, arguments[i]);

    /* A token or a database's password would otherwise show in process lists for as long as this runs. */
    for (int i = 1; i < count && !strcmp(program, "berth"); i++)
        if (!strncmp(arguments[i], "--token=", 8) || !strncmp(arguments[i], "--db=", 5)) memset(arguments[i], 0, strlen(arguments[i]));
        else if (i + 1 < count && (!strcmp(arguments[i], "--token") || !strcmp(arguments[i], "--db")))
            memset(arguments[i + 1], 0, strlen(arguments[i + 1]));

    if (count > 1 && !strcmp(arguments[1], "simulate")) own_jvm_kind = "simulation";
    locate();
    if (!connect_daemon()) start_own_jvm();
    greet(&command_line);
    for (;;) {
        char end[2];
        if (child_awaited && child_ended(end)) {
            send_frame(daemon_socket, 'E', end, sizeof end);
            child_awaited = false;
        }
        /* Reading the terminal from the background would stop this process, and the job's output with it. */
        pid_t foreground = input_wanted ? tcgetpgrp(channels[0]) : -1;
        bool in_background = foreground > 0 && foreground != getpgrp();
        struct pollfd watched[] = {{daemon_socket, POLLIN, 0},
                                   {signal_pipe[0], POLLIN, 0},
                                   {input_wanted && !in_background ? channels[0] : -1, POLLIN, 0}};
        if (poll(watched, 3, in_background ? RECONNECT_MILLIS : -1) <= 0) continue;
        if (watched[1].revents) forward_signals();
        if (watched[2].revents && (foreground <= 0 || tcgetpgrp(channels[0]) == getpgrp())) send_input();
        if (watched[0].revents) obey(&command_line);
    }
}
