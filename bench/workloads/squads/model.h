/* 2,000 camps send out 500 squads a tick: a leader and 3 to 6 members, who disband after 60 ticks on average. That
 * makes 165,000 alive. Leaders march in curves, and members keep their places about them. A third of the members have a
 * shield that charges, and a third are scouts, who drift outwards. The check is the sum of squared positions and of
 * charges. */
#include "bench.h"

enum { CAMPS = 2000, MOST_MEMBERS = 6, LONGEST_LIFE = 90, WARM = 100, TICKS = 200 };
enum { SOLDIER, GUARD, SCOUT, ROLES };
static const float PACE = 0.1F, TURN_COS = 0.9998F, TURN_SIN = 0.02F, DRIFT = 1.01F;

/* `c` and `s` are the cosine and sine of the heading. */
typedef struct pose {
    float x, y, c, s;
} pose;

static inline pose compose(pose p, pose q) {
    return (pose){p.x + p.c * q.x - p.s * q.y, p.y + p.s * q.x + p.c * q.y, p.c * q.c - p.s * q.s,
                  p.s * q.c + p.c * q.s};
}

static inline pose march(pose p) {
    return compose(p, (pose){PACE, 0, TURN_COS, TURN_SIN});
}

static inline float charged(float charge) {
    return charge + (100 - charge) * 0.05F;
}

static inline bool musters(uint32_t camp, uint32_t now) {
    return (camp + now) % 4 == 0;
}

static inline uint32_t key_of(uint32_t camp, uint32_t now) {
    return now * CAMPS + camp;
}

static inline pose start_of(uint32_t key) {
    return (pose){roll_between(key, 0, -10, 10), roll_between(key, 1, -10, 10), 1, 0};
}

static inline uint32_t lifetime_of(uint32_t key) {
    return 30 + roll_below(key, 2, LONGEST_LIFE - 29);
}

static inline uint32_t size_of(uint32_t key) {
    return 3 + roll_below(key, 3, MOST_MEMBERS - 2);
}

static inline uint32_t role_of(uint32_t key, uint32_t member) {
    return roll_below(key, 4 + member, ROLES);
}

static inline pose place_of(uint32_t member) {
    return (pose){-1.0F - (float)(member >> 1), member & 1 ? 1 : -1, 1, 0};
}
