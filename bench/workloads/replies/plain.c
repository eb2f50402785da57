/* Messages wait in arrays. No result depends on their order, so nothing sorts them by receiver. */
#include "model.h"

static int32_t stock[TOWNS], change[TOWNS];
static uint32_t partners[TOWNS][2];
static struct road {
    uint32_t from, to;
    int32_t width;
} roads[ROADS];
static struct request {
    uint32_t to, from;
    int32_t amount;
} requests[TOWNS];
static struct reply {
    uint32_t to;
    int32_t amount;
} replies[TOWNS];

static void tick(uint32_t now) {
    size_t count = 0;
    for (uint32_t i = 0; i < TOWNS; i++) {
        int32_t amount = wish(i, now);
        requests[count] = (struct request){partners[i][amount & 1], i, amount};
        count += amount != 0; /* a branch would be mispredicted */
    }
    for (size_t k = 0; k < count; k++) {
        replies[k] = (struct reply){requests[k].from, grant(stock[requests[k].to], requests[k].amount)};
        change[requests[k].to] -= replies[k].amount;
    }
    for (size_t k = 0; k < count; k++) change[replies[k].to] += replies[k].amount;
    for (const struct road *road = roads; road < roads + ROADS; road++) {
        int32_t amount = flow(stock[road->from], stock[road->to], road->width);
        change[road->from] -= amount;
        change[road->to] += amount;
    }
    for (size_t i = 0; i < TOWNS; i++) stock[i] += change[i], change[i] = 0;
}

int main(void) {
    for (uint32_t i = 0; i < TOWNS; i++)
        stock[i] = first_stock(i), partners[i][0] = partner_of(i, 0), partners[i][1] = partner_of(i, 1);
    for (uint32_t k = 0; k < ROADS; k++) roads[k] = (struct road){k / 2, end_of(k), width_of(k)};
    measure(tick, WARM, TICKS);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < TOWNS; i++) sum = checksum(sum, i, stock[i]);
    return report(1 + sum);
}
