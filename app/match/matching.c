/* From coarse to fine. Drones and places each lie in blocks of one size, a power of two, and blocks are paired. A level
 * cuts both blocks of each pair in half along one axis, and pairs the halves. It then improves the pairing, taking each
 * block for its centre: in each pass, pairs whose middles are near each other form batches, and each batch gets its
 * best pairing. Passes cut their batches differently, so no border stays. The last level's blocks are single drones.
 *
 * So long trips are settled among a few large blocks, where there is time to be thorough, and the fine levels only
 * smooth the seams. Where the count is no multiple of the size, the short last blocks stay paired with each other. */
#include "match/matching.h"

#include <volery/random.h>

#include "match/assign.h"

typedef struct ds_step step;

/* The tasks of a step touch different memory, so they may run at once. */
enum { LOAD, HALVE, FIND_MIDDLES, CUT, IMPROVE, FINISH, DONE };

enum {
    TASK_POINTS = 1024,
    COARSE_PAIRS = 2048, /* up to so many, a level gets large batches */
    DETAIL_PASSES = 3,
    SIZE_STEP = DS_MAX_BATCH / DS_LARGE_BATCH,
};

/* The pair whose block of drones starts at k has its centres in from[k] and to[k]. The id of to[k] says where its
 * block of places starts, and that of a middle is k. */
typedef struct job {
    const ds_matching *self;
    vy_isa isa;
} job;

static uint32_t divide_up(uint32_t count, uint32_t size) {
    return (count + size - 1) / size;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Only a batch of all the pairs can undo a drift all the way round a ring, so levels are solved whole while they can
 * be. */
static uint32_t main_batch_size(uint32_t pairs) {
    return pairs <= DS_MAX_BATCH ? DS_MAX_BATCH : pairs <= COARSE_PAIRS ? DS_LARGE_BATCH : DS_SMALL_BATCH;
}

static uint32_t main_passes(uint32_t pairs) {
    if (pairs <= DS_MAX_BATCH) return pairs > 1;
    return pairs <= COARSE_PAIRS ? 6 : pairs <= 8192 ? 4 : pairs <= 32768 ? 2 : 1;
}

/* A batch's costs are rounded in proportion to its width, which hides fine detail in a wide picture. So the last level
 * goes on with smaller batches, down to the smallest. */
static uint32_t batch_size(step at, uint32_t pairs) {
    uint32_t size = main_batch_size(pairs);
    for (uint32_t pass = main_passes(pairs); pass <= at.pass; pass += DETAIL_PASSES) size /= SIZE_STEP;
    return size;
}

static bool has_pass(step at, uint32_t pairs) {
    if (at.pass < main_passes(pairs)) return true;
    return at.block == 1 && batch_size(at, pairs) >= DS_SMALL_BATCH;
}

/* How many times the middles are cut before each part is a task of its own. */
static uint32_t depth_for(uint32_t pairs) {
    uint32_t depth = 0;
    while (pairs >> depth > (pairs <= COARSE_PAIRS ? DS_MAX_BATCH : TASK_POINTS)) depth++;
    return depth;
}

static step next_level(step at) {
    return at.block > 1 ? (step){HALVE, at.block / 2, 0, 0} : (step){FINISH, 1, 0, 0};
}

static step pass_or_next_level(step at, uint32_t pass, uint32_t pairs) {
    step next = {FIND_MIDDLES, at.block, pass, 0};
    return has_pass(next, pairs) ? next : next_level(at);
}

static step next_step(step at, uint32_t count) {
    uint32_t pairs = count / at.block;
    switch (at.kind) {
    case LOAD: return next_level(at);
    case HALVE: return pass_or_next_level(at, 0, pairs);
    case FIND_MIDDLES: return (step){depth_for(pairs) ? CUT : IMPROVE, at.block, at.pass, 0};
    case CUT: return (step){at.depth + 1 < depth_for(pairs) ? CUT : IMPROVE, at.block, at.pass, at.depth + 1};
    case IMPROVE: return pass_or_next_level(at, at.pass + 1, pairs);
    default: return (step){DONE, 1, 0, 0};
    }
}

static step first_step(uint32_t count) {
    step first = {LOAD, 1, 0, 0};
    while (first.block < count) first.block *= 2;
    return first;
}

static uint32_t points_to_halve(step at) {
    return 2 * at.block > TASK_POINTS ? 2 * at.block : TASK_POINTS;
}

static uint32_t tasks_of(step at, uint32_t count) {
    switch (at.kind) {
    case HALVE: return divide_up(count, points_to_halve(at));
    case FIND_MIDDLES: return divide_up(count / at.block, TASK_POINTS);
    case CUT:
    case IMPROVE: return 1U << at.depth;
    default: return 1;
    }
}

/* As measured. It only has to be right in proportion, for ticks to get equal shares. */
static uint64_t work_of(step at, uint64_t count) {
    uint64_t pairs = count / at.block;
    switch (at.kind) {
    case HALVE: return (at.block > 64 ? 13 : 22) * count;
    case FIND_MIDDLES: return 4 * pairs;
    case CUT: return 5 * pairs;
    case IMPROVE: {
        uint32_t size = batch_size(at, (uint32_t)pairs);
        return (size == DS_MAX_BATCH ? 10 * pairs : size == DS_LARGE_BATCH ? 500 : 165) * pairs;
    }
    case FINISH: return 20 * count;
    default: return 10 * count;
    }
}

/* The variance along each axis, from a sample. */
static vy_vec3 spread_of(const ds_point *points, uint32_t count) {
    vy_vec3 sum = {0}, squares = {0};
    float taken = 0;
    for (uint32_t k = 0; k < count; k += count / 32 + 1) {
        taken++;
        vy_vec3 offset = vy_sub(ds_position_of(points[k]), ds_position_of(*points));
        sum = vy_add(sum, offset);
        squares = vy_add(squares, vy_mul(offset, offset));
    }
    return vy_sub(squares, vy_scale(vy_mul(sum, sum), 1 / taken));
}

static uint32_t widest_axis(vy_vec3 spread) {
    uint32_t axis = spread.y > spread.x;
    return spread.z > vy_max(spread.x, spread.y) ? 2 : axis;
}

static ds_point center_of(const ds_point *points, uint32_t first, uint32_t count) {
    vy_vec3 origin = ds_position_of(points[first]), sum = {0};
    for (uint32_t k = 1; k < count; k++) sum = vy_add(sum, vy_sub(ds_position_of(points[first + k]), origin));
    return ds_point_at(vy_add(origin, vy_scale(sum, 1 / (float)count)), first);
}

static float squared_path(ds_point from, ds_point to) {
    return vy_length_squared(vy_sub(ds_position_of(from), ds_position_of(to)));
}

/* Both are turned askew, since the points of a picture lie in rows, and a cut along one would part near neighbours. */
static void load(ds_matching *self) {
    vy_quat askew = vy_quat_axis_angle(vy_normalize(vy_v3(3, 2, 10)), 0.2F);
    self->first_cost = 0;
    for (uint32_t k = 0; k < self->count; k++) {
        self->drones[k] = ds_point_at(vy_quat_rotate(askew, ds_position_of(self->drones[k])), k);
        self->places[k] = ds_point_at(vy_quat_rotate(askew, ds_position_of(self->places[k])), k);
        self->first_cost += squared_path(self->drones[k], self->places[k]);
    }
    self->to[0].id = 0;
}

static void halve(const ds_matching *self, uint32_t task) {
    uint32_t half = self->step.block, points = points_to_halve(self->step);
    uint32_t end = smaller(task * points + points, self->count);
    for (uint32_t drone = task * points; drone + half < end; drone += 2 * half) {
        uint32_t place = self->to[drone].id, count = smaller(2 * half, end - drone);
        uint32_t axis =
            widest_axis(vy_add(spread_of(self->drones + drone, count), spread_of(self->places + place, count)));
        ds_split(self->drones + drone, count, half, axis, self->spare + drone);
        ds_split(self->places + place, count, half, axis, self->spare + drone);
        self->from[drone] = center_of(self->drones, drone, half);
        self->to[drone] = center_of(self->places, place, half);
        self->from[drone + half] = center_of(self->drones, drone + half, count - half);
        self->to[drone + half] = center_of(self->places, place + half, count - half);
    }
}

static uint32_t seed_of(step at) {
    return vy_hash2(at.block, at.pass);
}

static void find_middles(const ds_matching *self, uint32_t task) {
    uint32_t seed = seed_of(self->step), block = self->step.block;
    vy_quat turn = vy_quat_axis_turns(vy_random_direction(seed, 0), vy_random(seed, 1));
    for (uint32_t k = task * TASK_POINTS; k < smaller((task + 1) * TASK_POINTS, self->count / block); k++) {
        vy_vec3 twice = vy_add(ds_position_of(self->from[k * block]), ds_position_of(self->to[k * block]));
        self->middles[k] = ds_point_at(vy_quat_rotate(turn, twice), k * block);
    }
}

typedef struct range {
    uint32_t first, count;
} range;

/* Between batches that are nearly full, and somewhere in the middle third. */
static uint32_t where_to_cut(const ds_matching *self, range middles) {
    uint32_t batches = divide_up(middles.count, batch_size(self->step, self->count / self->step.block));
    if (batches < 2) return 0;
    uint32_t third = divide_up(batches, 3);
    uint32_t seed = vy_hash2(seed_of(self->step), middles.first);
    return (uint32_t)((uint64_t)middles.count * (third + vy_random_below(seed, batches, batches - 2 * third + 1)) /
                      batches);
}

/* The bits of a task's number say which side of each cut it has. */
static range range_of(const ds_matching *self, uint32_t task) {
    range middles = {0, self->count / self->step.block};
    for (uint32_t bit = self->step.depth; bit > 0; bit--) {
        uint32_t lower = where_to_cut(self, middles);
        middles = task >> (bit - 1) & 1 ? (range){middles.first + lower, middles.count - lower}
                                        : (range){middles.first, lower};
    }
    return middles;
}

static uint32_t cut(const ds_matching *self, range middles) {
    uint32_t lower = where_to_cut(self, middles);
    ds_point *points = self->middles + middles.first;
    if (lower)
        ds_split(points, middles.count, lower, widest_axis(spread_of(points, middles.count)),
                 self->spare + middles.first);
    return lower;
}

/* Not inlined, or each level of `improve` would have these arrays on the stack. */
static __attribute__((noinline)) void improve_batch(const job *work, const ds_point *middles, uint32_t count) {
    const ds_matching *self = work->self;
    ds_batch batch;
    ds_point places[DS_MAX_BATCH];
    uint16_t chosen[DS_MAX_BATCH];
    batch.count = count;
    for (uint32_t k = 0; k < count; k++) {
        places[k] = self->to[middles[k].id];
        for (uint32_t axis = 0; axis < 3; axis++) {
            batch.from[axis][k] = self->from[middles[k].id].at[axis];
            batch.to[axis][k] = places[k].at[axis];
        }
    }
    if (count < 2 || !ds_assign(&batch, work->isa, chosen)) return;
    for (uint32_t k = 0; k < count; k++) self->to[middles[k].id] = places[chosen[k]];
}

static void improve(const job *work, range middles) {
    for (uint32_t lower; (lower = cut(work->self, middles));) {
        improve(work, (range){middles.first, lower});
        middles = (range){middles.first + lower, middles.count - lower};
    }
    improve_batch(work, work->self->middles + middles.first, middles.count);
}

static void keep_places(const ds_matching *self) {
    uint32_t *result = (uint32_t *)self->spare;
    for (uint32_t k = 0; k < self->count; k++) result[k] = k;
}

static void finish(const ds_matching *self) {
    uint32_t *result = (uint32_t *)self->spare;
    double cost = 0;
    for (uint32_t k = 0; k < self->count; k++) {
        ds_point place = self->places[self->to[k].id];
        result[self->drones[k].id] = place.id;
        cost += squared_path(self->drones[k], place);
    }
    if (cost >= self->first_cost) keep_places(self);
}

static void run_task(void *user, uint32_t number, uint32_t worker) {
    (void)worker;
    const job *work = user;
    const ds_matching *self = work->self;
    uint32_t task = self->task + number;
    switch (self->step.kind) {
    case HALVE: halve(self, task); break;
    case FIND_MIDDLES: find_middles(self, task); break;
    case CUT: cut(self, range_of(self, task)); break;
    default: improve(work, range_of(self, task));
    }
}

ds_matching ds_matching_begin(ds_point *memory, uint32_t count) {
    size_t size = count;
    return (ds_matching){.count = count,
                         .drones = memory,
                         .places = memory + size,
                         .from = memory + 2 * size,
                         .to = memory + 3 * size,
                         .middles = memory + 4 * size,
                         .spare = memory + 5 * size,
                         .step = first_step(count)};
}

uint64_t ds_matching_work(uint32_t count) {
    uint64_t work = 0;
    for (step at = first_step(count); at.kind != DONE; at = next_step(at, count)) work += work_of(at, count);
    return work;
}

void ds_matching_advance(ds_matching *self, uint32_t parts, uint32_t whole, vy_pool *pool, vy_isa isa) {
    uint64_t goal = ds_matching_work(self->count) * parts / whole;
    while (self->step.kind != DONE && self->work_done < goal) {
        uint64_t work = work_of(self->step, self->count);
        uint32_t tasks = tasks_of(self->step, self->count);
        uint64_t wanted = goal - self->work_done;
        uint32_t end = wanted < work ? (uint32_t)(wanted * tasks / work) : tasks;
        if (end <= self->task) return;
        if (self->step.kind == LOAD) {
            load(self);
        } else if (self->step.kind == FINISH) {
            finish(self);
        } else {
            vy_pool_run(pool, end - self->task, run_task, &(job){self, isa});
        }
        self->task = end % tasks;
        if (self->task) return;
        self->work_done += work;
        self->step = next_step(self->step, self->count);
        /* Drones that stand on their places already cost nothing. */
        if (self->first_cost == 0) {
            keep_places(self);
            self->step.kind = DONE;
        }
    }
}
