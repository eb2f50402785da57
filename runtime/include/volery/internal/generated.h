/* What generated functions are made of. Only generated code names what is here; it changes with VY_ABI. */
#ifndef VOLERY_GENERATED_H
#define VOLERY_GENERATED_H

#include <string.h>

#include "volery/find.h"
#include "volery/internal/batch.h"
#include "volery/internal/commands.h"
#include "volery/internal/in_place.h"
#include "volery/internal/sum.h"

VY_BEGIN_C

/* An entity's record is one word, so that a random lookup misses the cache as seldom as it can: generation, table and
 * row, from the top. An index that has used up its generations is retired. */
enum { VY_ROW_BITS = 27, VY_TABLE_BITS = 20, VY_GENERATION_SHIFT = VY_ROW_BITS + VY_TABLE_BITS };

/* The head of every vy_world. Table 0 has no components, and the record of every dead entity names it. */
typedef struct vy_directory {
    const vy_schema *schema;
    uint64_t *records;
    uint32_t record_count;
    void ***columns; /* of each table */
    void **zeroes;   /* in place of a table's columns: each has one row, of zeroes */
} vy_directory;

/* What a world is in the middle of. It follows the directory. */
typedef struct vy_activity {
    bool running;         /* systems, hooks or a parallel visit */
    uint32_t defer_depth; /* of vy_defer_begin */
    vy_status failure;    /* the first of this call */
} vy_activity;

/* Whether a change takes effect at once. */
static inline bool vy_is_idle(const vy_world *world) {
    const vy_activity *activity = (const vy_activity *)(const void *)((const char *)world + sizeof(vy_directory));
    return !activity->running && !activity->defer_depth;
}

typedef struct vy_location {
    void *const *columns; /* all null for an entity that is not alive */
    size_t row;
} vy_location;

/* A copy, which the compiler can keep in registers through a loop of lookups. */
static inline vy_directory vy_directory_of(const vy_world *world) {
    return *(const vy_directory *)(const void *)world;
}

/* False if the id is of no record's generation. Little work depends on the load of the record, so that the processor
 * overlaps more lookups. */
static inline bool vy_try_locate(vy_directory directory, vy_entity entity, vy_location *at) {
    if (__builtin_expect((uint32_t)entity >= directory.record_count, 0)) return false;
    uint64_t record = directory.records[(uint32_t)entity];
    uint64_t table = record >> VY_ROW_BITS ^ entity >> 32 << VY_TABLE_BITS;
    if (__builtin_expect(table >= 1U << VY_TABLE_BITS, 0)) return false;
    at->columns = directory.columns[table];
    at->row = record & ((1U << VY_ROW_BITS) - 1);
    return true;
}

static inline vy_location vy_locate(vy_directory directory, vy_entity entity) {
    vy_location at = {NULL, 0};
    if (!vy_try_locate(directory, entity, &at)) at.columns = directory.columns[0];
    return at;
}

/* Where the entities of a block's `via` field are. */
typedef struct vy_targets {
    bool one_table;
    uint32_t tables[VY_BLOCK_ROWS]; /* 0 for one that is not alive */
    uint32_t rows[VY_BLOCK_ROWS];
} vy_targets;

VY_API void vy_targets_find(const vy_world *world, const vy_entity *entities, size_t count, vy_targets *targets);

/* A target's own location if its table has the column, and otherwise one that reads as zero. It takes no branch, which
 * could not be predicted. */
static inline vy_location vy_target_or_zeroes(vy_directory directory, const vy_targets *targets, size_t k,
                                              uint32_t column_id, uint8_t *has) {
    void *const *columns = directory.columns[targets->tables[k]];
    uintptr_t lacks = -(uintptr_t)(columns[column_id] == NULL);
    __asm__("" : "+r"(lacks));
    *has = (uint8_t)(lacks + 1);
    uintptr_t chosen = (uintptr_t)columns ^ (((uintptr_t)columns ^ (uintptr_t)directory.zeroes) & lacks);
    vy_location found = {(void *const *)chosen, targets->rows[k] & ~lacks};
    return found;
}

/* Whether sums for this entity are this share's to add. Neighbours mostly fall to the same share. */
static inline bool vy_in_share(vy_entity entity, uint32_t share, uint32_t shares) {
    return ((uint32_t)entity / 4096 & (shares - 1)) == share;
}

/* Column 0 is a table's column of entities. */
static inline bool vy_located(vy_location location) {
    return location.columns[0] != NULL;
}

/* An analyser cannot know what a query matches, and would warn of a null column in every loop over one. */
static inline bool vy_span_lacks(vy_span span, uint32_t column_id) {
#ifdef __clang_analyzer__
    if (!span.columns_[column_id]) __builtin_unreachable();
#endif
    return !span.columns_[column_id];
}

static inline const void *vy_shared_value(const void *shared) {
    return (const vy_shared *)shared + 1;
}

static inline vy_tick vy_created(const void *shared) {
    return ((const vy_shared *)shared)->created;
}

/* The difference is exact. Taking it in 64-bit integers would leave a loop scalar. */
VY_INLINE double vy_age(const vy_block *block, vy_tick created) {
    return ((double)block->now - (double)created) / block->rate;
}

/* Whether all the rows of a block have one creation time. */
VY_INLINE bool vy_same_times(const vy_tick *times, size_t count) {
    if (times[0] != times[count - 1]) return false;
    vy_tick differences = 0;
    for (size_t row = 0; row < count; row++) differences |= times[row] ^ times[0];
    return !differences;
}

/* Whether that holds for every component, through all of the block's table. */
VY_API bool vy_table_has_one_time(const vy_block *block);

/* An id in 32 bits. The generation fills the bits above any index, and then goes on downwards, bit by bit. So two
 * living entities can have the same only once indices and generations together need more than 32 bits. */
VY_INLINE uint32_t vy_entity_bits(vy_entity entity) {
    uint32_t generation = (uint32_t)(entity >> 32), rest = generation >> (32 - VY_ROW_BITS);
    rest = (rest & 0xf) << 8 | (rest & 0xf0) | rest >> 8; /* twelve bits, to be reversed */
    rest = (rest & 0x333) << 2 | (rest >> 2 & 0x333);
    rest = (rest & 0x555) << 1 | (rest >> 1 & 0x555);
    return (uint32_t)entity ^ generation << VY_ROW_BITS ^ rest << (VY_ROW_BITS - 12);
}

/* Reads the field of any entity; false, with nothing written, when it is not there. */
VY_API bool vy_place_get(const vy_world *world, vy_entity entity, const vy_place *place, void *value);
/* Its address, or null. */
VY_API void *vy_place_find(const vy_world *world, vy_entity entity, const vy_place *place);
/* Tells the systems that watch the component that it has changed in the table of this entity, which is alive. */
VY_API void vy_touch_entity(const vy_world *world, vy_entity entity, uint32_t component);

VY_API vy_status vy_resource_bind(vy_world *world, const vy_schema *schema, uint32_t resource, void *object);
VY_API vy_status vy_event_send(vy_world *world, const vy_schema *schema, uint32_t event, vy_entity target,
                               const void *value);
VY_API bool vy_event_drain(vy_world *world, const vy_schema *schema, uint32_t event, vy_tick before, void *value,
                           vy_envelope *envelope);
VY_API const vy_space *vy_index_space(const vy_world *world, const vy_schema *schema, uint32_t index);
VY_API vy_status vy_system_probe(vy_world *world, const vy_schema *schema, uint32_t system, vy_entity entity,
                                 void *out);

VY_END_C

/* A loop is compiled anew inside each kernel, for that kernel's instruction set. */
#define VY_LOOP static inline __attribute__((always_inline))

#ifdef __cplusplus
struct vy_any_pointer {
    void *pointer;
    template <class T> operator T *() const {
        return static_cast<T *>(pointer);
    }
};
#define VY_CAST(pointer) (vy_any_pointer{(void *)(pointer)})
#define VY_RESTRICT __restrict
#define VY_ZERO \
    {}
#else
#define VY_CAST(pointer) ((void *)(pointer))
#define VY_RESTRICT restrict
#define VY_ZERO \
    { 0 }
#endif

#define VY_INFINITY __builtin_inff()
#define VY_SHARED(type, shared) ((const type *)vy_shared_value(shared))
#define VY_SCENE(type, shared) ((type *)(void *)((vy_shared *)(shared) + 1))
#define VY_IDS(...) \
    { (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t) }

#endif
