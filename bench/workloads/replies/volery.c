#include "game/systems.h"

#include "model.h"

GAME_SYSTEM(Ask) {
    int32_t amount = wish(in->town.id, in->tick);
    if (!amount) return;
    out->send_request(out, amount & 1 ? in->partners.second : in->partners.first, &(game_Request){in->entity, amount});
}

GAME_SYSTEM(Answer) {
    for (uint32_t k = 0; k < in->request.count; k++) {
        game_Reply reply = {grant(in->town.stock, in->request.items[k].amount)};
        out->town.change -= reply.amount;
        out->send_reply(out, in->request.items[k].from, &reply);
    }
}

GAME_SYSTEM(Collect) {
    for (uint32_t k = 0; k < in->reply.count; k++) out->town.change += in->reply.items[k].amount;
}

GAME_SYSTEM(Flow) {
    int32_t amount = flow(in->from.town.stock, in->to.town.stock, in->road.width);
    out->from.town.change = -amount;
    out->to.town.change = amount;
}

GAME_SYSTEM(Settle) {
    out->town.stock += out->town.change;
    out->town.change = 0;
}

int main(int argc, char **argv) {
    static vy_entity towns[TOWNS];
    create_world(argc, argv);
    for (uint32_t i = 0; i < TOWNS; i++)
        SPAWN(&towns[i], VY_WITH(game_Town, i, first_stock(i), 0), VY_DEFAULT(game_Partners));
    for (uint32_t i = 0; i < TOWNS; i++)
        must(game_Partners_set(world, towns[i], &(game_Partners){towns[partner_of(i, 0)], towns[partner_of(i, 1)]}));
    for (uint32_t k = 0; k < ROADS; k++) SPAWN(NULL, VY_WITH(game_Road, towns[k / 2], towns[end_of(k)], width_of(k)));
    measure(step, WARM, TICKS);
    uint32_t sum = 0;
    EACH_ROW(game_Towns) {
        game_Town_columns town = game_Town_columns_of(it.span);
        sum = checksum(sum, town.id[row], town.stock[row]);
    }
    return report(1 + sum);
}
