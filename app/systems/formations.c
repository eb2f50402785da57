#include "systems/formations.h"

#include "systems/common.h"
#include "systems/groups.h"
#include "systems/scratch.h"

/* A drone that has no Seat takes its place among all, in order of spawning. */
#define SEAT(in) ((in)->has_seat ? (in)->seat.index : (in)->drones.rank)
#define SEATS(in) ((in)->has_seat ? (in)->roster.sizes[ds_group_index((in)->seat.group)] : (in)->drones.count)

/* While Morph is matching, the seats are about to change, and that wakes this and its like again. */
SHOW_SYSTEM(SpreadAlongWireframe) {
    ds_figure figure = DS_FIGURE(in->formation_component_wireframe);
    if (!ds_point_count(figure) || SEAT(in) >= SEATS(in) || in->tick < in->morph.launch) return;
    out->formation_component_wireframe.place = vy_scale(ds_along_path(figure, SEAT(in), SEATS(in)), figure.scale);
}

SHOW_SYSTEM(TargetWireframe) {
    ds_figure figure = DS_FIGURE(in->formation_component_wireframe);
    out->target.value =
        vy_add(ds_turn(ds_figure_axes(figure), in->formation_component_wireframe.place), figure.position);
}

SHOW_SYSTEM(SpreadOverPointCloud) {
    ds_figure figure = DS_FIGURE(in->formation_component_point_cloud);
    if (!ds_point_count(figure) || SEAT(in) >= SEATS(in) || in->tick < in->morph.launch) return;
    const show_FormationPoint *point = ds_point_of_cloud(figure, SEAT(in), SEATS(in));
    out->formation_component_point_cloud.place = vy_scale(point->position, figure.scale);
    out->formation_component_point_cloud.color = rgb(point->color);
}

SHOW_SYSTEM(TargetPointCloud) {
    ds_figure figure = DS_FIGURE(in->formation_component_point_cloud);
    out->target.value =
        vy_add(ds_turn(ds_figure_axes(figure), in->formation_component_point_cloud.place), figure.position);
    out->material.color = in->formation_component_point_cloud.color;
}

SHOW_SYSTEM(NoteHeading) {
    if (in->tick < in->playhead.end || !in->has_orbit || in->orbit.created == in->tick) return;
    vy_quat turn = ds_orbit_turn(DS_ORBIT(in->orbit), (double)(in->tick - 1 - in->orbit.created) / DS_TICK_RATE);
    out->scratch->headings[ds_group_index(in->seat.group)] = vy_quat_normalize(turn);
}

SHOW_SYSTEM(CarryOrbitOn) {
    if (!in->orbit.carryOn || in->orbit.created != in->tick || in->tick != in->playhead.start) return;
    show_Orbit orbit = DS_ORBIT(in->orbit);
    orbit.heading = in->scratch->headings[ds_forerunner(in->programme->timeline, in->playhead, in->seat.group)];
    out->set_orbit(out, &orbit);
}

SHOW_SYSTEM(ExpireOrbit) {
    if (!in->orbit.carryOn && has_expired(in->orbit.age, in->orbit.duration)) out->remove_orbit(out);
}

SHOW_SYSTEM(ApplyOrbit) {
    ds_axes axes = ds_axes_of(ds_orbit_turn(DS_ORBIT(in->orbit), in->orbit.age));
    out->target.value = vy_add(ds_turn(axes, vy_sub(out->target.value, in->orbit.center)), in->orbit.center);
}
