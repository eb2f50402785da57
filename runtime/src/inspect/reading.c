/* The calls that read of one entity: `entity`, `value`, `plot` and `systems`. */
#include <inttypes.h>

#include "../debug/why.h"
#include "agent.h"
#include "path.h"

bool vy_call_entity(vy_request *request) {
    const vy_world *world = request->world;
    vy_reply *reply = request->reply;
    vy_entity entity = 0;
    if (!vy_request_entity(request, "id", &entity)) return false;
    vy_reply_raw(reply, "{\"id\":");
    vy_reply_entity(reply, entity);
    vy_reply_format(reply, ",\"alive\":%s,\"parent\":", vy_json_bool(!entity || vy_alive(world, entity)));
    vy_reply_entity(reply, vy_parent(world, entity));
    vy_reply_format(reply, ",\"children\":%" PRIu32 ",\"components\":[", vy_count_children(world, entity));
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(world, id);
        if (!vy_is_users_component(component) || !vy_value_of(world, entity, component, request->value)) continue;
        vy_reply_next(reply, "{\"name\":");
        vy_reply_string(reply, component->type->name);
        vy_reply_raw(reply, ",\"value\":");
        vy_reply_value(reply, component->type, request->value, 0);
        vy_tick created = 0;
        if (vy_component_created(world, entity, component, &created) == VY_OK)
            vy_reply_format(reply, ",\"created\":%" PRIu32, created);
        vy_reply_raw(reply, "}");
    }
    vy_reply_raw(reply, "]}");
    return true;
}

bool vy_call_value(vy_request *request) {
    vy_path path;
    uint32_t offset = 0;
    if (!vy_request_path(request, &path) || !vy_request_number(request, "offset", &offset)) return false;
    vy_spot spot = vy_path_follow(&path, vy_value_of(request->world, path.entity, path.component, request->value));
    vy_reply_raw(request->reply, "{\"value\":");
    vy_reply_value(request->reply, spot.type, spot.at, offset);
    vy_reply_raw(request->reply, "}");
    return true;
}

bool vy_call_plot(vy_request *request) {
    const vy_history *history = &request->agent->history;
    vy_path path;
    if (!vy_request_path(request, &path)) return false;
    const vy_type *type = vy_path_follow(&path, NULL).type;
    while (type->kind == VY_KIND_OPTIONAL) type = type->element;
    if (type->kind > VY_KIND_ENUM) return vy_request_fail(request, "`%s` has parts; plot one of them.", path.text);
    if (!history->moments.count) return vy_request_tick(request, request->world->clock.tick) != NULL;
    vy_reply_format(request->reply, "{\"first\":%" PRIu32 ",\"values\":[", vy_history_first(history));
    for (size_t k = 0; k < history->moments.count; k++) {
        const vy_moment *moment = &history->moments.items[k];
        if (moment->kind != VY_MOMENT_TICK) continue;
        vy_spot spot = vy_path_follow(&path, vy_image_value(moment->image, request->world, path.entity, path.component,
                                                            request->value, &request->reply->failed));
        vy_reply_next(request->reply, "");
        vy_reply_value(request->reply, spot.type, spot.at, 0);
    }
    vy_reply_raw(request->reply, "]}");
    return true;
}

bool vy_call_systems(vy_request *request) {
    const vy_schema *schema = request->world->directory.schema;
    vy_reply *reply = request->reply;
    vy_entity entity = 0;
    bool of_entity = vy_request_has(request, "id");
    if (of_entity && !vy_request_entity(request, "id", &entity)) return false;
    vy_reply_raw(reply, "{\"systems\":[");
    for (uint32_t k = 0; k < schema->system_count; k++) {
        const vy_system *system = &schema->systems[k];
        const vy_timing *timing = &request->agent->timings[k];
        if (!vy_is_users_system(system)) continue;
        vy_reply_next(reply, "{\"name\":");
        vy_reply_string(reply, system->name);
        vy_reply_raw(reply, ",\"phase\":");
        system->phase && * system->phase ? vy_reply_string(reply, system->phase) : vy_reply_raw(reply, "null");
        vy_reply_format(reply, ",\"count\":%" PRIu32 ",\"ms\":",
                        system->form == VY_FORM_ONCE ? 0 : vy_query_count(request->world, &system->query));
        timing->runs ? vy_reply_real(reply, (double)(float)timing->mean_ms, true) : vy_reply_raw(reply, "null");
        if (of_entity) {
            char why[VY_NAME_SIZE];
            bool runs = vy_system_runs_for(request->world, system, entity, why, sizeof why);
            vy_reply_format(reply, ",\"runs\":%s,\"why\":", vy_json_bool(runs));
            vy_reply_string(reply, why);
        }
        vy_reply_raw(reply, "}");
    }
    vy_reply_raw(reply, "]}");
    return true;
}
