#include "mesh.h"

#include <assert.h>
#include <math.h>

#include "support.h"

static void vertex(rd_geometry *geometry, float x, float y, float z) {
    assert(geometry->vertex_count < RD_MAX_VERTICES);
    geometry->vertices[geometry->vertex_count++] = (vy_vec3){x, y, z};
}

static void triangle(rd_geometry *geometry, int a, int b, int c) {
    assert(geometry->index_count + 3 <= RD_MAX_INDICES);
    geometry->indices[geometry->index_count++] = (uint16_t)a;
    geometry->indices[geometry->index_count++] = (uint16_t)b;
    geometry->indices[geometry->index_count++] = (uint16_t)c;
}

/* The three faces round one corner; cube.glsl mirrors them towards the eye. Both triangles of a face end on the vertex
 * across from that corner, which gives the face its flat values. */
static void half_cube(rd_geometry *geometry) {
    static const float ring[6][3] = {{1, 1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}, {-1, 1, 1}, {-1, 1, -1}};
    int corner = geometry->vertex_count, first = corner + 1;
    vertex(geometry, 1, 1, 1);
    for (int i = 0; i < 6; i++) vertex(geometry, ring[i][0], ring[i][1], ring[i][2]);
    for (int i = 1; i < 6; i += 2) {
        triangle(geometry, corner, first + i - 1, first + i);
        triangle(geometry, first + (i + 1) % 6, corner, first + i);
    }
}

/* Round shapes are a little larger than 1, so that every level covers the same area and none pops. The margin that
 * culling leaves allows for it. */
static void sphere(rd_geometry *geometry, int segments) {
    float radius = 1 + 4.4f / (float)(segments * segments);
    int rings = segments / 2 - 1, north = geometry->vertex_count, south = north + 1, first = north + 2;
    vertex(geometry, 0, radius, 0);
    vertex(geometry, 0, -radius, 0);
    for (int ring = 0; ring < rings; ring++) {
        float polar = RD_PI * (float)(ring + 1) / (float)(rings + 1);
        for (int i = 0; i < segments; i++) {
            float azimuth = 2 * RD_PI * (float)i / (float)segments;
            float girth = radius * sinf(polar);
            vertex(geometry, girth * sinf(azimuth), radius * cosf(polar), girth * cosf(azimuth));
            int here = first + ring * segments + i, next = first + ring * segments + (i + 1) % segments;
            triangle(geometry, ring ? here - segments : north, here, next);
            if (ring) triangle(geometry, here - segments, next, next - segments);
            if (ring == rings - 1) triangle(geometry, south, next, here);
        }
    }
}

static void polygon(rd_geometry *geometry, int sides, float radius) {
    int first = geometry->vertex_count;
    for (int i = 0; i < sides; i++) {
        float angle = 2 * RD_PI * (float)i / (float)sides;
        vertex(geometry, radius * cosf(angle), radius * sinf(angle), 0);
        if (i >= 2) triangle(geometry, first, first + i - 1, first + i);
    }
}

static void disc(rd_geometry *geometry, int sides) {
    float step = 2 * RD_PI / (float)sides;
    polygon(geometry, sides, sqrtf(step / sinf(step)));
}

void rd_geometry_build(rd_geometry *geometry) {
    static const int sphere_segments[] = {32, 18, 12}, disc_sides[] = {96, 28, 16};
    for (int mesh = 0; mesh < RD_MESH_COUNT; mesh++) {
        for (int level = 0; level < RD_LEVEL_POINT; level++) {
            uint16_t first = geometry->index_count;
            switch (mesh) {
            case RD_CUBE: half_cube(geometry); break;
            case RD_SPHERE: sphere(geometry, sphere_segments[level]); break;
            case RD_DISC: disc(geometry, disc_sides[level]); break;
            default: polygon(geometry, 3, 1); break;
            }
            geometry->parts[mesh][level].first = first;
            geometry->parts[mesh][level].count = geometry->index_count - first;
        }
    }
}
