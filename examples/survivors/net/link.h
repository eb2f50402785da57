/* A simulated network, in one direction. It delays packets, reorders them and loses some, the same way in each run. */
#ifndef SURVIVORS_LINK_H
#define SURVIVORS_LINK_H

#include <volery.h>

enum { PACKET_KEYS = 64, LINK_CAPACITY = 64 };

/* All of a player's keys that the other has not acknowledged, so the next packet makes good a lost one. */
typedef struct packet {
    vy_tick first, end; /* keys[0] is for the tick `first` */
    vy_tick received;   /* the sender has the other's keys for all ticks before this */
    uint32_t keys[PACKET_KEYS];
} packet;

typedef struct link_quality {
    float delay; /* in seconds; each packet takes up to half as long again */
    float loss;  /* from 0 to 1 */
} link_quality;

typedef struct net_link {
    link_quality quality;
    uint32_t seed, sent, lost, count;
    struct {
        double arrival;
        packet packet;
    } flying[LINK_CAPACITY];
} net_link;

void link_send(net_link *self, double now, const packet *sent);
/* False when no more have arrived. */
bool link_receive(net_link *self, double now, packet *received);

#endif
