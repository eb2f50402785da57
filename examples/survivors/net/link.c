#include "link.h"

void link_send(net_link *self, double now, const packet *sent) {
    uint32_t key = vy_hash2(self->seed, self->sent++);
    if (vy_random(key, 0) < self->quality.loss || self->count == LINK_CAPACITY) {
        self->lost++;
        return;
    }
    self->flying[self->count].arrival = now + self->quality.delay * vy_random_range(key, 1, 1, 1.5F);
    self->flying[self->count++].packet = *sent;
}

bool link_receive(net_link *self, double now, packet *received) {
    for (uint32_t k = 0; k < self->count; k++) {
        if (self->flying[k].arrival > now) continue;
        *received = self->flying[k].packet;
        self->flying[k] = self->flying[--self->count];
        return true;
    }
    return false;
}
