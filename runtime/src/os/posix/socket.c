/* Sockets, with POSIX calls. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../socket.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include "../file.h"

/* A write to a connection that has ended must not raise SIGPIPE. macOS has an option in place of the flag. */
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

static vy_socket prepared(int made) {
    if (made < 0) return VY_NO_SOCKET;
    const int on = 1;
    (void)setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef SO_NOSIGPIPE
    (void)setsockopt(made, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    if (fcntl(made, F_SETFD, FD_CLOEXEC) == 0 && fcntl(made, F_SETFL, O_NONBLOCK) == 0) return made;
    vy_close(made);
    return VY_NO_SOCKET;
}

vy_socket vy_socket_listen(uint16_t *port) {
    int made = (int)prepared(socket(AF_INET, SOCK_STREAM, 0));
    if (made == VY_NO_SOCKET) return VY_NO_SOCKET;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    if (bind(made, (struct sockaddr *)&address, size) != 0 || listen(made, SOMAXCONN) != 0 ||
        getsockname(made, (struct sockaddr *)&address, &size) != 0) {
        vy_close(made);
        return VY_NO_SOCKET;
    }
    *port = ntohs(address.sin_port);
    return made;
}

/* Linux makes a whole socket before it finds that nobody waits, so asking first costs far less. */
vy_socket vy_socket_accept(vy_socket listener) {
    if (poll(&(struct pollfd){.fd = (int)listener, .events = POLLIN}, 1, 0) <= 0) return VY_NO_SOCKET;
    return prepared(accept((int)listener, NULL, NULL));
}

static bool goes_on(ssize_t count, size_t *done) {
    *done = count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

bool vy_socket_read(vy_socket socket, char *bytes, size_t size, size_t *done) {
    return goes_on(recv((int)socket, bytes, size, 0), done);
}

bool vy_socket_write(vy_socket socket, const char *bytes, size_t size, size_t *done) {
    return goes_on(send((int)socket, bytes, size, MSG_NOSIGNAL), done);
}

void vy_socket_close(vy_socket socket) {
    vy_close((int)socket);
}

void vy_sockets_wait(const vy_awaited *awaited, size_t count, uint32_t milliseconds) {
    struct pollfd polled[VY_MOST_AWAITED] = {{0}};
    for (size_t k = 0; k < count; k++)
        polled[k] = (struct pollfd){.fd = (int)awaited[k].socket, .events = awaited[k].writes ? POLLOUT : POLLIN};
    (void)poll(polled, (nfds_t)count, (int)milliseconds);
}
