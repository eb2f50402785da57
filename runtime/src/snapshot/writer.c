/* Creates and frees a snapshot's writer, which holds the schema's layout and the bytes that the hooks saved. */
#include "writer.h"

#define ALLOCATE(writer, member, count) ((member) = vy_layout_allocate(&(writer)->layout, count, sizeof *(member)))

static bool list_names(vy_writer *writer) {
    const vy_schema *schema = writer->world->directory.schema;
    const char **sections = NULL, **watchers = NULL;
    if (!ALLOCATE(writer, sections, writer->layout.count) || !ALLOCATE(writer, writer->numbers, writer->layout.count) ||
        !ALLOCATE(writer, watchers, schema->system_count) ||
        !ALLOCATE(writer, writer->watcher_queries, schema->system_count)) {
        return false;
    }
    writer->sections = (vy_type){.kind = VY_KIND_ENUM, .size = sizeof(uint32_t), .enumerators = sections};
    writer->watchers = (vy_type){.kind = VY_KIND_ENUM, .size = sizeof(uint32_t), .enumerators = watchers};
    for (uint32_t k = 0; k < writer->layout.count; k++) {
        writer->numbers[k] = writer->sections.count;
        if (writer->layout.sections[k].saved) sections[writer->sections.count++] = writer->layout.sections[k].name;
    }
    for (uint32_t id = 0; id < schema->system_count; id++) {
        if (!schema->systems[id].watches) continue;
        writer->watcher_queries[writer->watchers.count] = schema->systems[id].query.id;
        watchers[writer->watchers.count++] = schema->systems[id].name;
    }
    return true;
}

static vy_status call_hook(vy_writer *writer, const vy_snapshot_hook *hook, vy_blob *saved, vy_error *error) {
    size_t needed = hook->save(hook->user, writer->value, 0);
    if (needed > UINT32_MAX)
        return vy_error_set(error, VY_ERROR_LIMIT, NULL, "the hook `%s` saves more than the limit of 4 GiB",
                            hook->name);
    char *bytes = vy_layout_allocate(&writer->layout, needed, 1);
    if (!bytes) return vy_snapshot_no_memory(error);
    *saved = (vy_blob){bytes, needed ? hook->save(hook->user, bytes, needed) : 0};
    if (saved->size <= needed) return VY_OK;
    return vy_error_set(error, VY_ERROR_ARGUMENT, NULL, "the hook `%s` asked for %zu bytes, and then for more",
                        hook->name, needed);
}

vy_status vy_writer_create(const vy_world *world, const vy_snapshot_options *options, vy_writer **made,
                           vy_error *error) {
    *made = NULL;
    if (vy_snapshot_begin(world, options, error) != VY_OK) return error->status;
    vy_writer *writer = *made = vy_allocate_zeroed(VY_MEMORY(world), sizeof *writer);
    if (!writer) return vy_snapshot_no_memory(error);
    writer->world = world;
    if (options) writer->options = *options;
    if (!vy_layout_make(world, VY_SNAPSHOT_VERSION, &writer->layout) || !list_names(writer) ||
        !ALLOCATE(writer, writer->in_table, writer->layout.count) ||
        !ALLOCATE(writer, writer->value, writer->layout.value_size) ||
        !ALLOCATE(writer, writer->hook_bytes, writer->options.hook_count)) {
        return vy_snapshot_no_memory(error);
    }
    for (uint32_t k = 0; k < writer->options.hook_count && !error->status; k++)
        call_hook(writer, &writer->options.hooks[k], &writer->hook_bytes[k], error);
    return error->status;
}

void vy_writer_destroy(vy_writer *writer) {
    if (!writer) return;
    vy_layout_release(&writer->layout);
    vy_release(VY_MEMORY(writer->world), writer->list.items);
    vy_release(VY_MEMORY(writer->world), writer);
}
