/* Talks to the agent of a world of this program, through its socket. A failure ends the test. */
#ifndef VOLERY_TESTS_AGENT_CLIENT_H
#define VOLERY_TESTS_AGENT_CLIENT_H

#include "core/error.h"
#include "harness.h"
#include "os/socket.h"
#include "volery/world.h"

typedef struct client {
    vy_world *world;
    vy_socket socket;
    char token[64];
    unsigned port;
} client;

/* Makes a folder for agents to announce themselves in. Leaving it tells how many files it still held. */
void agents_enter_folder(void);

/* To the one world that is announced in the folder. */
client client_open(vy_world *world);
/* One more connection. */
client client_again(const client *first);
void client_close(client *self);

/* Lets the agent serve once, as a stepping call would, but runs no system. */
void serve(vy_world *world);
/* Returns how many bytes the connection took. */
size_t send_bytes(const client *self, const char *bytes, size_t size);
/* The request is the inside of an object, less the token, with ' for ". */
void post(const client *self, const char *format, ...) VY_PRINTF(2, 3);
/* The next reply, with ' for ", until the next call; or null if the agent has hung up. It serves while it waits. */
const char *hear(const client *self);
#define ASK(self, ...) (post(self, __VA_ARGS__), hear(self))

/* These two print the reply if it is not so. */
bool is(const char *reply, const char *format, ...) VY_PRINTF(2, 3);
bool has(const char *reply, const char *format, ...) VY_PRINTF(2, 3);
/* The number after the first key of that name. */
unsigned long number_in(const char *reply, const char *key);

#endif
