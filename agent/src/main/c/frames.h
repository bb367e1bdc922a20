/* Frames on a Unix socket: a type byte, a 32-bit length, then the payload. Numbers are big-endian.
 * The shepherd and the forwarder both speak this to the daemon, where FrameChannel is the other end. */
#ifndef BERTH_FRAMES_H
#define BERTH_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

/* Makes room for `extra` more bytes and a NUL after them, and returns where they go. */
char *reserve(Buffer *buffer, size_t extra);
void append(Buffer *buffer, const void *data, size_t size);
void append_number(Buffer *buffer, uint64_t value, int width);
/* Appends the text with its NUL. */
void append_text(Buffer *buffer, const char *text);
uint64_t number_at(const char *data, int width);

bool send_frame(int socket, char type, const void *payload, size_t size);
/* Returns the frame's type, or 0 once the peer is gone. A NUL follows the payload. */
char receive_frame(int socket, Buffer *payload);
/* Connects to a socket in a folder whose path may be too long for sockaddr_un. Returns -1 on failure. */
int connect_in(const char *folder, const char *name);

#endif
