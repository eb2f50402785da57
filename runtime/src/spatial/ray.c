/* Casts a ray. A short one tests the cells round it. Any other goes down the tree, into each box that it meets once the
 * box is widened by the radii. The nearest hits are kept in a heap, and when that is full the ray is cut short at the
 * furthest of them. */
#include "search.h"

/* A ray is short if the cells round it cost no more than this many entries. A row of them costs ROW_COST more. */
enum { SHORT_COST = 256, ROW_COST = 12 };

typedef struct cast {
    const vy_space *space;
    float origin[3], direction[3], inverse[3]; /* the direction is a unit, or zero */
    float length, radius;
    vy_group_filter filter;
    uint32_t group;
    bool backwards; /* it runs against the order of the entries, so later boxes are likely to be nearer */
    vy_hit *hits;   /* a heap, with the furthest first */
    uint32_t count, limit;
} cast;

static bool is_nearer(vy_hit a, vy_hit b) {
    return a.distance < b.distance || (a.distance == b.distance && a.item < b.item);
}

/* Puts `hit` in place of the furthest. */
static void replace_furthest(vy_hit *heap, size_t count, vy_hit hit) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && is_nearer(heap[child], heap[child + 1]);
        if (!is_nearer(hit, heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void add_hit(cast *ray, vy_hit hit) {
    vy_hit *heap = ray->hits;
    if (ray->count < ray->limit) {
        size_t at = ray->count++;
        for (; at && is_nearer(heap[(at - 1) / 2], hit); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
        heap[at] = hit;
    } else if (is_nearer(hit, heap[0])) {
        replace_furthest(heap, ray->count, hit);
    }
    if (ray->count == ray->limit) ray->length = heap[0].distance;
}

static bool passes_filter(const cast *ray, uint32_t entry) {
    if (ray->filter == VY_GROUP_ANY) return true;
    uint32_t group = ray->space->options.group_column < 0 ? 0 : ray->space->groups[entry];
    return (group == ray->group) == (ray->filter == VY_GROUP_SAME);
}

LANES_INLINE i32x4 may_pass_filter(const cast *ray, size_t box) {
    if (ray->filter == VY_GROUP_ANY || ray->space->options.group_column < 0) return ~(i32x4){0};
    i32x4 low = (i32x4)lanes_load(ray->space->tree.low_groups + box);
    i32x4 high = (i32x4)lanes_load(ray->space->tree.high_groups + box);
    int32_t group = (int32_t)ray->group;
    return ray->filter == VY_GROUP_SAME ? (low <= group) & (high >= group) : (low != group) | (high != group);
}

LANES_INLINE f32x4 radii_at(const cast *ray, const float *radii, size_t first) {
    return (radii ? lanes_load(radii + first) : lanes_all(0)) + ray->radius;
}

/* The exact test. It measures how far an item is off the line by a vector, since subtracting squares would lose all
 * precision for a small item that is far away. */
LANES_INLINE void test_axes(cast *ray, uint32_t entry, uint32_t end, int axes) {
    const vy_space *space = ray->space;
    for (; entry < end; entry += 4) {
        f32x4 to[3], along = {0}, off = {0}, radius = radii_at(ray, space->radii, entry);
        for (int axis = 0; axis < axes; axis++) {
            to[axis] = lanes_load(space->keys[axis] + entry) - ray->origin[axis];
            along += to[axis] * ray->direction[axis];
        }
        for (int axis = 0; axis < axes; axis++) {
            f32x4 aside = to[axis] - along * ray->direction[axis];
            off += aside * aside;
        }
        f32x4 depth = radius * radius - off;
        for (uint32_t bits = lanes_bits(depth >= 0); bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            float half = sqrtf(depth[lane]), enters = along[lane] - half;
            if (enters <= ray->length && along[lane] + half >= 0 && entry + lane < end &&
                passes_filter(ray, entry + lane))
                add_hit(ray, (vy_hit){space->entry_items[entry + lane], enters > 0 ? enters : 0});
        }
    }
}

static void test_run(cast *ray, vy_space_run run) {
    if (ray->space->cells.deep) {
        test_axes(ray, run.first, run.end, 3);
    } else {
        test_axes(ray, run.first, run.end, 2);
    }
}

/* False if the ray is not short. The margin is for rounding, here and in the exact test. */
static bool test_cells(cast *ray) {
    const vy_grid *grid = &ray->space->cells;
    const float *from = ray->origin, *way = ray->direction;
    float half = ray->length / 2, reach = half + ray->radius + grid->largest_radius;
    reach += (reach + fabsf(from[0]) + fabsf(from[1]) + fabsf(from[2])) * 1e-5F;
    reach = vy_reach_of(reach, reach * reach);
    vy_vec3 middle = {from[0] + way[0] * half, from[1] + way[1] * half, from[2] + way[2] * half};
    vy_row_walk walk;
    if (!(reach < INFINITY) || !vy_first_row(&walk, grid, middle, reach, grid->deep)) return false;
    vy_row_walk ahead = walk;
    uint32_t cost = 0;
    do cost += vy_run_of(&ahead).end - vy_run_of(&ahead).first + ROW_COST;
    while (cost <= SHORT_COST && vy_next_row(&ahead, grid));
    if (cost > SHORT_COST) return false;
    do test_run(ray, vy_run_of(&walk));
    while (vy_next_row(&walk, grid));
    return true;
}

/* Stores where the ray enters four boxes, and returns a bit for each that it meets. The margin covers what rounding can
 * do to the exact test, and NaN rules out nothing. */
LANES_INLINE uint32_t test_boxes(const cast *ray, size_t box, float *entries, int axes) {
    const space_tree *tree = &ray->space->tree;
    f32x4 lows[3], highs[3], radius = radii_at(ray, tree->radii, box), size = radius;
    for (int axis = 0; axis < axes; axis++) {
        lows[axis] = lanes_load(tree->lows[axis] + box) - ray->origin[axis];
        highs[axis] = lanes_load(tree->highs[axis] + box) - ray->origin[axis];
        size += lanes_max(-lows[axis], highs[axis]);
    }
    f32x4 margin = lanes_select(radius * radius < INFINITY, radius + size * 4e-6F + 1e-18F, lanes_all(INFINITY));
    f32x4 enters = lanes_all(0), leaves = lanes_all(ray->length);
    for (int axis = 0; axis < axes; axis++) {
        f32x4 low = (lows[axis] - margin) * ray->inverse[axis], high = (highs[axis] + margin) * ray->inverse[axis];
        enters = lanes_max(ray->inverse[axis] < 0 ? high : low, enters);
        leaves = lanes_min(ray->inverse[axis] < 0 ? low : high, leaves);
    }
    lanes_store(entries, enters);
    return lanes_bits((enters <= leaves) & may_pass_filter(ray, box));
}

/* Goes into the boxes of a level that lie under box `parent` of the next. */
static void visit(cast *ray, uint32_t level, uint32_t parent) { /* NOLINT(misc-no-recursion): SPACE_LEVELS deep */
    const bool deep = ray->space->cells.deep;
    const uint32_t first = parent * SPACE_BRANCHES,
                   count = space_min(space_boxes_at(ray->space, level) - first, SPACE_BRANCHES);
    float entries[SPACE_BRANCHES];
    uint32_t bits = 0;
    for (uint32_t k = 0; k < count; k += 4) {
        size_t box = ray->space->tree.firsts[level] + first + k;
        bits |= (deep ? test_boxes(ray, box, entries + k, 3) : test_boxes(ray, box, entries + k, 2)) << k;
    }
    for (bits &= (1U << count) - 1; bits;) {
        uint32_t k = (uint32_t)(ray->backwards ? 31 - __builtin_clz(bits) : __builtin_ctz(bits));
        bits ^= 1U << k;
        if (entries[k] > ray->length) continue;
        if (level) {
            visit(ray, level - 1, first + k);
        } else {
            uint32_t entry = (first + k) * SPACE_LEAF;
            test_run(ray, (vy_space_run){entry, space_min(entry + SPACE_LEAF, ray->space->entry_count)});
        }
    }
}

/* False if the direction is not finite. Dividing by its largest part first keeps the squares in range. */
static bool aim(cast *ray, float x, float y, float z) {
    if (!isfinite(x) || !isfinite(y) || !isfinite(z)) return false;
    float largest = fmaxf(fmaxf(fabsf(x), fabsf(y)), fabsf(z));
    f32x4 unit = {x, y, z, 0};
    if (largest > 0) {
        unit /= largest;
        unit /= sqrtf((unit[0] * unit[0] + unit[1] * unit[1]) + unit[2] * unit[2]);
    }
    for (int axis = 0; axis < 3; axis++) {
        ray->direction[axis] = unit[axis];
        ray->inverse[axis] = 1 / unit[axis];
        if (unit[axis] != 0) ray->backwards = unit[axis] < 0;
    }
    return true;
}

uint32_t vy_space_cast(const vy_space *space, const vy_ray *ray, vy_hit *hits, uint32_t limit) {
    count_searches(space->shared, false, 1);
    cast work = {.space = space,
                 .origin = {ray->origin.x, ray->origin.y, space->cells.deep ? ray->origin.z : 0},
                 .length = ray->length,
                 .radius = fabsf(ray->radius),
                 .filter = ray->filter,
                 .group = ray->group,
                 .hits = hits,
                 .limit = limit};
    bool has_nan = isunordered(work.origin[0], work.origin[1]) || isunordered(work.origin[2], work.radius);
    if (!limit || !space->entry_count || has_nan || !(ray->length >= 0) ||
        !aim(&work, ray->direction.x, ray->direction.y, space->cells.deep ? ray->direction.z : 0))
        return 0;
    need_detail(space, SPACE_KEYS);
    if (!test_cells(&work)) visit(&work, space->tree.top ? space->tree.top - 1 : 0, 0);
    for (uint32_t left = work.count; left > 1; left--) {
        vy_hit last = hits[left - 1];
        hits[left - 1] = hits[0];
        replace_furthest(hits, left - 1, last);
    }
    return work.count;
}
