/* Throws a ball, and follows it for three seconds. */
#include "hello.h"
#include "hello/systems.h"

#include <stdio.h>

/* `in` holds what the system reads, and `out` what it writes. */
HELLO_SYSTEM(Fall) {
    out->body.velocity.y -= in->gravity.strength * in->dt;
    out->body.position = vy_add2(out->body.position, vy_scale2(out->body.velocity, in->dt));
}

int main(void) {
    vy_world *world = NULL;
    if (vy_world_create(&hello_schema, NULL, &world) != VY_OK) return 1;

    vy_entity ball = 0;
    vy_status status =
        vy_spawn(world, VY_COMPONENTS(VY_WITH(hello_Body, .velocity = {2, 15}), VY_DEFAULT(hello_Gravity)), &ball);

    for (int second = 1; second <= 3 && status == VY_OK; second++) {
        hello_Body body = {0};
        status = vy_world_advance(world, 1.0);
        hello_Body_get(world, ball, &body);
        printf("after %d s the ball is at %.1f, %.1f\n", second, body.position.x, body.position.y);
    }
    vy_world_destroy(world);
    return status != VY_OK;
}
