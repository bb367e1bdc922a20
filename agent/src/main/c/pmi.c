/* Carries bytes between the tasks' PMI sockets and the agent, which alone understands them.
 *
 * All that a task has said is kept, with the number of answers it has had. A new agent is told it again and works out
 * where things stood, so an MPI job outlives a restart of the daemon. Nothing is sent until a task speaks. */
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shepherd.h"

enum { PIECE_LIMIT = 16 * 1024, KEPT_LIMIT = 64 * 1024 * 1024 };

static size_t kept;
static bool introduced;

static void hang_up(Pmi *pmi) {
    if (pmi->our_end >= 0) close(pmi->our_end);
    pmi->our_end = -1;
}

void pmi_watch(const Order *order, struct pollfd *one_per_task) {
    for (int t = 0; t < order->task_count; t++) one_per_task[t] = (struct pollfd){order->tasks[t].pmi.our_end, POLLIN, 0};
}

void pmi_listen(Order *order, const struct pollfd *one_per_task) {
    static char piece[PIECE_LIMIT];
    for (int t = 0; t < order->task_count; t++) {
        if (!one_per_task[t].revents) continue;
        Pmi *pmi = &order->tasks[t].pmi;
        ssize_t count = recv(pmi->our_end, piece, sizeof piece, MSG_DONTWAIT);
        if (count < 0 && errno == EAGAIN) continue;
        bool fits = count > 0 && (kept += count) <= KEPT_LIMIT;
        if (fits) append(&pmi->said, piece, count);
        else hang_up(pmi);
        if (count > 0 && !fits) relay_notice(order, "berth: error: this host's tasks have sent more than 64 MiB of PMI requests");
    }
}

/* 'J' describes the step. 'P' is a rank (4 bytes), how many answers it has had (4), and more of what it said. */
void pmi_forward(Order *order, int agent) {
    static Buffer frame;
    for (Task *task = order->tasks; task < order->tasks + order->task_count; task++)
        for (Pmi *pmi = &task->pmi; pmi->forwarded < pmi->said.size;) {
            if (!introduced) introduced = send_frame(agent, 'J', order->pmi_layout, strlen(order->pmi_layout));
            size_t size = pmi->said.size - pmi->forwarded;
            if (size > PIECE_LIMIT) size = PIECE_LIMIT;
            frame.size = 0;
            append_number(&frame, task->rank, 4);
            append_number(&frame, pmi->answers, 4);
            append(&frame, pmi->said.data + pmi->forwarded, size);
            if (!send_frame(agent, 'P', frame.data, frame.size)) return;
            pmi->forwarded += size;
        }
}

/* A rank (4 bytes) and one answer; none hangs up. So does a task that leaves a socket's worth of answers unread. */
void pmi_answer(Order *order, const Buffer *payload) {
    ssize_t size = payload->size - 4;
    for (Task *task = order->tasks; task < order->tasks + order->task_count; task++) {
        if (task->rank != (int)number_at(payload->data, 4)) continue;
        task->pmi.answers++;
        if (!size || send(task->pmi.our_end, payload->data + 4, size, MSG_DONTWAIT | MSG_NOSIGNAL) != size) hang_up(&task->pmi);
    }
}

void pmi_forget_agent(Order *order) {
    introduced = false;
    for (int t = 0; t < order->task_count; t++) order->tasks[t].pmi.forwarded = 0;
}
