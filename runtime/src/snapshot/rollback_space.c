/* Rolls a spatial index back by copying its memory, which costs far less than building it again. That memory is full of
 * pointers into itself, so an index whose buffers have moved since is built again from the items that were copied. */
#include "../exec/run.h"
#include "../spatial/index.h"
#include "pass.h"

typedef struct space_note {
    const vy_space *address;
    space_buffer common, sorting;
    uint32_t count;
} space_note;

static bool same_buffer(space_buffer a, space_buffer b) {
    return a.memory == b.memory && a.size == b.size;
}

static bool refill(vy_world *world, vy_space *space, const vy_space *saved, const char *common) {
    uint32_t count = saved->items.count, column_count = space->options.column_count;
    const uint32_t *sizes = space->options.column_sizes;
    size_t size = column_count * sizeof(void *);
    for (uint32_t k = 0; k < column_count; k++) size += vy_round_up((size_t)count * sizes[k], sizeof(uint64_t));
    const void **columns = vy_allocate(VY_MEMORY(world), size);
    if (!columns) return false;
    char *to = (char *)(columns + column_count);
    for (uint32_t k = 0; k < column_count; k++) {
        const char *from = common + ((uintptr_t)saved->columns[k].base - (uintptr_t)saved->common.memory);
        for (size_t item = 0; item < count; item++)
            vy_copy(to + item * sizes[k], from + item * saved->columns[k].stride, sizes[k]);
        columns[k] = to;
        to += vy_round_up((size_t)count * sizes[k], sizeof(uint64_t));
    }
    vy_status status = vy_space_build(space, &(vy_space_source){.columns = columns, .count = count}, 1, world->pool);
    vy_release(VY_MEMORY(world), (void *)columns);
    return status == VY_OK;
}

static bool rebuild(vy_pass *pass, uint32_t index, const vy_space *saved, const char *common) {
    vy_world *world = pass->world;
    const vy_schema *schema = world->directory.schema;
    if (!pass->rebuilt) pass->rebuilt = vy_allocate_zeroed(VY_MEMORY(world), schema->index_count * sizeof(vy_space *));
    if (!pass->rebuilt) return false;
    pass->rebuilt[index] = vy_index_create(world, &schema->indexes[index]);
    return pass->rebuilt[index] && refill(world, pass->rebuilt[index], saved, common);
}

void vy_pass_space(vy_pass *pass, uint32_t index) {
    vy_space *space = pass->world->spaces[index];
    space_note now = {space, space->common, space->sorting, vy_space_count(space)};
    const space_note *note = vy_pass_note(pass, &now, sizeof now);
    if (!note->count) {
        if (pass->purpose == VY_RESTORE) (void)vy_space_build(space, NULL, 0, pass->world->pool);
        return;
    }
    size_t head_size = sizeof *space + space->options.column_count * sizeof *space->columns;
    if (note->address == space && same_buffer(note->common, now.common) && same_buffer(note->sorting, now.sorting)) {
        vy_pass_memory(pass, space, head_size);
        vy_pass_memory(pass, now.common.memory, now.common.size);
        vy_pass_memory(pass, now.sorting.memory, now.sorting.size);
        return;
    }
    const vy_space *saved = vy_pass_note(pass, space, head_size);
    const char *common = vy_pass_note(pass, now.common.memory, note->common.size);
    vy_pass_claim(pass, note->sorting.size);
    if (pass->purpose == VY_PREPARE && !pass->failed) pass->failed = !rebuild(pass, index, saved, common);
    if (pass->purpose == VY_RESTORE) {
        pass->world->spaces[index] = pass->rebuilt[index];
        pass->rebuilt[index] = space;
    }
}

void vy_pass_release_spaces(vy_pass *pass) {
    for (uint32_t k = 0; pass->rebuilt && k < pass->world->directory.schema->index_count; k++)
        vy_space_destroy(pass->rebuilt[k]);
    vy_release(VY_MEMORY(pass->world), pass->rebuilt);
}
