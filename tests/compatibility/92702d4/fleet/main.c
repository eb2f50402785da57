#include "../common/example.h"
#include "fleet.h"
#include "rules.h"

#include <inttypes.h>
#include <stdio.h>

static vy_status populate(vy_world *world, uint32_t count) {
    fleet_Shield shield = fleet_Shield_defaults;
    shield.points = shield.full = STATION_SHIELDS;
    shield.recharge = STATION_RECHARGE;
    vy_status status = VY_OK;
    for (uint32_t k = 0; k < count && status == VY_OK; k++) {
        vy_entity station = 0;
        status = vy_spawn(
            world,
            VY_COMPONENTS(VY_WITH(fleet_Body, .position = station_position(k, count), .radius = STATION_RADIUS),
                          VY_WITH(fleet_Station, .money = STARTING_MONEY), {&fleet_Shield_component, &shield}),
            &station);
        if (status == VY_OK) status = fleet_Side_add(world, station, &(fleet_Side){.station = station, .team = k});
    }
    return status;
}

/* A ship costs what its death pays, so every coin is in a station, in a ship, or buried with a fallen station. */
static bool check(vy_world *world, uint32_t count) {
    uint64_t money = 0;
    uint32_t miscounted = 0;
    for (vy_iter it = vy_query_iter(world, &fleet_Stations); vy_iter_next(&it);) {
        fleet_Station_columns station = fleet_Station_columns_of(it.span);
        for (uint32_t row = 0; row < it.span.count; row++) {
            int32_t ships = 0;
            for (vy_entity ship = vy_first_child(world, it.span.entities[row]); ship;
                 ship = vy_next_sibling(world, ship))
                ships++;
            miscounted += ships != station.ships[row];
            money += station.money[row];
        }
    }
    fleet_Ledger ledger = {0};
    fleet_Ledger_get(world, &ledger);
    uint32_t stations = vy_query_count(world, &fleet_Stations), ships = vy_query_count(world, &fleet_Ships);
    int64_t missing = (int64_t)count * STARTING_MONEY - (int64_t)(money + ships * SHIP_PRICE + ledger.buried);
    printf("stations: %" PRIu32 "\nships: %" PRIu32 "\nlaunched: %" PRIu64 "\nkills: %" PRIu64 "\n", stations, ships,
           ledger.launched, ledger.kills);
    printf("money held: %" PRIu64 "\nmoney buried: %" PRIu64 "\nmoney missing: %" PRId64 "\n", money, ledger.buried,
           missing);
    return missing == 0 && miscounted == 0 && stations + ledger.fallen == count;
}

static example_view view(uint32_t count) {
    vy_vec2 grid = grid_for(count);
    return (example_view){.flat_height = STATION_SPACING * vy_max(grid.y, grid.x * 9 / 16)};
}

/* A hue for each team, dimmed as the shield goes. */
static vy_color color_of(uint32_t team, float shield) {
    float hue = vy_turns(team * 0.382), light = vy_lerp(0.5F, 1, shield);
    return vy_rgba(light * (160 + 95 * vy_cos_turns(hue)), light * (160 + 95 * vy_cos_turns(hue - 1.0F / 3)),
                   light * (160 + 95 * vy_cos_turns(hue + 1.0F / 3)), 255);
}

static void draw_all(const vy_world *world, example_canvas *canvas, const vy_query *query, example_mesh mesh, float z) {
    for (vy_iter it = vy_query_iter(world, query); vy_iter_next(&it);) {
        fleet_Body_columns body = fleet_Body_columns_of(it.span);
        fleet_Side_columns side = fleet_Side_columns_of(it.span);
        fleet_Shield_columns shield = fleet_Shield_columns_of(it.span);
        for (uint32_t row = 0; row < it.span.count; row++) {
            float heading = vy_atan2(body.velocity.y[row], body.velocity.x[row]);
            vy_color color = color_of(side.team[row], (float)shield.points[row] / (float)shield.full);
            canvas->shape(canvas, (example_shape){.mesh = mesh,
                                                  .position = {body.position.x[row], body.position.y[row], z},
                                                  .rotation = vy_quat_axis_angle(vy_v3(0, 0, 1), heading),
                                                  .radius = 1.6F * body.radius,
                                                  .color = color,
                                                  .glows = true});
        }
    }
}

static void draw(const vy_world *world, example_canvas *canvas) {
    draw_all(world, canvas, &fleet_Stations, EXAMPLE_DISC, 0);
    draw_all(world, canvas, &fleet_Ships, EXAMPLE_TRIANGLE, 1);
}

int main(int argc, char **argv) {
    const example fleet = {.name = "fleet",
                           .counted = "stations",
                           .schema = &fleet_schema,
                           .count = 15,
                           .max_count = 100000,
                           .ticks = 600,
                           .populate = populate,
                           .check = check,
                           .view = view,
                           .draw = draw};
    return example_main(&fleet, argc, argv);
}
