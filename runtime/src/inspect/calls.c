/* Hands each request to its call, in the world that it asks about, and has the calls that concern the agent itself. */
#include <inttypes.h>

#include "../exec/run.h"
#include "agent.h"

/* No rollback is expected to go further back. */
enum { EDIT_SECONDS = 10 };

void vy_answer_status(const vy_agent *agent, vy_reply *reply) {
    const vy_world *world = agent->world;
    const vy_history *history = &agent->history;
    vy_reply_raw(reply, "{\"kind\":\"live\",\"schema\":");
    vy_reply_string(reply, world->directory.schema->name);
    vy_reply_raw(reply, ",\"title\":");
    vy_reply_string(reply, agent->title);
    vy_reply_format(reply,
                    ",\"tick\":%" PRIu32 ",\"entities\":%" PRIu32 ",\"paused\":%s,\"history\":", world->clock.tick,
                    world->entities.alive, vy_json_bool(agent->paused));
    if (history->moments.count) {
        vy_reply_format(reply,
                        "{\"first\":%" PRIu32 ",\"last\":%" PRIu32 ",\"bytes\":%" PRIu64 ",\"limit\":%" PRIu64 "}}",
                        vy_history_first(history), vy_history_last(history), (uint64_t)history->imager.bytes,
                        (uint64_t)history->imager.limit);
    } else {
        vy_reply_raw(reply, "null}");
    }
}

static bool call_status(vy_request *request) {
    vy_answer_status(request->agent, request->reply);
    return true;
}

static bool call_describe(vy_request *request) {
    vy_reply_raw(request->reply, request->agent->description);
    return true;
}

static bool call_pause(vy_request *request) {
    vy_json_kind on = request->tree->tokens[vy_member_of(request->tree, 0, "on")].kind;
    if (on != VY_JSON_TRUE && on != VY_JSON_FALSE) return vy_request_fail(request, "`on` must be true or false.");
    request->agent->paused = on == VY_JSON_TRUE;
    request->agent->stop = request->world->clock.tick;
    return call_status(request);
}

/* It writes no reply: see agent.c. */
static bool call_step(vy_request *request) {
    vy_agent *agent = request->agent;
    uint32_t ticks = 1;
    if (!vy_request_number(request, "ticks", &ticks)) return false;
    if (ticks > UINT32_MAX - agent->world->clock.tick)
        return vy_request_fail(request, "The world cannot run so many ticks.");
    agent->paused = true;
    agent->stop = agent->world->clock.tick + ticks;
    agent->ticked_ns = vy_now_ns();
    return true;
}

typedef enum call_kind { OF_AGENT, READS, EDITS } call_kind;

typedef struct call {
    const char *name;
    bool (*answer)(vy_request *request);
    call_kind kind;
} call;

static const call *call_of(vy_request *request) {
    static const call calls[] = {
        {"describe", call_describe, OF_AGENT}, {"status", call_status, OF_AGENT},
        {"pause", call_pause, OF_AGENT},       {"step", call_step, OF_AGENT},
        {"plot", vy_call_plot, OF_AGENT},      {"blame", vy_call_blame, OF_AGENT},
        {"groups", vy_call_groups, READS},     {"entities", vy_call_entities, READS},
        {"entity", vy_call_entity, READS},     {"value", vy_call_value, READS},
        {"systems", vy_call_systems, READS},   {"set", vy_call_set, EDITS},
        {"add", vy_call_add, EDITS},           {"remove", vy_call_remove, EDITS},
    };
    char name[VY_NAME_SIZE];
    if (!vy_request_text(request, "call", name)) return NULL;
    for (size_t k = 0; k < sizeof calls / sizeof *calls; k++) {
        if (strcmp(calls[k].name, name) == 0) return &calls[k];
    }
    vy_request_fail(request, "A running program has no call `%s`.", name);
    return NULL;
}

/* Without memory, a rollback will only lose the edit. */
static void keep_edit(vy_agent *agent, const vy_json_tree *tree) {
    const vy_allocator *allocator = VY_MEMORY(agent->world);
    vy_past_edit edit = {agent->world->clock.tick, false, vy_allocate(allocator, tree->length), tree->length};
    if (edit.text) memcpy(edit.text, tree->text, tree->length);
    if (edit.text && !VY_PUSH(allocator, agent->edits, edit)) vy_release(allocator, edit.text);
}

static bool run_edit(vy_request *request, const call *edit) {
    vy_history_begin_edit(&request->agent->history);
    if (!edit->answer(request)) return false;
    vy_history_end_edit(&request->agent->history);
    return true;
}

static void redo(vy_agent *agent, const vy_past_edit *edit) {
    vy_json_tree tree;
    vy_request request = {agent, agent->world, &tree, .value = agent->value};
    if (vy_json_tree_parse(&tree, NULL, edit->text, edit->length, true, VY_MEMORY(agent->world), &request.error))
        return;
    const call *found = call_of(&request);
    if (found) (void)run_edit(&request, found);
    vy_json_tree_free(&tree);
}

void vy_edits_redo(vy_agent *agent) {
    const vy_world_clock *clock = &agent->world->clock;
    size_t kept = 0;
    for (size_t k = 0; k < agent->edits.count; k++) {
        vy_past_edit edit = agent->edits.items[k];
        if (edit.undone && edit.tick <= clock->tick) {
            redo(agent, &edit);
            edit.undone = false;
            edit.tick = clock->tick;
        }
        if ((uint64_t)edit.tick + (uint64_t)EDIT_SECONDS * clock->rate < clock->tick) {
            vy_release(VY_MEMORY(agent->world), edit.text);
        } else {
            agent->edits.items[kept++] = edit;
        }
    }
    agent->edits.count = kept;
}

static bool run_call(vy_request *request, const call *found) {
    vy_tick tick = request->world->clock.tick;
    if (found->kind != OF_AGENT && !vy_request_number(request, "tick", &tick)) return false;
    if (found->kind == EDITS) {
        if (tick != request->world->clock.tick)
            return vy_request_fail(request, "The past cannot be changed; go back to the present first.");
        if (!run_edit(request, found)) return false;
        keep_edit(request->agent, request->tree);
        vy_reply_raw(request->reply, "{}");
        return true;
    }
    if (found->kind == READS && vy_request_has(request, "tick")) {
        const vy_moment *moment = vy_request_tick(request, tick);
        if (!moment) return false;
        request->world = vy_shadow_show(request->agent, moment->image);
        if (!request->world) return vy_request_fail(request, "The program has too little memory to show the past.");
    }
    return found->answer(request);
}

void vy_answer(void *agent, vy_client *client, vy_json_tree *tree) {
    vy_agent *self = agent;
    vy_request request = {self, self->world, tree, &client->out, .value = self->value};
    const call *found = call_of(&request);
    if (found && run_call(&request, found)) {
        client->waits = found->answer == call_step;
        return;
    }
    client->out.bytes.count = 0;
    vy_reply_raw(&client->out, "{\"error\":");
    vy_reply_string(&client->out, request.error.message);
    vy_reply_raw(&client->out, "}");
}
