/* Turns columns into instances: culls, picks a level of detail, packs and sorts. Uses no OpenGL. */
#ifndef RENDER_PACK_H
#define RENDER_PACK_H

#include <stdatomic.h>

#include "render/renderer.h"
#include "view.h"

typedef enum rd_level { RD_LEVEL_NEAR, RD_LEVEL_MIDDLE, RD_LEVEL_FAR, RD_LEVEL_POINT, RD_LEVEL_COUNT } rd_level;

/* A bin is one draw call. Nearer levels are drawn first, so that the depth test spares work. */
enum { RD_BIN_COUNT = RD_LEVEL_COUNT * RD_MESH_COUNT * RD_SHADER_COUNT };
#define RD_BIN(level, mesh, shader) (((level)*RD_MESH_COUNT + (mesh)) * RD_SHADER_COUNT + (shader))

typedef struct rd_packed {
    float position[3];    /* relative to the eye */
    uint32_t rotation[2]; /* four signed 16-bit fractions */
    uint32_t scale[2];    /* three half floats */
    uint32_t color;
} rd_packed;
_Static_assert(sizeof(rd_packed) == 32, "two instances fill a cache line");

/* Neighbouring instances of one bin. */
typedef struct rd_run {
    uint32_t bin, first, count;
} rd_run;

/* Each call owns its range of `instances`, and notes there which bin went where. Only the order of `runs` depends on
 * timing. */
typedef struct rd_batch {
    rd_packed *instances;
    rd_run *runs;
    uint32_t rows; /* the length of both */
    atomic_uint run_count;
    atomic_bool misused;
} rd_batch;

typedef struct rd_packer {
    rd_view view;
    bool culling, lod;
} rd_packer;

void rd_pack(const rd_packer *packer, rd_batch *batch, uint32_t offset, const rd_rows *rows);

#endif
