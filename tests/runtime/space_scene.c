#include "space_scene.h"

#include <stdlib.h>

#include "volery/world.h"

scene world;
static uint64_t random_state;

uint32_t below(uint32_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

float between(float low, float high) {
    return low + (high - low) * (float)below(1 << 24) * 0x1p-24F;
}

float wild_value(void) {
    return ONE_OF(float, NAN, INFINITY, -INFINITY, 1e38F, -1e38F, 3.4e38F, 1e19F, -2e9F, 1e-30F, -1e-42F, -0.0F, 0);
}

/* In cells. */
static float coordinate(shape kind, uint32_t item, uint32_t axis) {
    switch (kind) {
    case CLOUD: return between(-6, 6);
    case CLUMPS: return (float)((item % 3 + axis) % 3) * 0.7F + between(-0.3F, 0.3F) * between(0, 1);
    case LATTICE: return (float)below(17) * 0.25F - 2;
    case THIN: return between(-90, 90);
    case OUTLIERS: return item % 97 ? between(-3, 3) : between(-1e7F, 1e7F);
    case ONE_POINT: return item == 4000 ? 0.75F : 0.5F;
    case LINE: return (float)item * 1e-4F * (float)(axis + 1);
    case WILD: return below(8) ? between(-2, 2) : wild_value();
    default: return 0x1p24F + between(-12, 12);
    }
}

static float cell_of(float position) {
    float cell = floorf(position / world.options.cell);
    uint32_t bounds = world.options.bounds, half = bounds / 2;
    if (bounds) return fminf(fmaxf(cell, -(float)half), (float)(bounds - half - 1));
    return isnan(cell) ? 0 : cell;
}

static int by_scan_order(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    for (int axis = 2; axis >= 0; axis--) {
        float first = cell_of(world.at[a][axis]), second = cell_of(world.at[b][axis]);
        if (first != second) return first < second ? -1 : 1;
    }
    return (a > b) - (a < b);
}

void value_of(uint32_t column, uint32_t item, unsigned char *value) {
    uint32_t size = world.sizes[column], group = world.groups[item];
    uint16_t half = (uint16_t)group;
    if (column < world.options.dimensions) {
        memcpy(value, &world.at[item][column], size);
    } else if (column == world.options.radius_column) {
        memcpy(value, &world.radii[item], size);
    } else if ((int32_t)column != world.options.group_column) {
        for (uint32_t k = 0; k < size; k++)
            value[k] = (unsigned char)((item * 2654435761U + column * 40503U) >> (k * 2));
    } else if (size == 1) {
        *value = (unsigned char)group;
    } else {
        memcpy(value, size == 2 ? (void *)&half : (void *)&group, size);
    }
}

/* Cuts the rows into sources, of which one is empty, and gives them in reverse. */
static void make_sources(bool permuted) {
    uint32_t count = world.count, cut = below(count + 1), starts[SOURCES + 1] = {0, cut / 2, cut, cut, count};
    for (uint32_t row = 0; row < count; row++) {
        uint32_t other = permuted && row >= starts[1] ? starts[1] + below(row - starts[1] + 1) : row;
        world.items[row] = world.items[other];
        world.items[other] = row;
    }
    for (uint32_t c = 0; c < world.options.column_count; c++)
        for (uint32_t row = 0; row < count; row++) value_of(c, world.items[row], world.rows[c] + row * world.sizes[c]);
    for (uint32_t k = 0; k < SOURCES; k++) {
        for (uint32_t c = 0; c < world.options.column_count; c++)
            world.columns[k][c] = world.rows[c] + starts[k] * world.sizes[c];
        const uint32_t *items = permuted && k ? world.items + starts[k] : NULL;
        world.sources[SOURCES - 1 - k] =
            (vy_space_source){world.columns[k], starts[k + 1] - starts[k], items ? 0 : starts[k], items};
    }
}

vy_space_options plain_options(uint32_t dimensions, float cell, uint32_t bounds) {
    return (vy_space_options){dimensions, cell, bounds, world.sizes, dimensions, -1, VY_ISA_BASELINE, 0};
}

void choose_options(uint32_t dimensions, uint32_t bounds) {
    world.options = plain_options(dimensions, ONE_OF(float, 100, 1, 0.3F, 41), bounds);
    world.options.column_count += below(MOST_COLUMNS - 2);
    for (uint32_t c = 0; c < MOST_COLUMNS; c++)
        world.sizes[c] = c < dimensions ? 4 : ONE_OF(uint32_t, 4, 4, 4, 4, 4, 1, 2, 8, 3, WIDEST);
    if (world.options.column_count > dimensions && below(4)) {
        world.options.group_column = (int32_t)(dimensions + below(world.options.column_count - dimensions));
        world.sizes[world.options.group_column] = 1U << below(3);
    }
}

void add_radius_column(void) {
    world.options.radius_column = world.options.column_count++;
    if (world.options.column_count > MOST_COLUMNS) world.options.radius_column = --world.options.column_count - 1;
    if ((int32_t)world.options.radius_column == world.options.group_column) world.options.group_column = -1;
    world.sizes[world.options.radius_column] = sizeof(float);
}

/* In cells: all small; or a few large, giant or wild. */
static float radius_of(uint32_t style) {
    if (!world.options.radius_column) return 0;
    if (!style || below(200)) return ONE_OF(float, 0, 0.25F, between(0, 0.5F), between(0, 0.05F));
    return style == 1 ? between(1, 3) : style == 2 ? between(5, 60) : wild_value();
}

float counted_radius(uint32_t item) {
    return world.radii[item] > 0 ? world.radii[item] : 0;
}

void make_items(shape kind, uint32_t count) {
    int32_t column = world.options.group_column;
    uint32_t top = column < 0 ? 0 : UINT32_MAX >> (32 - 8 * world.sizes[column]), style = below(3);
    uint32_t radius_style = below(4);
    world.count = count;
    for (uint32_t item = 0; item < count; item++) {
        for (uint32_t axis = 0; axis < 3; axis++)
            world.at[item][axis] =
                axis < world.options.dimensions ? coordinate(kind, item, axis) * world.options.cell : 0;
        uint32_t team = style == 0 ? below(3) : style == 1 ? world.at[item][0] > 0 : item > count - count / 8;
        world.groups[item] = (top - team) & top;
        world.radii[item] = radius_of(radius_style) * world.options.cell;
        world.scan_order[item] = item;
    }
    qsort(world.scan_order, count, sizeof *world.scan_order, by_scan_order);
    make_sources(below(2));
}

uint32_t create_spaces(vy_space *spaces[3], const vy_allocator *allocator) {
    uint32_t count = 0;
    for (vy_isa isa = VY_ISA_BASELINE; isa <= VY_ISA_AVX512; isa++) {
        world.options.isa = isa;
        if (!vy_isa_supported(isa)) continue;
        spaces[count] = vy_space_create(&world.options, allocator);
        if (!spaces[count++]) return 0;
    }
    return count;
}

void seed(uint64_t test) {
    const char *other = getenv("VOLERY_SEED");
    random_state = test + (other ? strtoull(other, NULL, 10) << 8 : 0);
}
