/* The listening socket, its connections and the token. A request is a line, and so is its reply. Nothing that a peer
 * does or fails to do makes a call here wait. */
#ifndef VOLERY_INSPECT_SERVER_H
#define VOLERY_INSPECT_SERVER_H

#include "../json/tree.h"
#include "../os/file.h"
#include "../os/socket.h"
#include "../storage/state.h"
#include "reply.h"

enum { VY_MOST_CLIENTS = 16, VY_TOKEN_LENGTH = 32 };

typedef struct vy_client {
    vy_socket socket;
    uint64_t number; /* in order of connecting; 0 for a free place */
    bool trusted;    /* it has shown the token */
    bool waits;      /* for a reply that comes later */
    vy_bytes in;
    size_t searched; /* so much of `in` has no line's end */
    vy_reply out;
    size_t sent;
} vy_client;

typedef struct vy_server {
    const vy_allocator *allocator;
    vy_socket listener;
    char token[VY_TOKEN_LENGTH + 1];
    char file[VY_PATH_SIZE + 64]; /* that tells of it */
    uint64_t connections;
    vy_client clients[VY_MOST_CLIENTS];
} vy_server;

/* Writes the reply to `client->out`, or sets `client->waits`. */
typedef void vy_answerer(void *user, vy_client *client, vy_json_tree *request);

/* After a failure, which it logs, there is nothing to close. */
vy_status vy_server_open(vy_server *server, const vy_world *world, const char *title);
void vy_server_close(vy_server *server);
/* Answers at most one request of each client, and returns whether there was any. */
bool vy_server_serve(vy_server *server, vy_answerer *answer, void *user);
/* Ends the reply in `out`, and starts to send it. */
void vy_server_send(vy_client *client);
/* Until there may be something to serve. */
void vy_server_wait(const vy_server *server);
bool vy_server_has_inspector(const vy_server *server);

#endif
