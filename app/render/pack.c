#include "pack.h"

#include <math.h>
#include <string.h>

#include "support.h"

/* Rows are sorted a chunk at a time, and packed a strip at a time. Both lie on the stack, in 45 KB: a thread in a
 * browser has 64. */
enum { CHUNK = 1024, STRIP = 256, CULLED = RD_BIN_COUNT };

/* Levels change at these bounding radii, in pixels. Below SPRITE a ball is a point that is shaded as a ball. */
#define NEAR_PIXELS 40.0f
#define MIDDLE_PIXELS 14.0f
#define SPRITE_PIXELS 10.0f
#define DOT_PIXELS 1.0f

/* The range of a normal half float. */
#define MIN_SCALE 6.2e-5f
#define MAX_SCALE 65504.0f

/* A strip's input, with no null columns. */
typedef struct columns {
    const float *position[3], *velocity[3], *rotation[4], *color[3], *scale[3];
    const uint32_t *shader, *mesh;
    float time_offset;
} columns;

/* Stand-ins for the columns that the caller left out. */
typedef struct constants {
    float zero[STRIP], color[3][STRIP], scale[3][STRIP];
    uint32_t shader[STRIP], mesh[STRIP];
} constants;

typedef struct chunk {
    rd_packed instances[CHUNK];
    uint32_t bins[CHUNK];
} chunk;

VY_INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

VY_INLINE uint32_t half_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits - ((127u - 15u) << 23) + (1u << 12)) >> 13;
}

/* Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. */
VY_INLINE uint32_t round_to_16_bits(float value) {
    value += 12582912.0f;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & 0xFFFF;
}

static inline __attribute__((always_inline)) void pack_strip(const rd_packer *packer, const columns *source,
                                                             uint32_t count, rd_packed *restrict instances,
                                                             uint32_t *restrict bins) {
    const rd_view view = packer->view;
    const columns in = *source;
    const int keep_all = !packer->culling, lod = packer->lod;
    const float w_slope = view.perspective, w_intercept = !view.perspective;
    /* A ball touches a side plane when its centre is this many radii beyond it, measured across the view. */
    const float reach_x = hypotf(1, w_slope * view.half_width), reach_y = hypotf(1, w_slope * view.half_height);

#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < count; i++) {
        float x = in.position[0][i] - view.eye[0] + in.velocity[0][i] * in.time_offset;
        float y = in.position[1][i] - view.eye[1] + in.velocity[1][i] * in.time_offset;
        float z = in.position[2][i] - view.eye[2] + in.velocity[2][i] * in.time_offset;
        float sx = rd_clamp(fabsf(in.scale[0][i]), MIN_SCALE, MAX_SCALE);
        float sy = rd_clamp(fabsf(in.scale[1][i]), MIN_SCALE, MAX_SCALE);
        float sz = rd_clamp(fabsf(in.scale[2][i]), MIN_SCALE, MAX_SCALE);
        uint32_t mesh = in.mesh[i], shader = in.shader[i];

        float longest = larger(larger(sx, sy), mesh <= RD_SPHERE ? sz : 0);
        float diagonal = sqrtf(sx * sx + sy * sy + sz * sz);
        float radius = larger(longest, diagonal * (float)(mesh == RD_CUBE));

        float across = fabsf(x * view.right[0] + y * view.right[1] + z * view.right[2]);
        float above = fabsf(x * view.up[0] + y * view.up[1] + z * view.up[2]);
        float depth = x * view.forward[0] + y * view.forward[1] + z * view.forward[2];
        float w = depth * w_slope + w_intercept;
        float beyond_x = across - w * view.half_width, beyond_y = above - w * view.half_height;
        float bound = radius * 1.01f + fabsf(w) / view.pixels; /* room for rounding, here and in the rasteriser */
        int visible = (beyond_x < bound * reach_x) & (beyond_y < bound * reach_y) & (depth + bound > RD_NEAR) &
                      (depth - bound < RD_FAR);

        /* A point vanishes whole when its centre is clipped, so what straddles an edge stays a mesh. */
        int centre_inside = (beyond_x < 0) & (beyond_y < 0) & (depth - radius > RD_NEAR);
        int is_ball = (mesh == RD_SPHERE) & (sx + sy + sz > 2.95f * longest);
        float pixels = radius * view.pixels, distance = fabsf(w);
        int point = centre_inside & (pixels < (is_ball ? SPRITE_PIXELS : DOT_PIXELS) * distance);
        int level = ((pixels < NEAR_PIXELS * distance) + (pixels < MIDDLE_PIXELS * distance) + point) & -lod;
        int drawable = (mesh < RD_MESH_COUNT) & (shader < RD_SHADER_COUNT) & (longest > MIN_SCALE) &
                       (fabsf(x) + fabsf(y) + fabsf(z) < INFINITY);
        bins[i] = drawable & (visible | keep_all) ? RD_BIN((uint32_t)level, mesh, shader) : CULLED;

        /* The small addition makes a zero quaternion the identity. */
        float qx = in.rotation[0][i], qy = in.rotation[1][i], qz = in.rotation[2][i], qw = in.rotation[3][i] + 1e-15f;
        float unit = 32767 / sqrtf(qx * qx + qy * qy + qz * qz + qw * qw);

        rd_packed *packed = &instances[i];
        packed->position[0] = x;
        packed->position[1] = y;
        packed->position[2] = z;
        packed->rotation[0] = round_to_16_bits(qx * unit) | round_to_16_bits(qy * unit) << 16;
        packed->rotation[1] = round_to_16_bits(qz * unit) | round_to_16_bits(qw * unit) << 16;
        packed->scale[0] = half_of(sx) | half_of(sy) << 16;
        packed->scale[1] = half_of(sz);
        packed->color = rd_pack_color(in.color[0][i], in.color[1][i], in.color[2][i], 255);
    }
}

#if VY_DISPATCH
VY_TARGET_AVX2 static void pack_avx2(const rd_packer *packer, const columns *in, uint32_t count, rd_packed *instances,
                                     uint32_t *bins) {
    pack_strip(packer, in, count, instances, bins);
}
#endif

static void pack_best(const rd_packer *packer, const columns *in, uint32_t count, rd_packed *instances,
                      uint32_t *bins) {
#if VY_DISPATCH
    if (vy_isa_supported(VY_ISA_AVX2)) {
        pack_avx2(packer, in, count, instances, bins);
        return;
    }
#endif
    pack_strip(packer, in, count, instances, bins);
}

/* A counting sort into the mapped buffer, which is only ever written: reading it back can be very slow. */
static void scatter(rd_batch *batch, uint32_t first, const chunk *packed, uint32_t count) {
    uint32_t next[RD_BIN_COUNT + 1] = {0};
    for (uint32_t i = 0; i < count; i++) next[packed->bins[i]]++;
    for (uint32_t bin = 0; bin < RD_BIN_COUNT; bin++) {
        rd_run run = {bin, first, next[bin]};
        if (!run.count) continue;
        uint32_t slot = atomic_fetch_add_explicit(&batch->run_count, 1, memory_order_relaxed);
        if (slot < batch->rows)
            batch->runs[slot] = run;
        else
            batch->misused = true; /* only ranges that overlap make more runs than rows */
        next[bin] = first;
        first += run.count;
    }
    rd_packed *instances = batch->instances;
    for (uint32_t i = 0; i < count; i++)
        if (packed->bins[i] != CULLED) instances[next[packed->bins[i]]++] = packed->instances[i];
}

static void fill(float *column, float value, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) column[i] = value;
}

static void fill_constants(constants *fixed, const rd_rows *rows, uint32_t count) {
    bool unscaled = rows->scale.x == 0 && rows->scale.y == 0 && rows->scale.z == 0;
    const float color[] = {rows->color.r, rows->color.g, rows->color.b};
    const float scale[] = {rows->scale.x, rows->scale.y, rows->scale.z};
    fill(fixed->zero, 0, count);
    for (int axis = 0; axis < 3; axis++) {
        if (!rows->colors[axis]) fill(fixed->color[axis], color[axis], count);
        if (!rows->scales[axis]) fill(fixed->scale[axis], unscaled ? 1 : scale[axis], count);
    }
    for (uint32_t i = 0; i < count; i++) {
        fixed->shader[i] = rows->shader;
        fixed->mesh[i] = rows->mesh;
    }
}

static const float *column_or(const float *column, uint32_t first, const float *otherwise) {
    return column ? column + first : otherwise;
}

static columns columns_from(const rd_rows *rows, uint32_t first, const constants *fixed) {
    columns in = {.shader = rows->shaders ? rows->shaders + first : fixed->shader,
                  .mesh = rows->meshes ? rows->meshes + first : fixed->mesh,
                  .time_offset = rows->time_offset};
    for (int axis = 0; axis < 3; axis++) {
        in.position[axis] = column_or(rows->position[axis], first, fixed->zero);
        in.velocity[axis] = column_or(rows->velocity[axis], first, fixed->zero);
        in.color[axis] = column_or(rows->colors[axis], first, fixed->color[axis]);
        in.scale[axis] = column_or(rows->scales[axis], first, fixed->scale[axis]);
    }
    for (int axis = 0; axis < 4; axis++) in.rotation[axis] = column_or(rows->rotation[axis], first, fixed->zero);
    return in;
}

void rd_pack(const rd_packer *packer, rd_batch *batch, uint32_t offset, const rd_rows *rows) {
    if (offset > batch->rows || rows->count > batch->rows - offset) {
        batch->misused = true;
        return;
    }
    constants fixed;
    chunk packed;
    fill_constants(&fixed, rows, rows->count < STRIP ? rows->count : STRIP);
    for (uint32_t first = 0; first < rows->count; first += CHUNK) {
        uint32_t count = rows->count - first < CHUNK ? rows->count - first : CHUNK;
        for (uint32_t at = 0; at < count; at += STRIP) {
            columns in = columns_from(rows, first + at, &fixed);
            pack_best(packer, &in, count - at < STRIP ? count - at : STRIP, packed.instances + at, packed.bins + at);
        }
        scatter(batch, offset + first, &packed, count);
    }
}
