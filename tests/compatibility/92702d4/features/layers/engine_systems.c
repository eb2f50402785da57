/* The engine's systems use the engine's names, so this file compiles unchanged under any game. */
#include "console.h"
#include "engine/systems.h"

ENGINE_SYSTEM(Move) {
    out->body.position += out->body.speed * in->dt;
    fprintf(out->console->file, "engine update: moved to %g\n", out->body.position);
}

ENGINE_SYSTEM(Show) {
    fprintf(out->console->file, "engine post-update: shown at %g\n", in->body.position);
}
