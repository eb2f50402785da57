/* usage: hash ROUNDS
 *
 * Prints a line for each world and round: its name, and the milliseconds of hashing it and of taking a snapshot. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "shapes.h"

enum { ENTITIES = 100000, SMALL_TABLE = 50, FAMILY = 8, TAGGED_ONE_IN = 3 };

typedef struct shape {
    const char *name;
    const vy_component *component, *other;
    bool has_parents;
} shape;

static const shape shapes[] = {
    {"columns", &shapes_Columns_component, NULL, false},
    {"packed", &shapes_Packed_component, NULL, false},
    {"sparse", &shapes_Sparse_component, NULL, false},
    {"map", &shapes_Map_component, NULL, false},
    {"bitset", &shapes_Columns_component, &shapes_Bit_component, false},
    {"arrays", &shapes_Arrays_component, NULL, false},
    {"mixed", &shapes_Mixed_component, NULL, false},
    {"small-tables", &shapes_Columns_component, &shapes_Kind_component, false},
    {"hierarchy", &shapes_Columns_component, NULL, true},
};

static void must(vy_status status) {
    if (status == VY_OK) return;
    fprintf(stderr, "hash: error: %s\n", vy_status_text(status));
    exit(1);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static vy_world *make_world(const shape *self) {
    static vy_entity entities[ENTITIES];
    vy_world *world = NULL;
    must(vy_world_create(&shapes_schema, &(vy_world_options){.threads = 1}, &world));
    for (uint32_t k = 0; k < ENTITIES; k++) {
        shapes_Kind kind = {k / SMALL_TABLE};
        vy_component_value values[] = {{self->component, NULL},
                                       {self->other, self->other == &shapes_Kind_component ? &kind : NULL}};
        bool has_other = self->other && (self->other != &shapes_Bit_component || k % TAGGED_ONE_IN == 0);
        must(vy_spawn(world, (vy_components){values, 1 + has_other}, &entities[k]));
        if (self->has_parents && k % FAMILY) must(vy_set_parent(world, entities[k], entities[k - k % FAMILY]));
    }
    return world;
}

int main(int argc, char **argv) {
    must(argc == 2 ? VY_OK : VY_ERROR_ARGUMENT);
    for (const shape *self = shapes; self < shapes + sizeof shapes / sizeof *shapes; self++) {
        vy_world *world = make_world(self);
        vy_snapshot *snapshot = NULL;
        must(vy_snapshot_take(world, NULL, &snapshot));
        for (unsigned long round = strtoul(argv[1], NULL, 10); round--;) {
            double began = now_ms();
            vy_world_hash(world);
            double hashed = now_ms();
            must(vy_snapshot_take(world, NULL, &snapshot));
            printf("%s %f %f\n", self->name, hashed - began, now_ms() - hashed);
        }
        vy_snapshot_destroy(snapshot);
        vy_world_destroy(world);
    }
    return 0;
}
