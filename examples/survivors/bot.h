/* A player that is a program. It sees its peer's world and gives keys, as a person does. */
#ifndef SURVIVORS_BOT_H
#define SURVIVORS_BOT_H

#include "survivors.h"

/* A controller's `keys`, which needs no user. As the first player, it also leaves the menu and goes for the lever. */
uint32_t bot_keys(void *user, const vy_world *world, uint32_t player);

/* Null while there is none. */
vy_entity hero_of(const vy_world *world, uint32_t player);

#endif
