/* Systems that reach other entities, against plain loops over arrays. Each test plays on one thread and on several. */
#include "linked/systems.h"
#include "one_world.h"

/* Enough rows that threads are woken for them. */
enum { MANY = 12000, MOST = 4 * MANY, ROUNDS = 6 };

static vy_entity ids[MOST];
static uint32_t id_count, draws;

static uint32_t below(uint32_t count) {
    return vy_random_below(17, draws++, count);
}

/* Gives it the next serial number, and one of several tables. */
static void enrol(vy_entity entity, uint32_t groups) {
    REQUIRE(linked_Id_set(world, entity, &(linked_Id){id_count}) == VY_OK);
    if (groups) REQUIRE(linked_Group_add(world, entity, &(linked_Group){below(groups)}) == VY_OK);
    ids[id_count++] = entity;
}

/* The serial numbers in the order of rows. */
static uint32_t list_rows(uint32_t *serials) {
    uint32_t count = 0;
    for (vy_iter it = vy_query_iter(world, &linked_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) serials[count++] = linked_Id_columns_of(it.span).serial[row];
    }
    return count;
}

/* Of the state and of the order of rows. */
static uint64_t play(void (*game)(uint32_t), uint32_t threads, uint32_t variant) {
    REQUIRE(vy_world_create(&linked_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
    id_count = draws = 0;
    game(variant);
    uint64_t hash = vy_world_hash(world);
    for (vy_iter it = vy_query_iter(world, &linked_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) hash = hash * 31 + it.span.entities[row];
    }
    vy_world_destroy(world);
    return hash;
}

static void play_on_threads(void (*game)(uint32_t), uint32_t variant) {
    CU_ASSERT_EQUAL(play(game, 1, variant), play(game, 3, variant));
}

LINKED_SYSTEM(Pull) {
    out->link.got = in->to.node.value;
    out->link.found = in->to.found;
    out->to.node.total = out->to.node.push = in->link.amount;
    out->to.node.load = (float)in->link.amount;
    out->to.node.blur = (float)in->link.amount / 7;
    out->to.purse.coins = in->link.amount;
}

LINKED_SYSTEM(Undercut) {
    out->to.node.least = in->link.amount;
}

LINKED_SYSTEM(Echo) {
    out->link.echo = in->to.node.push;
}

LINKED_SYSTEM(Keep) {
    out->node.pushed = in->node.push;
}

enum { NODES = 2000 };

/* Changes what a remembered place would depend on: who is alive, where rows lie, and where links lead. */
static void disturb_network(uint32_t round, uint32_t *targets) {
    for (int k = 0; k < 50; k++) {
        uint32_t node = below(NODES), link = NODES + below(MANY);
        if (round == 1) (void)vy_destroy(world, ids[node]);
        if (round == 2) (void)linked_Red_add(world, ids[below(2) ? node : link], NULL);
        if (round == 3) (void)linked_Node_remove(world, ids[node]);
        if (round == 3) (void)spawn(VY_COMPONENTS(VY_WITH(linked_Node, .value = -1)));
        if (round != 4) continue;
        linked_Link value = GET(linked_Link, ids[link]);
        value.to = ids[targets[link] = node];
        REQUIRE(linked_Link_set(world, ids[link], &value) == VY_OK);
    }
}

static void network(uint32_t groups) {
    static uint32_t targets[MOST];
    static int32_t totals[NODES], leasts[NODES], pushes[NODES];
    for (int32_t k = 0; k < NODES; k++) {
        enrol(spawn(VY_COMPONENTS(VY_WITH(linked_Node, .value = k + 1))), groups);
        if (k % 3 == 0) REQUIRE(linked_Purse_add(world, ids[k], NULL) == VY_OK);
        totals[k] = leasts[k] = 0;
    }
    while (id_count < NODES + MANY) {
        vy_entity to = ids[targets[id_count] = below(NODES)];
        enrol(spawn(VY_COMPONENTS(VY_WITH(linked_Link, .to = to, .amount = (int32_t)below(200) - 100))), groups);
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        disturb_network(round, targets);
        step(1);
        memset(pushes, 0, sizeof pushes);
        for (uint32_t k = NODES; k < id_count; k++) {
            int32_t amount = GET(linked_Link, ids[k]).amount;
            totals[targets[k]] += amount;
            pushes[targets[k]] += amount;
            if (amount < leasts[targets[k]]) leasts[targets[k]] = amount;
        }
        for (uint32_t k = NODES; k < id_count; k++) {
            linked_Link link = GET(linked_Link, ids[k]);
            bool found = linked_Node_has(world, link.to);
            REQUIRE(link.found == found && link.got == (found ? (int32_t)targets[k] + 1 : 0));
            REQUIRE(link.echo == (found ? pushes[targets[k]] : 0));
        }
        for (uint32_t k = 0; k < NODES; k++) {
            if (linked_Purse_has(world, ids[k])) REQUIRE(GET(linked_Purse, ids[k]).coins == totals[k]);
            if (!linked_Node_has(world, ids[k])) continue;
            linked_Node node = GET(linked_Node, ids[k]);
            REQUIRE(node.total == totals[k] && node.load == (float)totals[k]);
            REQUIRE(node.least == leasts[k] && node.pushed == pushes[k]);
        }
    }
}

static void via_reaches_its_targets_as_they_move_and_die(void) {
    play_on_threads(network, 0);
    play_on_threads(network, 5);
}

LINKED_SYSTEM(Grow) {
    uint32_t luck = vy_hash(in->random);
    if (luck % 48 == 0) out->destroy(out, in->entity);
    if (luck % 48 == 1) out->reparent(out, in->entity, 0);
    if (luck % 48 < 43) return;
    vy_components joint = VY_COMPONENTS(VY_WITH(linked_Joint, .local = luck), VY_DEFAULT(linked_Red));
    joint.count -= luck / 48 % 2;
    vy_entity bud = out->spawn(out, joint);
    out->reparent(out, out->spawn(out, joint), bud);
    out->reparent(out, bud, in->entity);
}

LINKED_SYSTEM(Pose) {
    out->joint.posed = in->parent.joint.posed * 3 + in->joint.local;
}

LINKED_SYSTEM(Draw) {
    out->joint.drawn = in->parent.joint.drawn * 3 + in->joint.local;
}

LINKED_SYSTEM(Bloom) {
    out->flower.stem = in->parent.flower.stem + 1;
}

static void check_flowers(void) {
    for (uint32_t k = 0; k < id_count; k++) {
        uint32_t stem = 0;
        for (vy_entity at = ids[k]; linked_Flower_has(world, at); at = vy_parent(world, at)) stem++;
        if (stem) REQUIRE(GET(linked_Flower, ids[k]).stem == stem);
    }
}

static void check_joints(bool posed) {
    REQUIRE_SOUND(world);
    for (vy_iter it = vy_query_iter(world, &linked_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            linked_Joint own, above;
            if (linked_Joint_get(world, it.span.entities[row], &own) != VY_OK) continue;
            uint32_t expected = 0, scale = 1;
            for (vy_entity at = it.span.entities[row]; linked_Joint_get(world, at, &above) == VY_OK; scale *= 3) {
                expected += above.local * scale;
                at = vy_parent(world, at);
            }
            REQUIRE(own.drawn == expected && (!posed || own.posed == expected));
        }
    }
}

/* `idle_frames` are those in which no tick falls. */
static void forest(uint32_t idle_frames) {
    for (uint32_t round = 0; round < 2 * ROUNDS; round++) {
        for (int k = 0; k < (round ? 100 : MANY / 2); k++) {
            enrol(spawn(VY_COMPONENTS(VY_WITH(linked_Joint, .local = below(1000)))), 2);
            /* Children are often older than their parents. The dead, and cycles, are refused. */
            (void)vy_set_parent(world, ids[below(id_count)], ids[below(id_count)]);
            if (below(40) == 0) (void)linked_Joint_remove(world, ids[below(id_count)]);
        }
        /* A few at first, and in the end a good part of the world. */
        for (uint32_t k = 0; k < 8 * round * round; k++) {
            for (vy_entity at = ids[below(id_count)]; at && below(4); at = vy_parent(world, at))
                (void)linked_Flower_add(world, at, NULL);
        }
        for (uint32_t k = 0; k < idle_frames; k++) {
            REQUIRE(vy_world_advance(world, 0) == VY_OK);
            check_joints(false);
        }
        step(1);
        check_joints(true);
        check_flowers();
    }
}

static void parents_run_before_children_as_trees_come_and_go(void) {
    CU_ASSERT_EQUAL(play(forest, 1, 0), play(forest, 3, 2));
}

LINKED_SYSTEM(Ask) {
    for (uint32_t k = 0; in->talker.to && k < in->id.serial % 3; k++)
        out->send_question(out, in->talker.to, &(linked_Question){in->entity, in->id.serial + k});
}

LINKED_SYSTEM(Shout) {
    out->send_question(out, in->talker.to, &(linked_Question){in->entity, ~in->id.serial});
}

LINKED_SYSTEM(Answer) {
    for (uint32_t k = 0; k < in->question.count; k++) {
        out->talker.asked = out->talker.asked * 31 + in->question.items[k].number;
        out->send_reply(out, in->question.items[k].from, &(linked_Reply){out->talker.asked});
    }
}

LINKED_SYSTEM(Hear) {
    for (uint32_t k = 0; k < in->reply.count; k++)
        out->talker.heard = out->talker.heard * 31 + in->reply.items[k].number;
}

static uint32_t asked[MANY], heard[MANY];

static void ask(uint32_t from, uint32_t number) {
    vy_entity to = GET(linked_Talker, ids[from]).to;
    if (!vy_alive(world, to)) return;
    uint32_t *own = &asked[GET(linked_Id, to).serial];
    *own = *own * 31 + number;
    heard[from] = heard[from] * 31 + *own;
}

/* One in `rarity` has someone to talk to, and about as many are loud. */
static void conversation(uint32_t rarity) {
    static uint32_t order[MANY];
    memset(asked, 0, sizeof asked);
    memset(heard, 0, sizeof heard);
    while (id_count < MANY) enrol(spawn(VY_COMPONENTS(VY_DEFAULT(linked_Talker))), 3);
    for (uint32_t k = 0; k < MANY; k++) {
        if (below(rarity)) continue;
        vy_entity to = ids[below(2) ? below(MANY) : below(8)];
        REQUIRE(linked_Talker_set(world, ids[k], &(linked_Talker){.to = to}) == VY_OK);
        if (below(3)) REQUIRE(linked_Loud_add(world, ids[k], NULL) == VY_OK);
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (int k = 0; k < 100; k++) (void)vy_destroy(world, ids[below(MANY)]);
        uint32_t count = list_rows(order);
        for (uint32_t k = 0; k < count; k++) {
            for (uint32_t n = 0; n < order[k] % 3; n++) ask(order[k], order[k] + n);
        }
        for (uint32_t k = 0; k < count; k++) {
            if (linked_Loud_has(world, ids[order[k]])) ask(order[k], ~order[k]);
        }
        step(1);
        for (uint32_t k = 0; k < count; k++) {
            linked_Talker talker = GET(linked_Talker, ids[order[k]]);
            REQUIRE(talker.asked == asked[order[k]] && talker.heard == heard[order[k]]);
        }
    }
}

static void events_and_replies_come_by_system_and_row(void) {
    play_on_threads(conversation, 1);
    play_on_threads(conversation, 40);
}

/* Leaves two tables of one archetype, whose merging changes the order of the questions. */
static void merger(uint32_t idle_frames) {
    step(1);
    while (id_count < 8) {
        enrol(spawn(VY_COMPONENTS(VY_WITH(linked_Talker, .to = id_count ? ids[0] : 0))), 0);
        if (id_count > 4) REQUIRE(linked_Red_add(world, ids[id_count - 1], NULL) == VY_OK);
    }
    REQUIRE(vy_query_add(world, &linked_All, &linked_Red_component, NULL) == VY_OK);
    for (uint32_t k = 0; k < idle_frames; k++) REQUIRE(vy_world_advance(world, 0) == VY_OK);
    step(1);
}

static void a_frame_without_a_tick_leaves_the_order_of_rows(void) {
    CU_ASSERT_EQUAL(play(merger, 1, 0), play(merger, 1, 1));
}

LINKED_SYSTEM(Ring) {
    out->bell.rings++;
}

static void bells(uint32_t groups) {
    static uint32_t rings[MANY];
    memset(rings, 0, sizeof rings);
    while (id_count < MANY) enrol(spawn(VY_COMPONENTS(VY_DEFAULT(linked_Bell))), groups);
    for (uint32_t wanted = 0; wanted < MANY; wanted = 4 * wanted + 1) {
        REQUIRE(vy_query_remove(world, &linked_All, &linked_Loud_component) == VY_OK);
        for (uint32_t k = 0; k < wanted; k++) {
            vy_entity bell = ids[k == 1 ? MANY - 1 : below(MANY)];
            REQUIRE(linked_Loud_add(world, bell, NULL) == VY_OK);
            if (k % 5 == 4) REQUIRE(linked_Red_add(world, bell, NULL) == VY_OK);
        }
        step(1);
        for (uint32_t k = 0; k < MANY; k++) {
            rings[k] += linked_Loud_has(world, ids[k]) && !linked_Red_has(world, ids[k]);
            REQUIRE(GET(linked_Bell, ids[k]).rings == rings[k]);
        }
    }
}

static void a_bitset_picks_its_rows_however_few_they_are(void) {
    play_on_threads(bells, 0);
    play_on_threads(bells, 4);
}

LINKED_SYSTEM(Bear) {
    vy_entity first = out->spawn(out, VY_COMPONENTS(VY_DEFAULT(linked_Child)));
    vy_entity second = out->spawn(out, VY_COMPONENTS(VY_WITH(linked_Child, .parent = in->entity, .twin = first)));
    out->set_child(out, first, &(linked_Child){.parent = in->entity, .twin = second});
    out->send_gift(out, first, &(linked_Gift){second});
    out->mother.first = first;
}

LINKED_SYSTEM(Sire) {
    out->father.first = out->spawn(out, VY_COMPONENTS(VY_WITH(linked_Child, .parent = in->entity)));
}

LINKED_SYSTEM(Open) {
    out->child.told = in->gift.items[0].twin;
}

LINKED_SYSTEM(Line) {
    out->child.rank = in->children.rank;
}

static void births(uint32_t groups) {
    static uint32_t order[CROWD];
    static vy_entity born[3 * CROWD];
    while (id_count < CROWD) {
        vy_components parent = VY_COMPONENTS(VY_DEFAULT(linked_Mother), VY_DEFAULT(linked_Father));
        parent.count -= id_count % 2;
        enrol(spawn(parent), groups);
    }
    for (uint32_t round = 0; round < 2; round++) {
        REQUIRE(list_rows(order) == CROWD);
        step(1);
        REQUIRE(vy_query_in_order(world, &linked_Children, 0, born, 3 * CROWD) == 3 * CROWD);
        for (uint32_t k = 0; k < 3 * CROWD; k++) REQUIRE(GET(linked_Child, born[k]).rank == k);
        for (size_t k = 0; k < CROWD; k++) {
            vy_entity parent = ids[order[k]], first = born[2 * k], second = born[2 * k + 1];
            vy_entity third = born[(size_t)2 * CROWD + k];
            linked_Child elder = GET(linked_Child, first), younger = GET(linked_Child, second);
            REQUIRE(elder.parent == parent && younger.parent == parent && GET(linked_Child, third).parent == parent);
            REQUIRE(elder.twin == second && elder.told == second && younger.twin == first);
            REQUIRE(GET(linked_Mother, parent).first == first);
            REQUIRE(order[k] % 2 || GET(linked_Father, parent).first == third);
        }
        for (uint32_t k = 0; k < 3 * CROWD; k++) REQUIRE(vy_destroy(world, born[k]) == VY_OK);
    }
}

static void spawns_hold_real_ids_and_are_ranked_by_system_and_row(void) {
    play_on_threads(births, 0);
    /* More tables than the threads are given jobs at once. */
    play_on_threads(births, 2000);
}

static uint32_t group_of(uint32_t serial, vy_tick tick) {
    return vy_hash(serial + tick * MANY) % (tick % 2 ? 100 : 2);
}

LINKED_SYSTEM(Move) {
    out->mover.steps += in->id.serial;
    out->add_group(out, in->entity, &(linked_Group){group_of(in->id.serial, in->tick)});
    /* The next to move may already have moved in this flush, or may be about to. */
    vy_entity other = ids[vy_hash(in->id.serial) % MANY];
    in->tick % 3 ? out->add_red(out, other, NULL) : out->remove_red(out, other);
}

static void crowd_moves(uint32_t groups) {
    while (id_count < MANY) enrol(spawn(VY_COMPONENTS(VY_DEFAULT(linked_Mover))), 0);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        /* So that rows leave one table for many, with no value to overwrite. */
        if (!groups) REQUIRE(vy_query_remove(world, &linked_All, &linked_Group_component) == VY_OK);
        step(1);
        for (uint32_t k = 0; k < MANY; k++) {
            REQUIRE(GET(linked_Id, ids[k]).serial == k && GET(linked_Mover, ids[k]).steps == k * (round + 1));
            REQUIRE(GET(linked_Group, ids[k]).number == group_of(k, round));
            REQUIRE(linked_Red_has(world, ids[vy_hash(k) % MANY]) == (round % 3 != 0));
        }
    }
}

static void rows_keep_their_values_when_one_flush_moves_them_all(void) {
    play_on_threads(crowd_moves, 0);
    play_on_threads(crowd_moves, 1);
}

TEST_MAIN(TEST(via_reaches_its_targets_as_they_move_and_die), TEST(parents_run_before_children_as_trees_come_and_go),
          TEST(events_and_replies_come_by_system_and_row), TEST(a_frame_without_a_tick_leaves_the_order_of_rows),
          TEST(a_bitset_picks_its_rows_however_few_they_are),
          TEST(spawns_hold_real_ids_and_are_ranked_by_system_and_row),
          TEST(rows_keep_their_values_when_one_flush_moves_them_all))
