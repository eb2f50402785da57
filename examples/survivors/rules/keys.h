/* A player's input for one tick is one word of these bits. */
#ifndef SURVIVORS_KEYS_H
#define SURVIVORS_KEYS_H

#include <stdint.h>

enum {
    KEY_LEFT = 1 << 0,
    KEY_RIGHT = 1 << 1,
    KEY_UP = 1 << 2,
    KEY_DOWN = 1 << 3,
    KEYS_HELD = (1 << 4) - 1, /* those above act while they are down, and the rest once for each press */
    KEY_DASH = 1 << 4,
    KEY_USE = 1 << 5,
    KEY_START = 1 << 6,
    KEY_BAG = 1 << 7, /* the first slot, and the others above it */
};

/* Frames put keys in, and ticks take them out. A press waits through frames that run no tick. */
typedef struct keyboard {
    uint32_t down, pressed;
} keyboard;

static inline void keyboard_press(keyboard *self, uint32_t key) {
    self->down |= key;
    self->pressed |= key;
}

static inline void keyboard_release(keyboard *self, uint32_t key) {
    self->down &= ~key;
}

static inline uint32_t keyboard_take(keyboard *self) {
    uint32_t keys = (self->down & KEYS_HELD) | self->pressed;
    self->pressed = 0;
    return keys;
}

#endif
