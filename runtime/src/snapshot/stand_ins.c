/* Numbers the shared opaque values of a world. A snapshot cannot keep those, but they tell tables apart, and so decide
 * the order of iteration. Equal values get equal numbers, from 1 in order of iteration, so no address shows. */
#include "../storage/table.h"
#include "../storage/value.h"
#include "writer.h"

/* A key entry in which all is zero but the component, the opaque values and the stand-in. */
typedef struct vy_numbered {
    const vy_shared *entry;
    uint32_t number;
} vy_numbered;

/* A hash set with room to spare for every entry that may need a number. */
static bool prepare(vy_writer *writer) {
    size_t components = 0, largest = 0;
    for (uint32_t k = 0; k < writer->layout.count; k++) {
        const vy_section *section = &writer->layout.sections[k];
        components += section->stand_in != 0;
        if (section->stand_in) largest = vy_max_size(largest, vy_key_entry_size(section->component));
    }
    vy_stand_ins *self = &writer->stand_ins;
    self->capacity = 2 * components * writer->world->tables.filled + 1;
    self->sought = vy_layout_allocate(&writer->layout, largest, 1);
    self->slots = self->sought ? vy_layout_allocate(&writer->layout, self->capacity, sizeof *self->slots) : NULL;
    return self->slots != NULL;
}

static uint32_t no_memory(vy_writer *writer) {
    if (!writer->error.status) vy_snapshot_no_memory(&writer->error);
    return 0;
}

uint32_t vy_number_opaque(vy_writer *writer, const vy_component *component, const vy_shared *entry) {
    uint32_t stand_in = vy_stand_in(component, entry);
    if (!stand_in && !vy_value_copy_opaque(component->type, entry + 1, NULL)) return 0;
    vy_stand_ins *self = &writer->stand_ins;
    if (!self->slots && !prepare(writer)) return no_memory(writer);
    size_t size = vy_key_entry_size(component);
    vy_shared *sought = memset(self->sought, 0, size);
    sought->component = component->id;
    vy_value_copy_opaque(component->type, entry + 1, sought + 1);
    vy_stand_in_set(component, sought, stand_in);

    size_t at = (size_t)(vy_hash_bytes(0, (const char *)sought, size) % self->capacity);
    for (; self->slots[at].entry; at = (at + 1) % self->capacity) {
        const vy_numbered *known = &self->slots[at];
        if (known->entry->component == component->id && memcmp(known->entry, sought, size) == 0) return known->number;
    }
    void *copy = vy_layout_allocate(&writer->layout, size, 1);
    if (!copy) return no_memory(writer);
    self->slots[at] = (vy_numbered){memcpy(copy, sought, size), ++self->count};
    return self->count;
}
