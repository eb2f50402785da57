/* A game puts its systems between those of an engine that it does not edit. */
#include "../must.h"
#include "console.h"
#include "layers.h"
#include "layers/systems.h"

LAYERS_SYSTEM(Blow) {
    out->body.position += in->wind.speed * in->dt;
    fprintf(out->console->file, "game update: blown to %g\n", out->body.position);
}

LAYERS_SYSTEM(Stop) {
    out->body.position = vy_min(out->body.position, in->wall.position);
    fprintf(out->console->file, "game post-update: held at %g\n", out->body.position);
}

int main(void) {
    engine_Console console = {stdout};
    vy_world *world = NULL;
    MUST(vy_world_create(&layers_schema, NULL, &world));
    MUST(engine_Console_bind(world, &console));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(engine_Body, .speed = 4), VY_WITH(layers_Wind, .speed = 3)), NULL));
    MUST(vy_world_advance(world, 2));
    vy_world_destroy(world);
}
