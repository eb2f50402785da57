#include "fleet/systems.h"
#include "rules.h"

#include <math.h>

static const vy_tick NEVER = UINT32_MAX;

static vy_search enemies_near(vy_vec2 position, float radius, uint32_t team) {
    return (vy_search){
        .center = {position.x, position.y, 0}, .radius = radius, .filter = VY_GROUP_OTHER, .group = team};
}

/* Two enemies that touch while they close hit each other, and a ship is thrown back. */
FLEET_SYSTEM(Collide) {
    vy_search search = enemies_near(in->body.position, in->body.radius + STATION_RADIUS, in->side.team);
    uint32_t items[MOST_NEIGHBOURS];
    uint32_t count = vy_space_search(in->space, &search, items, MOST_NEIGHBOURS);
    vy_vec2 velocity = out->body.velocity;
    for (uint32_t k = 0; k < count; k++) {
        fleet_Space_item enemy = fleet_Space_get(in->space, items[k]);
        vy_vec2 offset = vy_sub2(enemy.body.position, in->body.position);
        float reach = in->body.radius + enemy.body.radius;
        if (vy_length_squared2(offset) >= reach * reach) continue;
        if (vy_dot2(vy_sub2(velocity, enemy.body.velocity), offset) <= 0) continue;
        out->send_hit(out, enemy.entity, &(fleet_Hit){.by = in->side.station});
        if (in->has_ship) out->body.velocity = vy_scale2(vy_normalize2(offset), -SHIP_SPEED);
    }
}

FLEET_SYSTEM(Absorb) {
    if (out->shield.due == NEVER) out->shield.due = in->tick + in->shield.recharge;
    if (in->hit.count <= out->shield.points) {
        out->shield.points -= in->hit.count;
    } else {
        const fleet_Hit *fatal = &in->hit.items[out->shield.points];
        out->add_wrecked(out, in->entity, &(fleet_Wrecked){.by = fatal->by});
    }
}

FLEET_SYSTEM(Recharge) {
    out->shield.points++;
    out->shield.due = out->shield.points < in->shield.full ? in->tick + in->shield.recharge : NEVER;
}

FLEET_SYSTEM(SinkShip) {
    out->by.station.money = SHIP_BOUNTY;
    out->parent.station.ships = -1;
    out->ledger.kills = 1;
    out->destroy(out, in->entity);
}

FLEET_SYSTEM(SackStation) {
    out->by.station.money = (uint32_t)in->station.ships * SHIP_BOUNTY;
}

FLEET_SYSTEM(BuryStation) {
    out->ledger.fallen = 1;
    out->ledger.buried = in->station.money;
    out->destroy(out, in->entity);
}

FLEET_SYSTEM(Target) {
    vy_search search = enemies_near(in->body.position, INFINITY, in->side.team);
    search.order = VY_NEAREST_FIRST;
    uint32_t item = 0;
    out->ship.target = vy_space_search(in->space, &search, &item, 1) ? fleet_Space_get(in->space, item).entity : 0;
}

/* With no target, a ship slows down. */
FLEET_SYSTEM(Steer) {
    vy_vec2 heading = vy_normalize2(vy_sub2(in->target.body.position, in->body.position));
    vy_vec2 wanted = vy_scale2(heading, in->target.found ? SHIP_SPEED : 0);
    out->body.velocity = vy_snap2(vy_mix2(out->body.velocity, wanted, SHIP_AGILITY * in->dt));
}

FLEET_SYSTEM(Move) {
    out->body.position = vy_add2(out->body.position, vy_scale2(in->body.velocity, in->dt));
}

FLEET_SYSTEM(Launch) {
    if (out->station.money < SHIP_PRICE) return;
    out->station.money -= SHIP_PRICE;
    out->station.ships++;
    out->ledger.launched = 1;

    vy_vec2 heading = vy_random_direction2(in->side.team, in->tick);
    vy_vec2 position = vy_add2(in->body.position, vy_scale2(heading, STATION_RADIUS));
    vy_entity ship =
        out->spawn(out, VY_COMPONENTS(VY_WITH(fleet_Body, position, vy_scale2(heading, LAUNCH_SPEED), SHIP_RADIUS),
                                      VY_WITH(fleet_Side, .station = in->entity, .team = in->side.team),
                                      VY_WITH(fleet_Shield, SHIP_SHIELDS, SHIP_RECHARGE, SHIP_SHIELDS, NEVER),
                                      VY_DEFAULT(fleet_Ship)));
    out->reparent(out, ship, in->entity);
}
