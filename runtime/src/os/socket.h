/* TCP sockets on the loopback address. Only vy_sockets_wait blocks, and no child process inherits one. */
#ifndef VOLERY_OS_SOCKET_H
#define VOLERY_OS_SOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN__
enum { VY_HAS_SOCKETS = false };
#else
enum { VY_HAS_SOCKETS = true };
#endif

typedef intptr_t vy_socket;
enum { VY_NO_SOCKET = -1, VY_MOST_AWAITED = 32 };

/* On any free port. VY_NO_SOCKET if it fails. */
vy_socket vy_socket_listen(uint16_t *port);
/* VY_NO_SOCKET if nobody waits. */
vy_socket vy_socket_accept(vy_socket listener);
/* These two are false once the connection has ended. `*done` is 0 if they would have to wait. */
bool vy_socket_read(vy_socket socket, char *bytes, size_t size, size_t *done);
bool vy_socket_write(vy_socket socket, const char *bytes, size_t size, size_t *done);
void vy_socket_close(vy_socket socket);

typedef struct vy_awaited {
    vy_socket socket;
    bool writes; /* or else reads, or accepts */
} vy_awaited;

/* Until one of them is ready, or for that long at most. */
void vy_sockets_wait(const vy_awaited *awaited, size_t count, uint32_t milliseconds);

#endif
