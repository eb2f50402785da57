// The program and its systems in C++. The generated cpp.c is still compiled as C.
#include "../must.h"
#include "cpp.h"
#include "cpp/systems.h"

#include <iostream>
#include <memory>
#include <string>
#include <vector>

struct cpp_Results {
    std::vector<std::string> lines;
};

CPP_SYSTEM(Run) {
    out->runner.distance += out->runner.speed * in->dt;
    if (out->runner.distance < 100) return;
    out->results->lines.push_back(std::string(out->runner.name) + " finishes in tick " + std::to_string(in->tick));
    out->add_finished(out, in->entity, nullptr);
}

using World = std::unique_ptr<vy_world, decltype(&vy_world_destroy)>;

static World make_world() {
    vy_world *world = nullptr;
    MUST(vy_world_create(&cpp_schema, nullptr, &world));
    return World(world, vy_world_destroy);
}

int main() {
    cpp_Results results;
    World world = make_world();
    MUST(cpp_Results_bind(world.get(), &results));

    const std::vector<cpp_Runner> runners = {{"tortoise", 3, 0}, {"hare", 30, 0}, {"dog", 12, 0}};
    for (const cpp_Runner &runner : runners) {
        vy_component_value parts[] = {{&cpp_Runner_component, &runner}};
        MUST(vy_spawn(world.get(), {parts, 1}, nullptr));
    }
    while (results.lines.size() < runners.size()) MUST(vy_world_step(world.get()));
    for (const std::string &line : results.lines) std::cout << line << '\n';
}
