#include "instances.h"

#include <stdio.h>
#include <stdlib.h>

enum { VERTEX, POSITION, ROTATION, SCALE, COLOR }; /* attribute locations, as in scene.glsl */

/* Where a bin's instances lie. */
typedef struct range {
    GLuint buffer;
    uint32_t first, count, pieces;
} range;

void rd_instances_init(rd_instances *instances) {
    rd_geometry *geometry = &instances->geometry;
    rd_geometry_build(geometry);
    glGenBuffers(1, &instances->written.buffer);
    glGenBuffers(1, &instances->added.buffer);
    glGenBuffers(1, &instances->gathered);
    glGenBuffers(1, &instances->vertices);
    glGenBuffers(1, &instances->indices);
    glGenVertexArrays(1, &instances->point_layout);
    glGenVertexArrays(1, &instances->mesh_layout);

    glBindVertexArray(instances->mesh_layout);
    glBindBuffer(GL_ARRAY_BUFFER, instances->vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof geometry->vertices, geometry->vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, instances->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof geometry->indices, geometry->indices, GL_STATIC_DRAW);
    rd_attribute(VERTEX, 3, GL_FLOAT, sizeof(vy_vec3), 0);
    for (GLuint location = POSITION; location <= COLOR; location++) glVertexAttribDivisor(location, 1);
}

void rd_instances_free(rd_instances *instances) {
    const GLuint buffers[] = {instances->written.buffer, instances->added.buffer, instances->gathered,
                              instances->vertices, instances->indices};
    glDeleteBuffers(sizeof buffers / sizeof *buffers, buffers);
    glDeleteVertexArrays(1, &instances->mesh_layout);
    glDeleteVertexArrays(1, &instances->point_layout);
    for (int bin = 0; bin < RD_BIN_COUNT; bin++) glDeleteProgram(instances->programs[bin]);
    free(instances->written.batch.runs);
    free(instances->added.batch.runs);
    free(instances->written.staging);
    free(instances->added.staging);
    free(instances->pending.items);
}

static GLsizeiptr bytes_of(uint32_t rows) {
    return (GLsizeiptr)rows * (GLsizeiptr)sizeof(rd_packed);
}

/* False if the contents were lost. */
static bool unmap(rd_stream *stream) {
    if (!stream->batch.instances) return true;
    glBindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    bool kept = rd_gl_unmap(stream->batch.instances, bytes_of(stream->batch.rows));
    stream->batch.instances = NULL;
    stream->batch.rows = 0;
    return kept;
}

static vy_status map(rd_stream *stream, size_t rows, vy_error *error) {
    rd_batch *batch = &stream->batch;
    unmap(stream); /* in case the last frame was abandoned */
    batch->run_count = 0;
    batch->misused = false;
    if (!rows) return VY_OK;
    if (rows > RD_MAX_ROWS)
        return rd_fail(error, VY_ERROR_LIMIT, NULL, "cannot draw %zu instances; the limit is %d", rows, RD_MAX_ROWS);
    glBindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    if (rows > stream->capacity) {
        uint32_t capacity = (uint32_t)(rows + rows / 8);
        stream->capacity = 0;
        free(stream->staging);
        stream->staging = NULL;
        free(batch->runs);
        batch->runs = malloc(capacity * sizeof *batch->runs); /* the worst case; few of its pages are touched */
        if (!batch->runs) return rd_fail_memory(error);
        glBufferData(GL_ARRAY_BUFFER, bytes_of(capacity), NULL, GL_STREAM_DRAW);
        stream->capacity = capacity;
    }
    batch->instances = rd_gl_map(bytes_of(stream->capacity), &stream->staging);
    if (!batch->instances) {
        stream->capacity = 0;
        return rd_fail(error, VY_ERROR_MEMORY, NULL, "OpenGL has no room for %zu instances", rows);
    }
    batch->rows = (uint32_t)rows;
    return VY_OK;
}

vy_status rd_instances_begin(rd_instances *instances, const rd_packer *packer, uint32_t rows, vy_error *error) {
    instances->packer = *packer;
    rd_array_clear(&instances->pending);
    return map(&instances->written, rows, error);
}

static void pack_pending(rd_instances *instances) {
    enum { GROUP = 256 };
    const rd_instance *pending = instances->pending.items;
    for (uint32_t first = 0; first < instances->pending.count; first += GROUP) {
        float position[3][GROUP], rotation[4][GROUP], color[3][GROUP], scale[3][GROUP];
        uint32_t shaders[GROUP], meshes[GROUP], n = 0;
        for (; n < GROUP && first + n < instances->pending.count; n++) {
            const rd_instance *one = &pending[first + n];
            vy_quat q = one->rotation;
            vy_vec3 s = one->scale.x == 0 && one->scale.y == 0 && one->scale.z == 0 ? (vy_vec3){1, 1, 1} : one->scale;
            position[0][n] = one->position.x, position[1][n] = one->position.y, position[2][n] = one->position.z;
            rotation[0][n] = q.x, rotation[1][n] = q.y, rotation[2][n] = q.z, rotation[3][n] = q.w;
            color[0][n] = one->color.r, color[1][n] = one->color.g, color[2][n] = one->color.b;
            scale[0][n] = s.x, scale[1][n] = s.y, scale[2][n] = s.z;
            shaders[n] = one->shader;
            meshes[n] = one->mesh;
        }
        rd_pack(&instances->packer, &instances->added.batch, first,
                &(rd_rows){.count = n,
                           .position = {position[0], position[1], position[2]},
                           .rotation = {rotation[0], rotation[1], rotation[2], rotation[3]},
                           .colors = {color[0], color[1], color[2]},
                           .scales = {scale[0], scale[1], scale[2]},
                           .shaders = shaders,
                           .meshes = meshes});
    }
}

static int compare_runs(const void *left, const void *right) {
    const rd_run *a = left, *b = right;
    if (a->bin != b->bin) return a->bin < b->bin ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Sorting takes thread timing out of the picture. Runs that touch are joined. */
static void sort_runs(rd_stream *stream, range *bins) {
    rd_run *runs = stream->batch.runs;
    uint32_t count = stream->batch.run_count, kept = 0;
    if (count) qsort(runs, count, sizeof *runs, compare_runs);
    for (uint32_t i = 0; i < count; i++) {
        rd_run run = runs[i];
        range *bin = &bins[run.bin];
        bin->count += run.count;
        if (kept && runs[kept - 1].bin == run.bin && runs[kept - 1].first + runs[kept - 1].count == run.first) {
            runs[kept - 1].count += run.count;
        } else {
            runs[kept++] = run;
            *bin = (range){stream->buffer, run.first, bin->count, bin->pieces + 1};
        }
    }
    stream->batch.run_count = kept;
}

/* A bin in one piece is drawn where it lies. The GPU copies the pieces of the others together. */
static void gather(rd_instances *instances, range *bins) {
    rd_stream *streams[] = {&instances->written, &instances->added};
    for (int s = 0; s < 2; s++) sort_runs(streams[s], bins);

    uint32_t next[RD_BIN_COUNT] = {0}, total = 0;
    for (int bin = 0; bin < RD_BIN_COUNT; bin++) {
        if (bins[bin].pieces < 2) continue;
        bins[bin].buffer = instances->gathered;
        bins[bin].first = next[bin] = total;
        total += bins[bin].count;
    }
    if (!total) return;
    glBindBuffer(GL_COPY_WRITE_BUFFER, instances->gathered);
    if (total > instances->gathered_capacity) {
        instances->gathered_capacity = total + total / 8;
        glBufferData(GL_COPY_WRITE_BUFFER, bytes_of(instances->gathered_capacity), NULL, GL_STREAM_COPY);
    }
    for (int s = 0; s < 2; s++) {
        glBindBuffer(GL_COPY_READ_BUFFER, streams[s]->buffer);
        for (uint32_t i = 0; i < streams[s]->batch.run_count; i++) {
            rd_run run = streams[s]->batch.runs[i];
            if (bins[run.bin].pieces < 2) continue;
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, bytes_of(run.first), bytes_of(next[run.bin]),
                                bytes_of(run.count));
            next[run.bin] += run.count;
        }
    }
}

static vy_status use_program(rd_instances *instances, int level, int mesh, int shader, vy_error *error) {
    /* Levels that differ only in their triangles share a program. */
    if (level == RD_LEVEL_MIDDLE || (level == RD_LEVEL_FAR && mesh != RD_CUBE)) level = RD_LEVEL_NEAR;
    const unsigned char *source = level == RD_LEVEL_POINT ? rd_embedded_point_glsl
                                  : mesh == RD_CUBE       ? rd_embedded_cube_glsl
                                                          : rd_embedded_mesh_glsl;
    char defines[96];
    (void)snprintf(defines, sizeof defines, "#define SHADER %d\n#define MESH %d\n#define FAR %d\n", shader, mesh,
                   level == RD_LEVEL_FAR);
    return rd_program_use(&instances->programs[RD_BIN(level, mesh, shader)], source, defines, error);
}

static void draw_bin(rd_instances *instances, int level, int mesh, range bin) {
    bool points = level == RD_LEVEL_POINT;
    size_t start = (size_t)bytes_of(bin.first);
    glBindVertexArray(points ? instances->point_layout : instances->mesh_layout);
    glBindBuffer(GL_ARRAY_BUFFER, bin.buffer);
    rd_attribute(POSITION, 3, GL_FLOAT, sizeof(rd_packed), start + offsetof(rd_packed, position));
    rd_attribute(ROTATION, 4, GL_SHORT, sizeof(rd_packed), start + offsetof(rd_packed, rotation));
    rd_attribute(SCALE, 4, GL_HALF_FLOAT, sizeof(rd_packed), start + offsetof(rd_packed, scale));
    rd_attribute(COLOR, 4, GL_UNSIGNED_BYTE, sizeof(rd_packed), start + offsetof(rd_packed, color));
    if (points) {
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        glDrawArrays(GL_POINTS, 0, (GLsizei)bin.count);
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        instances->stats.points += bin.count;
    } else {
        /* The half cube has no back faces, and flat meshes show both sides. */
        if (mesh == RD_SPHERE) glEnable(GL_CULL_FACE);
        size_t first = instances->geometry.parts[mesh][level].first * sizeof(uint16_t);
        glDrawElementsInstanced(GL_TRIANGLES, instances->geometry.parts[mesh][level].count, GL_UNSIGNED_SHORT,
                                (const void *)first, (GLsizei)bin.count);
        glDisable(GL_CULL_FACE);
    }
    instances->stats.drawn += bin.count;
    instances->stats.draws++;
}

vy_status rd_instances_draw(rd_instances *instances, vy_error *error) {
    instances->stats = (rd_stats){0};
    instances->lost = !unmap(&instances->written);
    if (instances->written.batch.misused)
        return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "rd_write was given more rows than rd_frame.rows has room for");
    if (instances->pending.failed) return rd_fail_memory(error);
    vy_status status = map(&instances->added, instances->pending.count, error);
    if (status) return status;
    pack_pending(instances);
    instances->lost |= !unmap(&instances->added);
    if (instances->lost) return VY_OK;

    range bins[RD_BIN_COUNT] = {0};
    gather(instances, bins);
    for (int bin = 0; bin < RD_BIN_COUNT; bin++) {
        if (!bins[bin].count) continue;
        int shader = bin % RD_SHADER_COUNT, mesh = bin / RD_SHADER_COUNT % RD_MESH_COUNT;
        int level = bin / (RD_SHADER_COUNT * RD_MESH_COUNT);
        status = use_program(instances, level, mesh, shader, error);
        if (status) return status;
        draw_bin(instances, level, mesh, bins[bin]);
    }
    return VY_OK;
}
