/* Attaches the agent to a world, and decides when it serves and when the world stands still. */
#include "agent.h"

#include "../exec/run.h"
#include "../json/owner.h"
#include "../storage/value.h"
#include "volery/inspect.h"

enum { DEFAULT_SECONDS = 10, DEFAULT_MEMORY = 256 << 20, CATCH_UP_NS = 250000000, STALLED_NS = 1000000000 };

static vy_agent *agent_of(const vy_world *world) {
    return (vy_agent *)world->executor->observer;
}

static bool holds(const vy_agent *agent) {
    return agent->paused && agent->world->clock.tick >= agent->stop;
}

/* The page would flicker if it saw the ticks that netcode runs again. */
static bool is_catching_up(vy_agent *agent, uint64_t now) {
    if (agent->world->clock.tick >= agent->rolled_back_from || now - agent->served_ns > CATCH_UP_NS || holds(agent))
        agent->rolled_back_from = 0;
    return agent->rolled_back_from != 0;
}

/* A `step` is answered when its ticks have run, or when the program has stopped running any. */
static void end_steps(vy_agent *agent, vy_tick due, uint64_t now) {
    if (agent->paused && !holds(agent) && (due || now - agent->ticked_ns < STALLED_NS)) return;
    for (vy_client *each = agent->server.clients; each < agent->server.clients + VY_MOST_CLIENTS; each++) {
        if (!each->waits) continue;
        vy_answer_status(agent, &each->out);
        vy_server_send(each);
    }
}

static bool serve(vy_agent *agent, vy_tick due) {
    uint64_t now = vy_now_ns();
    if (is_catching_up(agent, now)) return false;
    end_steps(agent, due, now);
    bool answered = vy_server_serve(&agent->server, vy_answer, agent);
    agent->served_ns = answered ? vy_now_ns() : now;
    if (!vy_server_has_inspector(&agent->server)) {
        agent->paused = false;
        vy_shadow_release(agent);
    }
    return answered;
}

static bool holds_assets(const vy_schema *schema) {
    bool any = false;
    for (uint32_t id = 0; id < schema->component_count; id++)
        any |= vy_type_holds(schema->components[id]->type, VY_KIND_ASSET);
    for (uint32_t id = 0; id < schema->system_count; id++)
        any |= schema->systems[id].receives && vy_type_holds(schema->systems[id].receives, VY_KIND_ASSET);
    return any;
}

/* A program may free the assets that its world has stopped using, though the past still points to them. */
static void forget_freed_assets(vy_agent *agent) {
    size_t destroyed = vy_assets_destroyed();
    if (destroyed != agent->assets_destroyed && holds_assets(agent->world->directory.schema)) {
        vy_history_clear(&agent->history);
        vy_shadow_release(agent);
    }
    agent->assets_destroyed = destroyed;
}

static vy_tick begin_call(vy_world *world, vy_tick ticks, bool may_wait) {
    vy_agent *agent = agent_of(world);
    forget_freed_assets(agent);
    vy_history_begin_call(&agent->history);
    vy_edits_redo(agent);
    if (!may_wait) agent->rolled_back_from = 0; /* a frame shows the player this tick too */
    for (bool answered = serve(agent, ticks); may_wait && holds(agent); answered = serve(agent, ticks)) {
        if (!answered) vy_server_wait(&agent->server);
    }
    agent->observer.holds = holds(agent);
    if (!agent->paused) return ticks;
    vy_tick left = holds(agent) ? 0 : agent->stop - world->clock.tick;
    return ticks < left ? ticks : left;
}

static void begin_lap(vy_world *world, const vy_lap *lap) {
    vy_history_begin_lap(&agent_of(world)->history, lap);
    vy_timings_begin_lap(agent_of(world));
}

static void end_lap(vy_world *world, const vy_lap *lap) {
    vy_agent *agent = agent_of(world);
    vy_timings_end_lap(agent);
    vy_history_end_lap(&agent->history, lap);
    if (lap->leads && agent->paused) agent->ticked_ns = vy_now_ns();
    if (lap->leads && world->clock.tick > agent->rolled_back_from) agent->furthest = world->clock.tick;
}

static void forget_edits(vy_agent *agent) {
    while (agent->edits.count) vy_release(VY_MEMORY(agent->world), agent->edits.items[--agent->edits.count].text);
}

static void replaced(vy_world *world, bool by_rollback) {
    vy_agent *agent = agent_of(world);
    if (by_rollback) {
        vy_history_rolled_back(&agent->history);
        for (size_t k = 0; k < agent->edits.count; k++)
            agent->edits.items[k].undone |= agent->edits.items[k].tick >= world->clock.tick;
        agent->rolled_back_from = agent->furthest;
    } else {
        vy_history_clear(&agent->history);
        forget_edits(agent);
        agent->stop = agent->furthest = world->clock.tick;
    }
}

static void release(vy_agent *agent) {
    const vy_allocator *allocator = VY_MEMORY(agent->world);
    vy_shadow_release(agent);
    vy_history_release(&agent->history);
    forget_edits(agent);
    if (agent->described.tokens) vy_json_tree_free(&agent->described);
    void *owned[] = {agent->title, agent->description, agent->value, agent->timings, agent->edits.items, agent};
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++) vy_release(allocator, owned[k]);
}

static void destroy(vy_world *world) {
    vy_agent *agent = agent_of(world);
    world->executor->observer = NULL;
    vy_server_close(&agent->server);
    release(agent);
}

static void *copy_of(const vy_world *world, const void *bytes, size_t size) {
    void *copy = vy_allocate(VY_MEMORY(world), size + 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static vy_status read_description(vy_agent *agent) {
    const vy_schema *schema = agent->world->directory.schema;
    vy_json_tree *tree = &agent->described;
    vy_error error;
    for (char *end = agent->description; (end = strpbrk(end, "\r\n"));) *end = ' ';
    vy_status status = vy_json_tree_parse(tree, NULL, agent->description, strlen(agent->description), true,
                                          VY_MEMORY(agent->world), &error);
    if (status != VY_OK) *tree = (vy_json_tree){0};
    if (status == VY_ERROR_MEMORY) return status;
    char name[VY_NAME_SIZE];
    if (status == VY_OK && vy_token_text(tree, vy_member_of(tree, 0, "schema"), name) &&
        strcmp(name, schema->name) == 0) {
        uint32_t queries = vy_member_of(tree, 0, "queries");
        if (queries && vy_member_of(tree, 0, "systems") && tree->tokens[queries].size <= schema->query_count)
            return VY_OK;
    }
    vy_world_log(agent->world, VY_LOG_ERROR, "the description is not that of the schema %s; call %s_inspect",
                 schema->name, schema->name);
    return VY_ERROR_ARGUMENT;
}

static vy_status prepare(vy_agent *agent, const char *description, const vy_inspect_options *options) {
    vy_world *world = agent->world;
    const vy_schema *schema = world->directory.schema;
    double ticks = (options->seconds == 0 ? DEFAULT_SECONDS : options->seconds) * world->clock.rate + 0.5;
    agent->history.most_ticks = !(options->seconds >= 0) ? 0
                                : ticks < 1              ? 1
                                : ticks < UINT32_MAX     ? (uint32_t)ticks
                                                         : UINT32_MAX;
    agent->history.imager =
        (vy_imager){world, copy_of(world, options->hooks, options->hook_count * sizeof *options->hooks),
                    options->hook_count, .limit = options->memory ? options->memory : DEFAULT_MEMORY};
    vy_history_init(&agent->history);
    const char *title = options->title ? options->title : schema->name;
    agent->title = copy_of(world, title, strlen(title) + 1);
    agent->description = copy_of(world, description, strlen(description) + 1);
    size_t largest = 1;
    for (uint32_t id = 0; id < schema->component_count; id++)
        largest = vy_max_size(largest, schema->components[id]->type->size);
    bool fits = agent->history.imager.hooks && agent->title && agent->description &&
                VY_ALLOCATE(world, agent->value, largest) && VY_ALLOCATE(world, agent->timings, schema->system_count);
    return fits ? read_description(agent) : VY_ERROR_MEMORY;
}

vy_status vy_inspect(vy_world *world, const char *description, const vy_inspect_options *options) {
    if (!VY_HAS_SOCKETS) return VY_ERROR_UNSUPPORTED;
    const vy_inspect_options chosen = options ? *options : (vy_inspect_options){0};
    if (!world || !description || world->executor->observer || (chosen.hook_count && !chosen.hooks))
        return VY_ERROR_ARGUMENT;
    for (uint32_t k = 0; k < chosen.hook_count; k++) {
        if (!chosen.hooks[k].name || !chosen.hooks[k].save || !chosen.hooks[k].load) return VY_ERROR_ARGUMENT;
    }
    if (world->activity.running) return VY_ERROR_BUSY;
    vy_agent *agent = vy_allocate_zeroed(VY_MEMORY(world), sizeof *agent);
    if (!agent) return VY_ERROR_MEMORY;
    agent->observer = (vy_observer){begin_call, begin_lap, end_lap, replaced, destroy, false};
    agent->world = world;
    vy_status status = prepare(agent, description, &chosen);
    if (status == VY_OK) status = vy_server_open(&agent->server, world, agent->title);
    if (status == VY_OK) {
        world->executor->observer = &agent->observer;
    } else {
        release(agent);
    }
    return status;
}
