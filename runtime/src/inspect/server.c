/* See server.h. A *stranger* has not shown the token: it gets little memory, and gives up its place to any newcomer. */
#include "server.h"

#include <errno.h>

#include "../os/secret.h"
#include "request.h"

enum { STRANGERS_LINE = 16 << 10, LONGEST_LINE = 1 << 20, READ_SIZE = 16 << 10, ACCEPTS = 4, WAIT_MS = 100 };

/* The port names the file, since a process may hold several copies of this library, as in a live reload. */
static bool announce(vy_server *server, const vy_world *world, const char *title, uint16_t port) {
    char folder[VY_PATH_SIZE];
    bool has_folder = vy_secret_folder(folder);
    int cause = errno;
    (void)snprintf(server->file, sizeof server->file, "%s/%lu-%u.json", folder, vy_process_id(), port);
    vy_reply text = {.allocator = server->allocator};
    vy_reply_format(&text, "{\"port\":%u,\"token\":\"%s\",\"pid\":%lu,\"schema\":", port, server->token,
                    vy_process_id());
    vy_reply_string(&text, world->directory.schema->name);
    vy_reply_raw(&text, ",\"program\":");
    vy_reply_string(&text, title);
    vy_reply_raw(&text, "}\n");
    errno = text.failed ? ENOMEM : cause;
    bool written = has_folder && !text.failed && vy_secret_write(server->file, text.bytes.items, text.bytes.count);
    if (!written) {
        vy_world_log(world, VY_LOG_ERROR, "cannot write `%s` for the inspector: %s; set VOLERY_INSPECT_DIR to a folder",
                     server->file, strerror(errno));
    }
    vy_release(server->allocator, text.bytes.items);
    return written;
}

vy_status vy_server_open(vy_server *server, const vy_world *world, const char *title) {
    unsigned char secret[VY_TOKEN_LENGTH / 2];
    uint16_t port = 0;
    server->allocator = VY_MEMORY(world);
    server->listener = vy_random_bytes(secret, sizeof secret) ? vy_socket_listen(&port) : VY_NO_SOCKET;
    if (server->listener == VY_NO_SOCKET) {
        vy_world_log(world, VY_LOG_ERROR, "cannot listen for the inspector: %s", strerror(errno));
        return VY_ERROR_IO;
    }
    for (size_t k = 0; k < sizeof secret; k++) (void)snprintf(server->token + 2 * k, 3, "%02x", secret[k]);
    if (announce(server, world, title, port)) return VY_OK;
    vy_socket_close(server->listener);
    return VY_ERROR_IO;
}

static void hang_up(vy_client *client) {
    if (!client->number) return;
    vy_socket_close(client->socket);
    vy_release(client->out.allocator, client->in.items);
    vy_release(client->out.allocator, client->out.bytes.items);
    *client = (vy_client){0};
}

void vy_server_close(vy_server *server) {
    vy_secret_remove(server->file);
    vy_socket_close(server->listener);
    for (size_t k = 0; k < VY_MOST_CLIENTS; k++) hang_up(&server->clients[k]);
}

static void admit(vy_server *server, vy_socket socket) {
    vy_client *place = NULL;
    for (vy_client *each = server->clients; each < server->clients + VY_MOST_CLIENTS; each++) {
        if (!each->trusted && (!place || each->number < place->number)) place = each;
    }
    if (!place) {
        vy_socket_close(socket);
        return;
    }
    hang_up(place);
    *place = (vy_client){.socket = socket, .number = ++server->connections, .out.allocator = server->allocator};
}

static void write_some(vy_client *client) {
    vy_bytes *out = &client->out.bytes;
    size_t done = 0;
    if (client->out.failed ||
        !vy_socket_write(client->socket, out->items + client->sent, out->count - client->sent, &done)) {
        hang_up(client);
        return;
    }
    client->sent += done;
    if (client->sent == out->count) client->sent = out->count = 0;
}

void vy_server_send(vy_client *client) {
    vy_reply_raw(&client->out, "\n");
    if (client->out.failed) {
        client->out.failed = false;
        client->out.bytes.count = 0;
        vy_reply_raw(&client->out, "{\"error\":\"The program has run out of memory.\"}\n");
    }
    client->waits = false;
    write_some(client);
}

static void refuse(vy_client *client, const char *why) {
    vy_reply_format(&client->out, "{\"error\":\"%s\"}", why);
    vy_server_send(client);
    if (!client->trusted) hang_up(client);
}

/* The time that it takes says nothing of the token. */
static bool has_token(const vy_server *server, const vy_json_tree *request) {
    char shown[VY_NAME_SIZE];
    if (!vy_token_text(request, vy_member_of(request, 0, "token"), shown) || strlen(shown) != VY_TOKEN_LENGTH)
        return false;
    volatile unsigned differences = 0;
    for (size_t k = 0; k < VY_TOKEN_LENGTH; k++)
        differences = differences | (unsigned char)(shown[k] ^ server->token[k]);
    return !differences;
}

/* Reads more if it must. Returns the length of the first line with its end, or 0 if none is whole. */
static size_t read_line(vy_client *client) {
    vy_bytes *in = &client->in;
    for (size_t done = 1; done;) {
        const char *end = in->count ? memchr(in->items + client->searched, '\n', in->count - client->searched) : NULL;
        if (end && !client->waits) return (size_t)(end - in->items) + 1;
        if (!end) client->searched = in->count;
        if (in->count >= (client->trusted ? LONGEST_LINE : STRANGERS_LINE) ||
            !VY_RESERVE(client->out.allocator, *in, in->count + READ_SIZE) ||
            !vy_socket_read(client->socket, in->items + in->count, READ_SIZE, &done)) {
            hang_up(client);
            break;
        }
        in->count += done;
    }
    return 0;
}

static bool serve_client(const vy_server *server, vy_client *client, vy_answerer *answer, void *user) {
    if (client->out.bytes.count) write_some(client);
    size_t length = client->number && !client->out.bytes.count ? read_line(client) : 0;
    if (!length) return false;
    vy_json_tree request;
    vy_error error;
    const char *refusal = "The request is not JSON.";
    if (vy_json_tree_parse(&request, NULL, client->in.items, length, true, server->allocator, &error) == VY_OK) {
        refusal = has_token(server, &request) ? NULL : "The request lacks the program's token.";
        client->trusted |= !refusal;
        if (!refusal) answer(user, client, &request);
        vy_json_tree_free(&request);
    }
    client->in.count -= length;
    client->searched = 0;
    memmove(client->in.items, client->in.items + length, client->in.count);
    if (refusal) {
        refuse(client, refusal);
    } else if (!client->waits) {
        vy_server_send(client);
    }
    return true;
}

bool vy_server_serve(vy_server *server, vy_answerer *answer, void *user) {
    for (int k = 0; k < ACCEPTS; k++) {
        vy_socket socket = vy_socket_accept(server->listener);
        if (socket == VY_NO_SOCKET) break;
        admit(server, socket);
    }
    bool any = false;
    for (size_t k = 0; k < VY_MOST_CLIENTS; k++) any |= serve_client(server, &server->clients[k], answer, user);
    return any;
}

void vy_server_wait(const vy_server *server) {
    vy_awaited awaited[VY_MOST_CLIENTS + 1] = {{server->listener, false}};
    size_t count = 1;
    for (const vy_client *each = server->clients; each < server->clients + VY_MOST_CLIENTS; each++) {
        if (each->number) awaited[count++] = (vy_awaited){each->socket, each->out.bytes.count != 0};
    }
    vy_sockets_wait(awaited, count, WAIT_MS);
}

bool vy_server_has_inspector(const vy_server *server) {
    for (size_t k = 0; k < VY_MOST_CLIENTS; k++) {
        if (server->clients[k].trusted) return true;
    }
    return false;
}
