#include "balls/systems.h"

enum { MOST_NEIGHBOURS = 64 };
static const float HARD_HIT = 14; /* a change of speed */

/* Both balls of a pair work from the index's copies, so their impulses are equal and opposite. */
BALLS_SYSTEM(Collide) {
    vy_search search = {.center = {in->body.position.x, in->body.position.y, 0},
                        .radius = in->ball.radius + in->box.largest_radius,
                        .min_distance_squared = 1e-6F};
    uint32_t items[MOST_NEIGHBOURS];
    uint32_t count = vy_space_search(in->space, &search, items, MOST_NEIGHBOURS);

    vy_vec2 change = {0, 0};
    for (uint32_t k = 0; k < count; k++) {
        balls_Space_item other = balls_Space_get(in->space, items[k]);
        vy_vec2 offset = vy_sub2(other.body.position, in->body.position);
        float reach = in->ball.radius + other.ball.radius;
        float closing = vy_dot2(vy_sub2(out->body.velocity, other.body.velocity), offset);
        if (vy_length_squared2(offset) >= reach * reach || closing <= 0) continue;
        float share = 2 * other.ball.mass / (in->ball.mass + other.ball.mass);
        change = vy_sub2(change, vy_scale2(offset, share * closing / vy_length_squared2(offset)));
        out->tally.hits++;
    }
    out->body.velocity = vy_add2(out->body.velocity, change);

    if (vy_length2(change) < HARD_HIT) return;
    if (in->has_hot) {
        out->add_ghost(out, in->entity, NULL);
    } else {
        out->add_hot(out, in->entity, NULL);
        out->tally.heated = 1;
    }
}

BALLS_SYSTEM(Move) {
    out->body.position = vy_add2(out->body.position, vy_scale2(in->body.velocity, in->dt));
}

VY_INLINE float rebound(float position, float speed, float room) {
    return vy_select(vy_abs(position) > room, vy_copysign(speed, -position), speed);
}

BALLS_SYSTEM(Bounce) {
    vy_vec2 before = out->body.velocity;
    out->body.velocity.x = rebound(in->body.position.x, before.x, in->box.half_size.x - in->ball.radius);
    out->body.velocity.y = rebound(in->body.position.y, before.y, in->box.half_size.y - in->ball.radius);
    out->pushed.momentum = vy_scale2(vy_sub2(out->body.velocity, before), in->ball.mass);
}

BALLS_SYSTEM(Cool) {
    out->hot.seconds -= in->dt;
    if (out->hot.seconds > 0) return;
    out->remove_hot(out, in->entity);
    out->remove_ghost(out, in->entity);
    out->tally.cooled = 1;
}
