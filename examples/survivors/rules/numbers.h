/* The numbers that more than one file needs. Those of monsters, items and waves are in data/. */
#ifndef SURVIVORS_NUMBERS_H
#define SURVIVORS_NUMBERS_H

enum { PLAYERS = 2, TICK_RATE = 60, THINK_TICKS = 15, BAG_SLOTS = 6 };

#define TOP_SPEED 20.0F
#define LEVER_REACH 1.8F
#define FULL_HEALTH 100.0F
#define BUFF_SECONDS 10.0F
#define DASH_RECOVERY 1.5F

#endif
