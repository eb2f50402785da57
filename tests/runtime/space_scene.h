/* Random items for a spatial index, in shapes that are hard for it. */
#ifndef SPACE_SCENE_H
#define SPACE_SCENE_H

#include "spatial/index.h"

enum { MOST = 140000, USUAL = 9000, MOST_COLUMNS = 10, WIDEST = 12, SOURCES = 4 };

typedef enum shape { CLOUD, CLUMPS, LATTICE, THIN, OUTLIERS, ONE_POINT, LINE, WILD, FAR_AWAY, SHAPES } shape;

typedef struct scene {
    vy_space_options options;
    uint32_t sizes[MOST_COLUMNS], count;
    float at[MOST][3];
    uint32_t groups[MOST];
    float radii[MOST]; /* as they are given to the index; 0 without a radius column */
    uint32_t scan_order[MOST];
    uint32_t items[MOST]; /* by row */
    _Alignas(8) unsigned char rows[MOST_COLUMNS][MOST * WIDEST];
    const void *columns[SOURCES][MOST_COLUMNS];
    vy_space_source sources[SOURCES];
} scene;

extern scene world;

#define ONE_OF(type, ...) ((type[]){__VA_ARGS__}[below(sizeof(type[]){__VA_ARGS__} / sizeof(type))])

uint32_t below(uint32_t limit);
float between(float low, float high);
float wild_value(void);
void value_of(uint32_t column, uint32_t item, unsigned char *value);

/* With no column but the key. */
vy_space_options plain_options(uint32_t dimensions, float cell, uint32_t bounds);
void choose_options(uint32_t dimensions, uint32_t bounds);
void add_radius_column(void);
float counted_radius(uint32_t item);
void make_items(shape kind, uint32_t count);

/* One for each instruction set of this machine. Returns how many, or 0 when one could not be made. */
uint32_t create_spaces(vy_space *spaces[3], const vy_allocator *allocator);

/* $VOLERY_SEED tries other scenes. */
void seed(uint64_t test);

#endif
