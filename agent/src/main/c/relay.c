/* Carries the tasks' pipes to and from the agent.
 *
 * Both directions count bytes from the step's start, so a request can be repeated after the daemon restarts and
 * nothing is lost or doubled. Output is kept until the agent asks for what follows it; while the backlog is full the
 * pipes are not read, which makes the tasks wait for a slow reader. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shepherd.h"

enum { BACKLOG_LIMIT = 256 * 1024, LINE_LIMIT = 64 * 1024 };

/* Pieces of output, each a rank (4 bytes), a stream number (1), a length (4) and the bytes. */
static Buffer backlog;
static uint64_t backlog_offset;
static bool output_wanted, discarding;

static Buffer input;
static uint64_t input_end;
static bool input_unconfirmed;

static void close_stream(Stream *stream) {
    if (stream->our_end >= 0) close(stream->our_end);
    stream->our_end = -1;
}

static bool input_waiting(const Stream *stream) { return stream->our_end >= 0 && stream->input_written < input.size; }

void relay_watch(const Order *order, struct pollfd *three_per_task) {
    for (int t = 0; t < order->task_count; t++)
        for (int i = 0; i < 3; i++) {
            const Stream *stream = &order->tasks[t].streams[i];
            bool wanted = i == 0 ? input_waiting(stream) : backlog.size < BACKLOG_LIMIT;
            three_per_task[3 * t + i] = (struct pollfd){wanted ? stream->our_end : -1, i == 0 ? POLLOUT : POLLIN, 0};
        }
}

static void add_piece(const Task *task, int number, const char *bytes, size_t size) {
    if (!size || discarding) return;
    append_number(&backlog, task->rank, 4);
    append_number(&backlog, number, 1);
    append_number(&backlog, size, 4);
    append(&backlog, bytes, size);
}

void relay_notice(const Order *order, const char *line) {
    Buffer text = {0};
    append(&text, line, strlen(line));
    if (order->tasks[0].terminal) append(&text, "\r", 1);
    append(&text, "\n", 1);
    const Stream *errors = &order->tasks[0].streams[2];
    /* The file may be a named pipe that is full, and a notice must not hold up the stop that it tells of. */
    struct pollfd room = {errors->task_end, POLLOUT, 0};
    if (!errors->path) add_piece(order->tasks, 2, text.data, text.size);
    else if (poll(&room, 1, 0) > 0) dprintf(errors->task_end, "%.*s", (int)text.size, text.data);
    free(text.data);
}

static void read_output(const Order *order, Task *task, int number) {
    Stream *stream = &task->streams[number];
    Buffer *held = &stream->partial_line;
    ssize_t count = read(stream->our_end, reserve(held, LINE_LIMIT), LINE_LIMIT);
    if (count < 0 && errno == EAGAIN) return;
    if (count > 0) held->size += count;
    else close_stream(stream);

    size_t ready = held->size;
    if (order->whole_lines && count > 0) {
        /* A progress bar ends its lines with carriage returns. */
        while (ready && held->data[ready - 1] != '\n' && held->data[ready - 1] != '\r') ready--;
        if (!ready && held->size >= LINE_LIMIT) ready = held->size;
    }
    add_piece(task, number, held->data, ready);
    memmove(held->data, held->data + ready, held->size -= ready);
}

static void write_input(Stream *stream, short events) {
    ssize_t count = write(stream->our_end, input.data + stream->input_written, input.size - stream->input_written);
    if (count >= 0) stream->input_written += count;
    else if (errno != EAGAIN || events & POLLHUP) close_stream(stream);
}

void relay_transfer(Order *order, const struct pollfd *three_per_task) {
    /* Each pass resumes where a full backlog stopped the last, so that no stream is starved. */
    static int next;
    for (int left = 3 * order->task_count; left > 0; left--) {
        int at = next;
        Task *task = &order->tasks[at / 3];
        next = (at + 1) % (3 * order->task_count);
        if (!three_per_task[at].revents) continue;
        if (at % 3 == 0) write_input(&task->streams[0], three_per_task[at].revents);
        else read_output(order, task, at % 3);
        if (at % 3 != 0 && backlog.size >= BACKLOG_LIMIT) return;
    }
}

/* 'O' asks for the output from an offset. 'I' gives the input at an offset; no bytes means its end. */
void relay_accept(Order *order, char type, const Buffer *payload) {
    uint64_t offset = number_at(payload->data, 8);
    if (type == 'O') {
        if (offset > backlog_offset && offset - backlog_offset <= backlog.size) {
            size_t taken = offset - backlog_offset;
            memmove(backlog.data, backlog.data + taken, backlog.size -= taken);
            backlog_offset = offset;
        }
        output_wanted = true;
        return;
    }
    input_unconfirmed = true;
    if (offset < input_end) return;
    input.size = 0;
    append(&input, payload->data + 8, payload->size - 8);
    input_end = offset + input.size;
    for (int t = 0; t < order->task_count; t++) {
        order->tasks[t].streams[0].input_written = 0;
        if (!input.size && !order->tasks[t].terminal) close_stream(&order->tasks[t].streams[0]);
    }
    /* A terminal cannot be closed one way, so its input ends as if with Ctrl-D. */
    if (!input.size && order->tasks[0].terminal) append(&input, "\4", 1);
}

void relay_answer(const Order *order, int agent) {
    if (output_wanted && backlog.size) {
        static Buffer answer;
        answer.size = 0;
        append_number(&answer, backlog_offset, 8);
        append(&answer, backlog.data, backlog.size);
        send_frame(agent, 'O', answer.data, answer.size);
        output_wanted = false;
    }
    if (!input_unconfirmed) return;
    for (int t = 0; t < order->task_count; t++)
        if (input_waiting(&order->tasks[t].streams[0])) return;
    send_frame(agent, 'I', NULL, 0);
    input_unconfirmed = false;
}

void relay_forget_agent(void) { output_wanted = input_unconfirmed = false; }

void relay_discard(void) {
    discarding = true;
    backlog.size = 0;
}

bool relay_drained(const Order *order) {
    if (discarding) return true;
    for (int t = 0; t < order->task_count; t++)
        if (order->tasks[t].streams[1].our_end >= 0 || order->tasks[t].streams[2].our_end >= 0) return false;
    return backlog.size == 0;
}
