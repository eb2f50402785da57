/* 100,000 towns trade. Each tick a quarter of them ask one of their two partners for goods, and the partner replies
 * with what it grants. Goods also flow down 200,000 roads, most of them short. The check is a checksum of the stocks.
 */
#include "bench.h"

enum { TOWNS = 100000, ROADS = 2 * TOWNS, WARM = 2, TICKS = 100 };

static inline uint32_t partner_of(uint32_t town, uint32_t which) {
    return roll_below(town, 1 + which, TOWNS);
}

/* A road starts at town `road / 2`. */
static inline uint32_t end_of(uint32_t road) {
    return (road / 2 + 1 + roll_below(road, 3, road % 16 ? 300 : TOWNS - 1)) % TOWNS;
}

static inline int32_t width_of(uint32_t road) {
    return 1 + road % 3;
}

static inline int32_t first_stock(uint32_t town) {
    return roll_below(town, 4, 10000);
}

/* What the town asks for, or 0. An odd amount is asked of its second partner. */
static inline int32_t wish(uint32_t town, uint32_t now) {
    uint32_t draw = roll(town, 5 + now);
    return draw % 4 ? 0 : 1 + (draw >> 23);
}

static inline int32_t grant(int32_t stock, int32_t asked) {
    return asked < stock / 16 ? asked : stock / 16;
}

static inline int32_t flow(int32_t from, int32_t to, int32_t width) {
    return (from - to) * width / 64;
}

static inline uint32_t checksum(uint32_t sum, uint32_t town, int32_t stock) {
    return (sum + roll(town, stock)) % (1U << 20);
}
