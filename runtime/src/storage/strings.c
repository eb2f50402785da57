/* The world's set of strings, and the eras that keep them for snapshots: see intern.h. */
#include "../core/hash.h"
#include "intern.h"
#include "part.h"

enum { FEWEST_BUCKETS = 16 };

typedef struct vy_string {
    uint64_t serial;   /* the world's `made` before it */
    uint64_t last_era; /* in which the world may have used it */
    char text[];
} vy_string;

struct vy_era {
    vy_allocator allocator; /* since it may outlive its world */
    size_t holders;         /* the world and its snapshots; atomic */
    uint64_t made;          /* the world's, when the latest of those was taken; atomic */
    uint64_t number;
    vy_era *older;
};

static vy_string **bucket_for(const vy_strings *strings, const char *text) {
    size_t mask = strings->capacity - 1;
    size_t at = (size_t)vy_hash_bytes(0, text, strlen(text)) & mask;
    while (strings->buckets[at] && strcmp(strings->buckets[at]->text, text) != 0) at = (at + 1) & mask;
    return &strings->buckets[at];
}

static bool resize(vy_world *world, size_t capacity) {
    vy_strings *strings = &world->strings;
    vy_strings resized = *strings;
    resized.capacity = capacity;
    resized.buckets = vy_allocate_zeroed(VY_MEMORY(world), capacity * sizeof(vy_string *));
    if (!resized.buckets) return false;
    for (size_t k = 0; k < strings->capacity; k++) {
        if (strings->buckets[k]) *bucket_for(&resized, strings->buckets[k]->text) = strings->buckets[k];
    }
    vy_release(VY_MEMORY(world), (void *)strings->buckets);
    *strings = resized;
    return true;
}

const char *vy_intern(vy_world *world, const char *text) {
    vy_strings *strings = &world->strings;
    if (!text) text = "";
    if (2 * strings->count >= strings->capacity && !resize(world, vy_max_size(2 * strings->capacity, FEWEST_BUCKETS)))
        return NULL;
    vy_string **bucket = bucket_for(strings, text);
    if (!*bucket) {
        size_t size = strlen(text) + 1;
        vy_string *made = vy_allocate(VY_MEMORY(world), sizeof *made + size);
        if (!made) return NULL;
        memcpy(made->text, text, size);
        made->serial = strings->made++;
        strings->count++;
        *bucket = made;
    }
    (*bucket)->last_era = strings->era->number;
    return (*bucket)->text;
}

static bool add_era(vy_world *world) {
    vy_era *older = world->strings.era, *era = vy_allocate(VY_MEMORY(world), sizeof *era);
    if (!era) return false;
    *era = (vy_era){*VY_MEMORY(world), 1, 0, older ? older->number + 1 : 0, older};
    world->strings.era = era;
    return true;
}

vy_era *vy_era_hold(const vy_world *world) {
    vy_era *era = world->strings.era;
    __atomic_fetch_add(&era->holders, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&era->made, world->strings.made, __ATOMIC_RELAXED);
    return era;
}

void vy_era_release(vy_era *era) {
    if (!era || __atomic_sub_fetch(&era->holders, 1, __ATOMIC_ACQ_REL)) return;
    vy_allocator allocator = era->allocator;
    vy_release(&allocator, era);
}

/* Of the past ones, only those that a snapshot holds are left. */
static void forget_eras(vy_world *world) {
    for (vy_era **link = &world->strings.era->older; *link;) {
        vy_era *era = *link;
        if (__atomic_load_n(&era->holders, __ATOMIC_ACQUIRE) > 1) {
            link = &era->older;
        } else {
            *link = era->older;
            vy_era_release(era);
        }
    }
}

static void sift_down(vy_string **heap, size_t at, size_t count) {
    vy_string *sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && (uintptr_t)heap[child + 1] > (uintptr_t)heap[child];
        if ((uintptr_t)heap[child] < (uintptr_t)sinking) break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* Heapsort, since qsort may take memory from another allocator than the world's. */
static void sort_by_address(vy_string **items, size_t count) {
    for (size_t at = count / 2; at-- > 0;) sift_down(items, at, count);
    while (count-- > 1) {
        vy_string *highest = items[0];
        items[0] = items[count];
        items[count] = highest;
        sift_down(items, 0, count);
    }
}

bool vy_strings_begin_era(vy_world *world) {
    vy_strings *strings = &world->strings;
    if (!VY_RESERVE(VY_MEMORY(world), strings->by_address, strings->count) || !add_era(world)) return false;
    forget_eras(world);
    strings->by_address.count = 0;
    for (size_t k = 0; k < strings->capacity; k++) {
        if (strings->buckets[k]) strings->by_address.items[strings->by_address.count++] = strings->buckets[k];
    }
    sort_by_address(strings->by_address.items, strings->by_address.count);
    return true;
}

/* A body may have written its own text to a field, or the tail of one of the world's. */
void vy_strings_mark(vy_world *world, const char *address) {
    vy_string *const *items = world->strings.by_address.items;
    size_t below = 0;
    for (size_t end = world->strings.by_address.count; below < end;) {
        size_t middle = below + (end - below) / 2;
        if ((uintptr_t)items[middle]->text <= (uintptr_t)address) {
            below = middle + 1;
        } else {
            end = middle;
        }
    }
    if (!below) return;
    vy_string *string = items[below - 1];
    if (address == string->text || (uintptr_t)address - (uintptr_t)string->text <= strlen(string->text))
        string->last_era = world->strings.era->number;
}

static bool is_needed(const vy_era *era, const vy_string *string) {
    if (string->last_era == era->number) return true;
    /* An older era than this one has seen no more strings made. */
    while (era && era->number > string->last_era) era = era->older;
    return era && string->serial < __atomic_load_n(&era->made, __ATOMIC_RELAXED);
}

/* Gives back what a burst has left. Without memory the arrays only stay large. */
static void shrink(vy_world *world) {
    vy_strings *strings = &world->strings;
    size_t capacity = strings->capacity, count = strings->count;
    while (capacity > FEWEST_BUCKETS && capacity > 8 * count) capacity /= 2;
    if (capacity == strings->capacity || !resize(world, capacity)) return;
    vy_string **items = vy_allocate(VY_MEMORY(world), (count + 1) * sizeof(vy_string *));
    if (!items) return;
    if (count) memcpy((void *)items, (const void *)strings->by_address.items, count * sizeof(vy_string *));
    vy_release(VY_MEMORY(world), (void *)strings->by_address.items);
    strings->by_address.items = items;
    strings->by_address.capacity = count + 1;
}

void vy_strings_sweep(vy_world *world) {
    vy_strings *strings = &world->strings;
    size_t kept = 0;
    for (size_t k = 0; k < strings->by_address.count; k++) {
        vy_string *string = strings->by_address.items[k];
        if (is_needed(strings->era, string)) {
            strings->by_address.items[kept++] = string;
        } else {
            vy_release(VY_MEMORY(world), string);
        }
    }
    if (kept == strings->count) return;
    strings->count = strings->by_address.count = kept;
    memset((void *)strings->buckets, 0, strings->capacity * sizeof(vy_string *));
    for (size_t k = 0; k < kept; k++)
        *bucket_for(strings, strings->by_address.items[k]->text) = strings->by_address.items[k];
    shrink(world);
}

static void release(vy_world *world) {
    for (size_t k = 0; k < world->strings.capacity; k++) vy_release(VY_MEMORY(world), world->strings.buckets[k]);
    for (vy_era *era = world->strings.era, *older; era; era = older) {
        older = era->older;
        vy_era_release(era);
    }
}

const vy_part vy_strings_part = {
    VY_PART(strings),
    VY_MEMBERS(VY_OWNED(vy_strings, buckets), VY_OTHER(vy_strings, count), VY_OTHER(vy_strings, capacity),
               VY_OTHER(vy_strings, made), VY_OTHER(vy_strings, era), VY_OWNED(vy_strings, by_address)),
    .kept_on_load = true,
    .init = add_era,
    .release = release,
};
