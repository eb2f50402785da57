/* What the files that draw share. Shapes are flat, in the game's coordinates, and each covers those before it. */
#ifndef SURVIVORS_CANVAS_H
#define SURVIVORS_CANVAS_H

#include "../net/peer.h"

#include <render/render.h>

typedef struct canvas {
    rd_renderer *renderer;
    rd_size size;
    rd_camera camera;
    const peer *peer;
    survivors_Game game;
    float rewind;  /* seconds from the moment that is drawn to the end of the last tick */
    float seconds; /* of play, for animation */
    float depth;
} canvas;

/* `half` is half the width and height, and `angle` is in radians. */
void draw_shape(canvas *self, rd_mesh mesh, vy_vec2 at, vy_vec2 half, float angle, vy_color color);

void draw_figure(canvas *self, vy_entity entity, const survivors_Body *body);
void draw_hud(const canvas *self, const char *notice);

/* A whole frame of what a peer sees. `notice` may be empty. */
vy_status draw_frame(rd_renderer *renderer, rd_size size, const peer *shown, const char *notice, vy_error *error);

#endif
