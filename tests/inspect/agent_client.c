/* See agent_client.h. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "agent_client.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif

#include "exec/run.h"
#include "folder.h"

void agents_enter_folder(void) {
#ifdef _WIN32
    REQUIRE(_putenv_s("VOLERY_INSPECT_DIR", test_enter_folder()) == 0);
#else
    REQUIRE(setenv("VOLERY_INSPECT_DIR", test_enter_folder(), 1) == 0);
#endif
}

client client_again(const client *first) {
    client made = *first;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)made.port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const int on = 1;
#ifdef _WIN32
    SOCKET own = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(connect(own, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(ioctlsocket(own, (long)FIONBIO, &(u_long){1}) == 0);
#else
    int own = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(own >= 0 && connect(own, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(fcntl(own, F_SETFL, O_NONBLOCK) == 0);
#endif
    REQUIRE(setsockopt(own, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on) == 0);
    made.socket = (vy_socket)own;
    return made;
}

client client_open(vy_world *world) {
    char text[512] = "";
    FILE *file = NULL;
    DIR *folder = opendir(".");
    REQUIRE(folder != NULL);
    for (const struct dirent *entry; !file && (entry = readdir(folder));)
        file = strstr(entry->d_name, ".json") ? fopen(entry->d_name, "r") : NULL;
    closedir(folder);
    REQUIRE(file && fgets(text, sizeof text, file));
    fclose(file);
    client first = {.world = world, .port = (unsigned)strtoul(text + strlen("{\"port\":"), NULL, 10)};
    REQUIRE(sscanf(text, "{\"port\":%*u,\"token\":\"%32[0-9a-f]\"", first.token) == 1);
    return client_again(&first);
}

void client_close(client *self) {
    vy_socket_close(self->socket);
}

void serve(vy_world *world) {
    world->executor->observer->begin_call(world, 0, false);
}

size_t send_bytes(const client *self, const char *bytes, size_t size) {
    size_t done = 0;
    return vy_socket_write(self->socket, bytes, size, &done) ? done : 0;
}

static void replace(char *text, char old, char by) {
    for (; (text = strchr(text, old)); text++) *text = by;
}

void post(const client *self, const char *format, ...) {
    char inside[1024], line[1200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(inside, sizeof inside, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "{'token':'%s',%s}\n", self->token, inside);
    replace(line, '\'', '"');
    REQUIRE(send_bytes(self, line, strlen(line)) == strlen(line));
}

const char *hear(const client *self) {
    static char reply[1 << 18];
    /* It peeks first, so as to take nothing of the next reply. */
    for (size_t length = 0, done = 0;; length += done) {
        long peeked = (long)recv(self->socket, reply + length, (int)(sizeof reply - 1 - length), MSG_PEEK);
        const char *end = peeked > 0 ? memchr(reply + length, '\n', (size_t)peeked) : NULL;
        size_t wanted = end ? (size_t)(end - reply) + 1 - length : peeked > 0 ? (size_t)peeked : 1;
        REQUIRE(length + wanted < sizeof reply);
        if (!vy_socket_read(self->socket, reply + length, wanted, &done)) return NULL;
        if (!done) serve(self->world);
        if (!done || reply[length + done - 1] != '\n') continue;
        reply[length + done - 1] = '\0';
        replace(reply, '"', '\'');
        return reply;
    }
}

static bool compare(const char *reply, bool whole, const char *format, va_list arguments) VY_PRINTF(3, 0);
static bool compare(const char *reply, bool whole, const char *format, va_list arguments) {
    static char expected[1 << 14];
    vsnprintf(expected, sizeof expected, format, arguments);
    if (reply && (whole ? strcmp(reply, expected) == 0 : strstr(reply, expected) != NULL)) return true;
    printf("\nexpected: %s\n   heard: %.2000s\n", expected, reply ? reply : "nothing");
    return false;
}

bool is(const char *reply, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool same = compare(reply, true, format, arguments);
    va_end(arguments);
    return same;
}

bool has(const char *reply, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool found = compare(reply, false, format, arguments);
    va_end(arguments);
    return found;
}

unsigned long number_in(const char *reply, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "'%s':", key);
    REQUIRE(has(reply, "%s", quoted));
    return strtoul(strstr(reply, quoted) + strlen(quoted), NULL, 10);
}
