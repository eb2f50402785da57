#include "cli/dump.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/file.h"

static void write_row(FILE *file, const vy_world *world, uint32_t id, vy_entity drone) {
    show_Transform transform = {0};
    show_Velocity velocity = {0};
    show_Material material = {0};
    show_Transform_get(world, drone, &transform);
    show_Velocity_get(world, drone, &velocity);
    show_Material_get(world, drone, &material);
    vy_vec3 p = transform.position;
    vy_vec3 v = velocity.value;
    vy_quat q = transform.rotation;
    vy_vec3 c = material.color;
    const float values[] = {p.x, p.y, p.z, v.x, v.y, v.z, q.x, q.y, q.z, q.w, c.x, c.y, c.z};
    fprintf(file, "%u", id);
    for (size_t k = 0; k < sizeof values / sizeof *values; k++) fprintf(file, ",%.9g", values[k]);
    fputc('\n', file);
}

static bool write_rows(FILE *file, const void *user) {
    const vy_world *world = user;
    uint32_t count = vy_world_entities(world);
    vy_entity *drones = malloc(((size_t)count + 1) * sizeof *drones);
    count = drones ? vy_query_in_order(world, &show_Swarm, 0, drones, count) : 0;
    fputs("id,x,y,z,vx,vy,vz,qx,qy,qz,qw,r,g,b\n", file);
    for (uint32_t k = 0; k < count && !ferror(file); k++) write_row(file, world, k, drones[k]);
    bool written = drones && !ferror(file);
    free(drones);
    return written;
}

bool ds_dump(const vy_world *world, const char *path) {
    return vy_file_replace(path, write_rows, world) == VY_OK;
}
