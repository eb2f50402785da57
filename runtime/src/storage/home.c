/* Finds the table for a key. Relabelling can give two tables one key; the one that is not its home is an orphan, and
 * takes no new rows. */
#include "table.h"

static vy_table **bucket_of(const vy_world *world, uint64_t hash) {
    return &world->home_buckets.items[hash & (world->home_buckets.count - 1)];
}

vy_table *vy_home_find(const vy_world *world, const char *key, size_t key_size, uint64_t hash) {
    vy_table *table = world->home_buckets.count ? *bucket_of(world, hash) : NULL;
    for (; table; table = table->next_home) {
        const vy_label *label = &table->label;
        if (label->key_hash == hash && label->key_size == key_size &&
            (!key_size || !memcmp(label->key, key, key_size))) {
            break;
        }
    }
    return table;
}

static void insert(vy_world *world, vy_table *table) {
    vy_table **bucket = bucket_of(world, table->label.key_hash);
    table->next_home = *bucket;
    *bucket = table;
}

bool vy_homes_reserve(vy_world *world) {
    if (world->tables.count < world->home_buckets.count) return true;
    size_t count = world->home_buckets.count ? world->home_buckets.count * 2 : 16;
    if (!VY_RESERVE(VY_MEMORY(world), world->home_buckets, count)) return false;
    world->home_buckets.count = count;
    for (size_t k = 0; k < count; k++) world->home_buckets.items[k] = NULL;
    for (size_t id = 0; id < world->tables.count; id++) {
        vy_table *table = world->tables.items[id];
        if (table && table->home) insert(world, table);
    }
    return true;
}

void vy_home_claim(vy_world *world, vy_table *table) {
    vy_table *home = vy_home_find(world, table->label.key, table->label.key_size, table->label.key_hash);
    if (home && home->count) {
        world->orphans++;
        return;
    }
    if (home) vy_home_leave(world, home);
    table->home = true;
    insert(world, table);
}

void vy_home_leave(vy_world *world, vy_table *table) {
    if (!table->home) return;
    vy_table **link = bucket_of(world, table->label.key_hash);
    while (*link != table) link = &(*link)->next_home;
    *link = table->next_home;
    table->home = false;
    world->homes_version++;
}
