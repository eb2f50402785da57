/* Like Volery's tables, this keeps the buffed entities' data together, so that a loop over them is dense: each change
 * swaps a row across the line between the buffed and the rest. A side table of buffs alone would be cheaper still. */
#include "model.h"

typedef struct handle {
    uint32_t index, generation;
} handle;
static handle handles[ENTITIES];
static struct record { uint32_t row, generation; } records[ENTITIES];
static struct row {
    float position[3], velocity[3];
    int32_t health;
    uint32_t index;
} rows[ENTITIES];
static struct buff {
    float power;
    uint32_t ticks;
} buffs[ENTITIES];
static uint32_t buffed;

static uint32_t row_of(handle entity) {
    if (entity.index >= ENTITIES || records[entity.index].generation != entity.generation) exit(1);
    return records[entity.index].row;
}

static void swap(uint32_t a, uint32_t b) {
    struct row held = rows[a];
    rows[a] = rows[b], rows[b] = held;
    records[rows[a].index].row = a, records[held.index].row = b;
}

static void add_buff(handle entity, struct buff buff) {
    uint32_t row = row_of(entity);
    if (row >= buffed) swap(row, buffed), row = buffed++;
    buffs[row] = buff;
}

static void remove_buff(handle entity) {
    uint32_t row = row_of(entity);
    if (row < buffed) swap(row, --buffed), buffs[row] = buffs[buffed];
}

static void add_all(uint32_t now) {
    for (uint32_t i = 0; i < ENTITIES; i++) add_buff(handles[i], (struct buff){i % 7, now});
}

static void tick(uint32_t now) {
    add_all(now);
    for (uint32_t i = 0; i < ENTITIES; i++) remove_buff(handles[i]);
}

int main(void) {
    for (uint32_t i = 0; i < ENTITIES; i++)
        handles[i] = (handle){i, 1}, records[i] = (struct record){i, 1}, rows[i].index = i;
    measure(tick, WARM, TICKS);
    add_all(1);
    double sum = 0;
    for (uint32_t i = 0; i < buffed; i++) sum += buffs[i].power + buffs[i].ticks;
    return report(sum);
}
