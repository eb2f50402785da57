/* The one list of a world's parts. A part may use those before it while it is made, freed or rolled back. */
#include "parts.h"

extern const vy_part vy_activity_part, vy_outboxes_part, vy_clock_part, vy_columns_part, vy_strings_part,
    vy_entities_part, vy_hierarchy_part, vy_stores_part, vy_tables_part, vy_queries_part, vy_inboxes_part,
    vy_commands_part, vy_executor_part, vy_rates_part, vy_levels_part, vy_calls_part, vy_indexes_part, vy_changes_part,
    vy_views_part;

const vy_part *const vy_parts[] = {&vy_activity_part, &vy_outboxes_part, &vy_clock_part,     &vy_columns_part,
                                   &vy_strings_part,  &vy_entities_part, &vy_hierarchy_part, &vy_stores_part,
                                   &vy_tables_part,   &vy_queries_part,  &vy_inboxes_part,   &vy_commands_part,
                                   &vy_executor_part, &vy_rates_part,    &vy_levels_part,    &vy_calls_part,
                                   &vy_indexes_part,  &vy_changes_part,  &vy_views_part,     NULL};

enum { PART_COUNT = sizeof vy_parts / sizeof *vy_parts - 1 };

/* Null for a part that was never allocated. */
static char *struct_of(vy_world *world, const vy_part *part) {
    char *pointed = NULL;
    if (!part->pointed_size) return (char *)world + part->offset;
    memcpy(&pointed, (char *)world + part->offset, sizeof pointed);
    return pointed;
}

bool vy_parts_init(vy_world *world) {
    for (const vy_part *const *part = vy_parts; *part; part++) {
        if ((*part)->pointed_size) {
            void *made = vy_allocate_zeroed(VY_MEMORY(world), (*part)->pointed_size);
            if (!made) return false;
            memcpy((char *)world + (*part)->offset, &made, sizeof made);
        }
        if ((*part)->init && !(*part)->init(world)) return false;
    }
    return true;
}

void vy_parts_release(vy_world *world) {
    for (size_t k = PART_COUNT; k-- > 0;) {
        const vy_part *part = vy_parts[k];
        char *base = struct_of(world, part);
        if (part->pointed_size && !base) continue;
        if (part->release) part->release(world);
        for (const vy_member *member = part->members; member->size; member++) {
            if (member->kind != VY_MEMBER_OWNED && member->kind != VY_MEMBER_STATE_ARRAY) continue;
            void *memory; /* a VY_ARRAY starts with its pointer */
            memcpy(&memory, base + member->offset, sizeof memory);
            vy_release(VY_MEMORY(world), memory);
        }
        if (part->pointed_size) vy_release(VY_MEMORY(world), base);
    }
}

void vy_parts_rollback(vy_pass *pass) {
    /* After a failure the pass has lost its place in the snapshot. */
    for (const vy_part *const *part = vy_parts; *part && !pass->failed; part++) {
        char *base = struct_of(pass->world, *part);
        pass->part = *part;
        if ((*part)->rollback) (*part)->rollback(pass);
        for (const vy_member *member = (*part)->members; member->size && !pass->failed; member++) {
            if (member->kind == VY_MEMBER_STATE) vy_pass_memory(pass, base + member->offset, member->size);
            if (member->kind == VY_MEMBER_STATE_ARRAY) vy_pass_array(pass, base + member->offset, member->item_size);
        }
    }
}

void vy_parts_end_rollback(vy_world *world) {
    for (const vy_part *const *part = vy_parts; *part; part++) {
        if ((*part)->end_rollback) (*part)->end_rollback(world);
    }
}

void vy_parts_exchange(vy_world *live, vy_world *loaded) {
    const vy_world old = *live;
    live->directory = loaded->directory;
    loaded->directory = old.directory;
    for (const vy_part *const *part = vy_parts; *part; part++) {
        if ((*part)->kept_on_load) continue;
        memcpy((char *)live + (*part)->offset, (char *)loaded + (*part)->offset, (*part)->size);
        memcpy((char *)loaded + (*part)->offset, (const char *)&old + (*part)->offset, (*part)->size);
    }
    /* Or an iterator from before the load might take the new tables for its own. */
    live->queries.structure = old.queries.structure + 1;
}
