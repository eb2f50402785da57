/* The instance buffers, and one draw for each bin. */
#ifndef RENDER_INSTANCES_H
#define RENDER_INSTANCES_H

#include "mesh.h"
#include "program.h"
#include "support.h"

/* A buffer that is mapped while it is being filled. */
typedef struct rd_stream {
    rd_batch batch;
    GLuint buffer;
    uint32_t capacity;
    void *staging; /* see rd_gl_map */
} rd_stream;

typedef struct rd_instances {
    rd_packer packer;
    rd_stream written, added; /* by rd_write, and by rd_add */
    rd_array pending;         /* of rd_instance, until the frame ends */
    GLuint gathered;          /* bins that were in pieces, made whole */
    uint32_t gathered_capacity;
    rd_geometry geometry;
    GLuint vertices, indices, mesh_layout, point_layout;
    GLuint programs[RD_BIN_COUNT];
    rd_stats stats;
    bool lost; /* the driver lost the last frame's instances, so none was drawn */
} rd_instances;

void rd_instances_init(rd_instances *instances);
void rd_instances_free(rd_instances *instances);
vy_status rd_instances_begin(rd_instances *instances, const rd_packer *packer, uint32_t rows, vy_error *error);
vy_status rd_instances_draw(rd_instances *instances, vy_error *error);

#endif
