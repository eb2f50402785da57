#include "later/systems.h"

LATER_SYSTEM(Gossip) {
    uint32_t items[3];
    vy_search search = {
        .center = {in->body.position.x, in->body.position.y, 0}, .radius = 15, .order = VY_NEAREST_FIRST};
    out->soul.karma = (uint16_t)vy_space_search(in->streets, &search, items, 3);
}

LATER_SYSTEM(Share) {
    out->place.share = in->workers.rank;
}

LATER_SYSTEM(Inherit) {
    out->body.mass = in->parent.body.mass + 1;
}

LATER_SYSTEM(Read) {
    for (uint32_t k = 0; k < in->letter.count; k++) {
        out->soul.karma = (uint16_t)(out->soul.karma + in->letter.items[k].weight);
        out->soul.alias = in->letter.items[k].text;
    }
}

/* Only its declaration matters: it keeps the creation times of lamps in the keys of tables. */
LATER_SYSTEM(Dim) {}
