// EnTT's side of the comparisons. Where groups may be faster than views there are two versions, and the faster counts.
#include <entt/entt.hpp>
#include <utility>
#include <vector>

#include "workload.h"

namespace {

struct Vector {
    float x, y, z;

    void add(const Vector &other, float scale) {
        x += other.x * scale;
        y += other.y * scale;
        z += other.z * scale;
    }
    double total() const {
        return double(x) + y + z;
    }
};

struct Position : Vector {};
struct Velocity : Vector {};
struct Acceleration : Vector {};
struct Scale : Vector {};
struct Impulse : Vector {};
struct Stunned : Vector {};
struct Anchor : Vector {};
struct Health {
    int32_t points, most;
};
struct Regeneration {
    int32_t points;
};
struct Poison {
    int32_t points;
};
struct Lifetime {
    float seconds;
};
struct Spin {
    float angle, rate;
};
template <size_t> struct Extra { float value; };

entt::entity entities[MANY];

Vector vector_of(uint32_t number) {
    return {value_of(number, 0), value_of(number, 1), value_of(number, 2)};
}

template <class Tick> double time_ticks(uint32_t ticks, Tick tick) {
    double from = now_ms();
    for (uint32_t k = 0; k < ticks; k++) tick();
    return (now_ms() - from) / ticks;
}

constexpr auto move = [](Position &position, const Velocity &velocity) { position.add(velocity, DT); };

template <class Accelerated, class Healed, class Poisoned, class Moved>
double time_update(entt::registry &registry, Accelerated accelerated, Healed healed, Poisoned poisoned, Moved moved) {
    return time_ticks(UPDATE_TICKS, [&] {
        accelerated.each([](const Acceleration &acceleration, Velocity &velocity) { velocity.add(acceleration, DT); });
        registry.view<Velocity>().each([](Velocity &v) { v = {{v.x * DRAG, v.y * DRAG, v.z * DRAG}}; });
        healed.each([](Health &health, const Regeneration &regeneration) {
            health.points = std::min(health.points + regeneration.points, health.most);
        });
        poisoned.each(
            [](const Poison &poison, Health &health) { health.points = std::max(health.points - poison.points, 0); });
        moved.each(move);
        registry.view<Lifetime>().each([](Lifetime &lifetime) { lifetime.seconds += DT; });
        registry.view<Spin>().each([](Spin &spin) { spin.angle += spin.rate * DT; });
    });
}

template <bool grouped> outcome update() {
    entt::registry registry;
    for (uint32_t k = 0; k < MANY; k++) {
        make_up has = make_up_of(k);
        entt::entity entity = registry.create();
        registry.emplace<Position>(entity, vector_of(k));
        if (has.velocity) registry.emplace<Velocity>(entity, vector_of(k + 1));
        if (has.acceleration) registry.emplace<Acceleration>(entity, vector_of(k + 2));
        if (has.health) registry.emplace<Health>(entity, int32_t(k % 100), 100);
        if (has.regeneration) registry.emplace<Regeneration>(entity, 2);
        if (has.poison) registry.emplace<Poison>(entity, 3);
        if (has.lifetime) registry.emplace<Lifetime>(entity, 0.0F);
        if (has.spin) registry.emplace<Spin>(entity, 0.0F, value_of(k, 0));
    }
    double ms = 0;
    if constexpr (grouped) {
        // Only one group can own a component.
        auto moved = registry.group<Position, Velocity>();
        auto healed = registry.group<Health, Regeneration>();
        auto accelerated = registry.group<Acceleration>(entt::get<Velocity>);
        ms = time_update(registry, accelerated, healed, registry.group<Poison>(entt::get<Health>), moved);
    } else {
        ms = time_update(registry, registry.view<Acceleration, Velocity>(), registry.view<Health, Regeneration>(),
                         registry.view<Poison, Health>(), registry.view<Position, Velocity>());
    }
    double check = 0;
    registry.view<Position>().each([&](const Position &position) { check += position.total(); });
    registry.view<Health>().each([&](const Health &health) { check += health.points; });
    registry.view<Lifetime>().each([&](const Lifetime &lifetime) { check += lifetime.seconds; });
    registry.view<Spin>().each([&](const Spin &spin) { check += spin.angle; });
    return {ms, check};
}

template <size_t... extra>
void add_extras(entt::registry &registry, entt::entity entity, uint32_t number, std::index_sequence<extra...>) {
    ((number >> extra & 1 ? void(registry.emplace<Extra<extra>>(entity)) : void()), ...);
}

template <bool grouped> outcome fragmented() {
    entt::registry registry;
    for (uint32_t k = 0; k < FRAGMENTED; k++) {
        entt::entity entity = registry.create();
        registry.emplace<Position>(entity, vector_of(k));
        registry.emplace<Velocity>(entity, vector_of(k + 1));
        add_extras(registry, entity, k, std::make_index_sequence<EXTRAS>());
    }
    auto time = [](auto moved) { return time_ticks(FRAGMENTED_TICKS, [&] { moved.each(move); }); };
    double ms = grouped ? time(registry.group<Position, Velocity>()) : time(registry.view<Position, Velocity>());
    double check = 0;
    registry.view<Position>().each([&](const Position &position) { check += position.total(); });
    return {ms, check};
}

void create_each(entt::registry &registry) {
    for (uint32_t k = 0; k < MANY; k++) {
        entt::entity entity = entities[k] = registry.create();
        registry.emplace<Position>(entity, vector_of(k));
        registry.emplace<Velocity>(entity, vector_of(k + 1));
        registry.emplace<Scale>(entity, vector_of(k + 2));
    }
}

outcome create() {
    entt::registry registry;
    double from = now_ms();
    create_each(registry);
    double ms = now_ms() - from;
    double check = 0;
    for (entt::entity entity : entities) check += registry.get<Scale>(entity).total();
    return {ms, check};
}

outcome destroy() {
    entt::registry registry;
    create_each(registry);
    size_t before = registry.storage<Position>().size();
    double from = now_ms();
    for (entt::entity entity : entities) registry.destroy(entity);
    return {now_ms() - from, double(before - registry.storage<Position>().size())};
}

outcome bulk() {
    entt::registry registry;
    create_each(registry);
    uint32_t check = 0;
    double from = now_ms();
    for (uint32_t round = 0; round < BULK_ROUNDS; round++) {
        auto all = registry.view<Position>();
        registry.insert<Impulse>(all.begin(), all.end(), Impulse{vector_of(round)});
        registry.view<Impulse>().each([&](const Impulse &v) { check += bits_of(v.x + v.y + v.z) >> 16; });
        registry.clear<Impulse>();
    }
    return {(now_ms() - from) / BULK_ROUNDS, double(check) + double(registry.storage<Impulse>().size())};
}

outcome churn() {
    entt::registry registry;
    create_each(registry);
    auto &stunned = registry.storage<Stunned>();
    double from = now_ms();
    for (uint32_t k = 0; k < MANY; k++) stunned.emplace(entities[k], vector_of(k));
    size_t added = stunned.size();
    for (entt::entity entity : entities) stunned.erase(entity);
    return {now_ms() - from, double(added - stunned.size())};
}

outcome lookup() {
    static entt::entity wanted[MANY];
    entt::registry registry;
    for (uint32_t k = 0; k < MANY; k++) registry.emplace<Anchor>(entities[k] = registry.create(), vector_of(k));
    const uint32_t *order = shuffled();
    for (uint32_t k = 0; k < MANY; k++) wanted[k] = entities[order[k]];
    uint32_t check = 0;
    double from = now_ms();
    auto anchors = registry.view<Anchor>();
    for (entt::entity entity : wanted) {
        const Anchor &anchor = anchors.get<Anchor>(entity);
        check += bits_of(anchor.x + anchor.y + anchor.z) >> 16;
    }
    return {now_ms() - from, double(check)};
}

} // namespace

int main(int argc, char **argv) {
    const workload workloads[] = {
        {"update", update<false>},
        {"update-groups", update<true>},
        {"fragmented", fragmented<false>},
        {"fragmented-groups", fragmented<true>},
        {"create", create},
        {"destroy", destroy},
        {"bulk", bulk},
        {"churn", churn},
        {"lookup", lookup},
        {"lookup-many", lookup}, // EnTT has no call for many.
    };
    return workload_main(argc, argv, workloads, std::size(workloads));
}
