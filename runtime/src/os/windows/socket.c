/* Sockets, with Winsock. Its DLL is loaded by the first listener, so that no other program needs it or links to it. */
#include "../socket.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <winsock2.h>

#include "win32.h"

// clang-format off
#define EACH_CALL(DO)                                                                                    \
    DO(WSAStartup) DO(WSASocketW) DO(WSAGetLastError) DO(ioctlsocket) DO(setsockopt) DO(bind) DO(listen) \
    DO(getsockname) DO(accept) DO(recv) DO(send) DO(select) DO(closesocket)
// clang-format on

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name */
#define MEMBER(name) __typeof__(&name) name;
static struct { EACH_CALL(MEMBER) } winsock;

static bool find(HMODULE library, const char *name, void *place) {
    FARPROC found = GetProcAddress(library, name);
    memcpy(place, &found, sizeof found);
    return found != NULL;
}

static BOOL CALLBACK load(INIT_ONCE *once, void *parameter, void **context) {
    (void)once, (void)parameter, (void)context;
    HMODULE library = LoadLibraryExW(L"ws2_32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    WSADATA about;
#define FIND(name) &&find(library, #name, &winsock.name)
    return library EACH_CALL(FIND) && winsock.WSAStartup(MAKEWORD(2, 2), &about) == 0;
}

static vy_socket prepared(SOCKET made) {
    if (made == INVALID_SOCKET) return VY_NO_SOCKET;
    u_long on = 1;
    (void)winsock.setsockopt(made, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);
    (void)SetHandleInformation((HANDLE)made, HANDLE_FLAG_INHERIT, 0);
    if (winsock.ioctlsocket(made, (long)FIONBIO, &on) == 0) return (vy_socket)made;
    winsock.closesocket(made);
    return VY_NO_SOCKET;
}

vy_socket vy_socket_listen(uint16_t *port) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    errno = EIO;
    if (!InitOnceExecuteOnce(&once, load, NULL, NULL)) return VY_NO_SOCKET;
    vy_socket made = prepared(winsock.WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED));
    if (made == VY_NO_SOCKET) return VY_NO_SOCKET;
    SOCKET own = (SOCKET)made;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = __builtin_bswap32(INADDR_LOOPBACK)};
    int size = sizeof address, on = 1;
    /* Or another program could take the port over, and be sent the token. */
    if (winsock.setsockopt(own, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&on, sizeof on) != 0 ||
        winsock.bind(own, (struct sockaddr *)&address, size) != 0 || winsock.listen(own, SOMAXCONN) != 0 ||
        winsock.getsockname(own, (struct sockaddr *)&address, &size) != 0) {
        winsock.closesocket(own);
        return VY_NO_SOCKET;
    }
    *port = __builtin_bswap16(address.sin_port);
    return made;
}

vy_socket vy_socket_accept(vy_socket listener) {
    return prepared(winsock.accept((SOCKET)listener, NULL, NULL));
}

static bool goes_on(int count, size_t *done) {
    *done = count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && winsock.WSAGetLastError() == WSAEWOULDBLOCK);
}

bool vy_socket_read(vy_socket socket, char *bytes, size_t size, size_t *done) {
    return goes_on(winsock.recv((SOCKET)socket, bytes, size < INT_MAX ? (int)size : INT_MAX, 0), done);
}

bool vy_socket_write(vy_socket socket, const char *bytes, size_t size, size_t *done) {
    return goes_on(winsock.send((SOCKET)socket, bytes, size < INT_MAX ? (int)size : INT_MAX, 0), done);
}

void vy_socket_close(vy_socket socket) {
    winsock.closesocket((SOCKET)socket);
}

void vy_sockets_wait(const vy_awaited *awaited, size_t count, uint32_t milliseconds) {
    fd_set reading = {0}, writing = {0};
    for (size_t k = 0; k < count; k++) {
        fd_set *set = awaited[k].writes ? &writing : &reading;
        set->fd_array[set->fd_count++] = (SOCKET)awaited[k].socket;
    }
    struct timeval limit = {(long)(milliseconds / 1000), (long)(milliseconds % 1000 * 1000)};
    (void)winsock.select(0, &reading, &writing, NULL, &limit);
}
