/* Bodies with a product and a difference beside a product and a sum, which vectorisers like to fuse. */
#include "game/systems.h"

struct game_Buffer {
    vy_vec2 z[256], w[256];
};

static vy_vec2 rotate(vy_vec2 z, vy_vec2 w) {
    return vy_v2(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x);
}

VY_INLINE void turn(game_Pair *pair) {
    pair->z = rotate(pair->z, pair->w);
    pair->w = rotate(pair->w, pair->z);
    pair->q = vy_quat_mul(pair->q, vy_quat_(pair->z.x, pair->z.y, pair->w.x, pair->w.y));
}

GAME_SYSTEM(TurnPlain) {
    turn(&out->plain.it);
}
GAME_SYSTEM(TurnDense) {
    turn(&out->dense.it);
}
GAME_SYSTEM(TurnRare) {
    turn(&out->rare.it);
}
GAME_SYSTEM(TurnSun) {
    turn(&out->sun.it);
}
GAME_SYSTEM(TurnMaybe) {
    turn(&out->maybe.it.value);
}
GAME_SYSTEM(Start) {
    turn(&out->dense.it);
}

GAME_SYSTEM(TurnFew) {
    for (int k = 0; k < 4; k++) out->few.z[k] = rotate(out->few.z[k], out->few.w[k]);
}

GAME_SYSTEM(TurnMany) {
    for (int k = 0; k < 64; k++) out->many.z[k] = rotate(out->many.z[k], out->many.w[k]);
}

GAME_SYSTEM(TurnBuffer) {
    for (int k = 0; k < 256; k++) out->buffer->z[k] = rotate(out->buffer->z[k], out->buffer->w[k]);
}

GAME_SYSTEM(TurnWide) {
    game_Wide old = out->wide;
    out->wide.re = old.re * old.c - old.im * old.s;
    out->wide.im = old.re * old.s + old.im * old.c;
}

GAME_SYSTEM(TurnBlock) {
    for (uint32_t row = 0; row < in->count; row++) {
        vy_vec2 z = rotate(vy_v2(out->plain.it.z.x[row], out->plain.it.z.y[row]),
                           vy_v2(out->plain.it.w.x[row], out->plain.it.w.y[row]));
        out->plain.it.z.x[row] = z.x;
        out->plain.it.z.y[row] = z.y;
    }
}

GAME_SYSTEM(Sum) {
    out->total.z = rotate(in->dense.it.z, in->dense.it.w);
}
GAME_SYSTEM(Push) {
    out->to.link.z = rotate(in->dense.it.z, in->dense.it.w);
}

GAME_SYSTEM(Tell) {
    game_Turned event = {in->plain.it};
    turn(&event.it);
    out->send_turned(out, in->entity, &event);
    game_Dense value = {event.it};
    out->set_dense(out, in->entity, &value);
}

GAME_SYSTEM(Hear) {
    for (uint32_t k = 0; k < in->turned.count; k++) out->dense.it.z = rotate(out->dense.it.z, in->turned.items[k].it.w);
}

/* Code that fills a world uses our maths too. */
void compose(vy_quat *restrict result, const vy_quat *a, const vy_quat *b, size_t count) {
    for (size_t k = 0; k < count; k++) result[k] = vy_quat_mul(a[k], b[k]);
}
