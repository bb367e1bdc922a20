#define _GNU_SOURCE
#include "frames.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

char *reserve(Buffer *buffer, size_t extra) {
    if (buffer->size + extra + 1 > buffer->capacity) {
        buffer->capacity = 2 * buffer->size + extra + 1;
        buffer->data = realloc(buffer->data, buffer->capacity);
        if (!buffer->data) abort();
    }
    return buffer->data + buffer->size;
}

void append(Buffer *buffer, const void *data, size_t size) {
    char *end = reserve(buffer, size);
    if (size) memcpy(end, data, size);
    buffer->size += size;
}

void append_number(Buffer *buffer, uint64_t value, int width) {
    while (width--) append(buffer, &(char){(char)(value >> 8 * width)}, 1);
}

void append_text(Buffer *buffer, const char *text) { append(buffer, text, strlen(text) + 1); }

uint64_t number_at(const char *data, int width) {
    uint64_t value = 0;
    for (int i = 0; i < width; i++) value = value << 8 | (unsigned char)data[i];
    return value;
}

bool send_frame(int socket, char type, const void *payload, size_t size) {
    static Buffer frame;
    frame.size = 0;
    append(&frame, &type, 1);
    append_number(&frame, size, 4);
    append(&frame, payload, size);
    for (size_t sent = 0; sent < frame.size;) {
        ssize_t count = send(socket, frame.data + sent, frame.size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) sent += count;
    }
    return true;
}

static bool read_fully(int socket, char *into, size_t size) {
    for (size_t got = 0; got < size;) {
        ssize_t count = read(socket, into + got, size - got);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) got += count;
    }
    return true;
}

char receive_frame(int socket, Buffer *payload) {
    char header[5];
    if (!read_fully(socket, header, sizeof header)) return 0;
    size_t size = number_at(header + 1, 4);
    payload->size = 0;
    if (!read_fully(socket, reserve(payload, size), size)) return 0;
    payload->data[payload->size = size] = 0;
    return header[0];
}

int connect_in(const char *folder, const char *name) {
    int place = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (place < 0) return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", place, name);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) < 0) {
        close(connection);
        connection = -1;
    }
    close(place);
    return connection;
}
