/* Where a formation's places are, and how far an orbit has turned them. */
#ifndef DRONESHOW_SYSTEMS_FORMATIONS_H
#define DRONESHOW_SYSTEMS_FORMATIONS_H

#include "systems/timeline.h"

/* What a wireframe and a point cloud have in common. */
typedef struct ds_figure {
    const show_Formation *file;
    float scale;
    vy_vec3 position, rotation;
} ds_figure;

#define DS_FIGURE(formation) \
    ((ds_figure){(formation).file, (formation).scale, (formation).position, (formation).rotation})

/* The loader refuses a formation with no points, but a snapshot may name any file. */
VY_INLINE uint32_t ds_point_count(ds_figure figure) {
    return figure.file ? figure.file->points.count : 0;
}

/* Where a turn takes the three axes. It is the same for every row, so only ds_turn's sum stays in a loop. */
typedef struct ds_axes {
    vy_vec3 x, y, z;
} ds_axes;

VY_INLINE ds_axes ds_axes_of(vy_quat turn) {
    return (ds_axes){vy_quat_rotate(turn, vy_v3(1, 0, 0)), vy_quat_rotate(turn, vy_v3(0, 1, 0)),
                     vy_quat_rotate(turn, vy_v3(0, 0, 1))};
}

VY_INLINE vy_vec3 ds_turn(ds_axes axes, vy_vec3 v) {
    return vy_add(vy_add(vy_scale(axes.x, v.x), vy_scale(axes.y, v.y)), vy_scale(axes.z, v.z));
}

VY_INLINE vy_vec3 ds_turn_back(ds_axes axes, vy_vec3 v) {
    return vy_v3(vy_dot(axes.x, v), vy_dot(axes.y, v), vy_dot(axes.z, v));
}

VY_INLINE ds_axes ds_figure_axes(ds_figure figure) {
    vy_quat about_x = vy_quat_axis_turns(vy_v3(1, 0, 0), figure.rotation.x / 360);
    vy_quat about_y = vy_quat_axis_turns(vy_v3(0, 1, 0), figure.rotation.y / 360);
    vy_quat about_z = vy_quat_axis_turns(vy_v3(0, 0, 1), figure.rotation.z / 360);
    return ds_axes_of(vy_quat_mul(about_z, vy_quat_mul(about_y, about_x)));
}

/* Here and below the figure has a point at least, and `seat` is below `seats`. */
VY_INLINE vy_vec3 ds_along_path(ds_figure figure, uint32_t seat, uint32_t seats) {
    const show_FormationPoint *points = figure.file->points.items;
    uint32_t edges = ds_point_count(figure) - 1;
    if (!edges || seat == seats - 1) return points[edges].position;
    if (seats < edges) return points[(uint64_t)seat * edges / (seats - 1)].position;
    uint32_t each = seats / edges;
    uint32_t fuller_edges = seats % edges;
    bool on_fuller = seat < fuller_edges * (each + 1);
    uint32_t on_edge = each + on_fuller;
    uint32_t place = on_fuller ? seat : seat - fuller_edges;
    const show_FormationPoint *edge = &points[place / on_edge];
    return vy_mix(edge[0].position, edge[1].position, (float)(place % on_edge) / (float)on_edge);
}

VY_INLINE const show_FormationPoint *ds_point_of_cloud(ds_figure figure, uint32_t seat, uint32_t seats) {
    uint32_t points = ds_point_count(figure);
    return &figure.file->points.items[seats < points ? (uint32_t)((uint64_t)seat * points / seats) : seat % points];
}

/* A seat's place before any orbit. `axes` are the figure's. */
VY_INLINE vy_vec3 ds_place(ds_figure figure, ds_axes axes, bool cloud, uint32_t seat, uint32_t seats) {
    vy_vec3 point = cloud ? ds_point_of_cloud(figure, seat, seats)->position : ds_along_path(figure, seat, seats);
    return vy_add(ds_turn(axes, vy_scale(point, figure.scale)), figure.position);
}

/* An orbit that carries on is a tick ahead, since its heading is where the tick before its first left off. */
VY_INLINE vy_quat ds_orbit_turn(show_Orbit orbit, double age) {
    double seconds = orbit.carryOn ? age + 1.0 / DS_TICK_RATE : age;
    if (orbit.duration > 0 && seconds > orbit.duration) seconds = orbit.duration;
    vy_quat turn = vy_quat_axis_turns(orbit.axis, vy_turns(seconds * orbit.speed * VY_TURNS_PER_RADIAN));
    return vy_quat_mul(turn, orbit.heading);
}

/* From a member of `in`, which has more than the component's fields. */
#define DS_ORBIT(orbit) \
    ((show_Orbit){(orbit).axis, (orbit).speed, (orbit).duration, (orbit).center, (orbit).carryOn, (orbit).heading})

#endif
