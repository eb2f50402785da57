/* A squad holds its members, so they come and go with it. */
#include "model.h"

static struct squad {
    pose leader;
    uint32_t due, size;
    struct member {
        pose local, global;
        uint32_t role;
        float charge;
    } members[MOST_MEMBERS];
} squads[CAMPS / 4 * (LONGEST_LIFE + 1)];
static size_t count;

static void tick(uint32_t now) {
    for (size_t i = count; i--;) {
        struct squad *squad = &squads[i];
        if (squad->due <= now) {
            *squad = squads[--count];
            continue;
        }
        pose leader = squad->leader = march(squad->leader);
        for (struct member *member = squad->members; member < squad->members + squad->size; member++) {
            static const float drifts[ROLES] = {1, 1, DRIFT}; /* a branch on the role would be mispredicted */
            member->local.y *= drifts[member->role];
            member->charge = charged(member->charge); /* only a guard's is read */
            member->global = compose(leader, member->local);
        }
    }
    for (uint32_t camp = 0; camp < CAMPS; camp++) {
        if (!musters(camp, now)) continue;
        uint32_t key = key_of(camp, now);
        struct squad *squad = &squads[count++];
        squad->leader = start_of(key), squad->due = now + lifetime_of(key), squad->size = size_of(key);
        for (uint32_t k = 0; k < squad->size; k++)
            squad->members[k] = (struct member){.local = place_of(k), .role = role_of(key, k)};
    }
}

int main(void) {
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (const struct squad *squad = squads; squad < squads + count; squad++) {
        for (const struct member *member = squad->members; member < squad->members + squad->size; member++) {
            sum += member->global.x * member->global.x + member->global.y * member->global.y;
            if (member->role == GUARD) sum += member->charge;
        }
    }
    return report(sum);
}
