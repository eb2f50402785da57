/* Every mesh at every level, in one vertex buffer and one index buffer. */
#ifndef RENDER_MESH_H
#define RENDER_MESH_H

#include "pack.h"

enum { RD_MAX_VERTICES = 1024, RD_MAX_INDICES = 4608 };

/* A vertex is a position alone: shaders work out the normal. */
typedef struct rd_geometry {
    vy_vec3 vertices[RD_MAX_VERTICES];
    uint16_t indices[RD_MAX_INDICES];
    uint16_t vertex_count, index_count;
    struct {
        uint16_t first, count; /* of indices */
    } parts[RD_MESH_COUNT][RD_LEVEL_POINT];
} rd_geometry;

/* `geometry` starts all zero. */
void rd_geometry_build(rd_geometry *geometry);

#endif
