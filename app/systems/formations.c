#include "systems/common.h"

/* The loader refuses a formation with no points, but a snapshot may name any file. */
VY_INLINE uint32_t point_count(const show_Formation *formation) {
    return formation ? formation->points.count : 0;
}

VY_INLINE vy_vec3 along_path(const show_FormationPoint *points, uint32_t edges, uint32_t rank, uint32_t drones) {
    if (!edges || rank == drones - 1) return points[edges].position;
    uint32_t each = drones / edges;
    uint32_t fuller_edges = drones % edges;
    bool on_fuller = rank < fuller_edges * (each + 1);
    uint32_t on_edge = each + on_fuller;
    uint32_t place = on_fuller ? rank : rank - fuller_edges;
    const show_FormationPoint *edge = &points[place / on_edge];
    return vy_mix(edge[0].position, edge[1].position, (float)(place % on_edge) / (float)on_edge);
}

SHOW_SYSTEM(SpreadAlongWireframe) {
    const show_Formation *formation = in->formation_component_wireframe.file;
    if (!point_count(formation)) return;
    vy_vec3 place = along_path(formation->points.items, formation->points.count - 1, in->drones.rank, in->drones.count);
    out->formation_component_wireframe.place = vy_scale(place, in->formation_component_wireframe.scale);
}

SHOW_SYSTEM(TargetWireframe) {
    out->target.value = in->formation_component_wireframe.place;
}

SHOW_SYSTEM(SpreadOverPointCloud) {
    const show_Formation *formation = in->formation_component_point_cloud.file;
    uint32_t points = point_count(formation);
    if (!points) return;
    uint32_t index = in->drones.count < points ? (uint32_t)((uint64_t)in->drones.rank * points / in->drones.count)
                                               : in->drones.rank % points;
    const show_FormationPoint *point = &formation->points.items[index];
    out->formation_component_point_cloud.place = vy_scale(point->position, in->formation_component_point_cloud.scale);
    out->formation_component_point_cloud.color = rgb(point->color);
}

SHOW_SYSTEM(TargetPointCloud) {
    out->target.value = in->formation_component_point_cloud.place;
    out->material.color = in->formation_component_point_cloud.color;
}

SHOW_SYSTEM(ExpireOrbit) {
    if (has_expired(in->orbit.age, in->orbit.duration)) out->remove_orbit(out);
}

/* The turned axes are the same for every row, so only the sum at the end is in the loop. */
SHOW_SYSTEM(ApplyOrbit) {
    vy_quat turn = vy_quat_axis_turns(in->orbit.axis, vy_turns(in->orbit.age * in->orbit.speed * VY_TURNS_PER_RADIAN));
    vy_vec3 x = vy_quat_rotate(turn, vy_v3(1, 0, 0));
    vy_vec3 y = vy_quat_rotate(turn, vy_v3(0, 1, 0));
    vy_vec3 z = vy_quat_rotate(turn, vy_v3(0, 0, 1));
    vy_vec3 target = out->target.value;
    out->target.value = vy_add(vy_add(vy_scale(x, target.x), vy_scale(y, target.y)), vy_scale(z, target.z));
}
