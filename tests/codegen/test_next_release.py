"""One release of a game saves, and the next loads: its bag has grown, a brain requires more, and a base has changed."""

import json

from c_support import Project, output_of

SCHEMA = """schema game;
phase Sim fixed 60 {{ Update = 0 }}
component Health : DataDriven {{ points: i32 = 5; }}
component Target {{ range: i32 = 9; }}
component Brain : DataDriven{requires} {{ speed: i32; fear: i32; }}
component Bag : DataDriven {{ items: u16[..{bound}]; }}
component Nest : DataDriven {{ young: asset<Prefab>; }}
document Prefab {{ components: components; }}
"""

MAIN = r"""#include "game.h"
#include <stdio.h>
#include <volery/snapshot.h>

#define MUST(call) if ((call) != VY_OK) return printf("%s: %s\n", #call, error.message), 1

static void show(const vy_world *world, vy_entity entity) {
    game_Brain brain = {0};
    game_Health health = {0};
    game_Target target = {0};
    game_Bag bag = {0};
    game_Brain_get(world, entity, &brain);
    game_Health_get(world, entity, &health);
    game_Target_get(world, entity, &target);
    game_Bag_get(world, entity, &bag);
    printf("speed %d fear %d health %d range %d bag", brain.speed, brain.fear, health.points, target.range);
    for (uint32_t k = 0; k < bag.items.count; k++) printf(" %d", bag.items.items[k]);
    puts("");
}

/* With a path it loads that. It shows the saved orc, and then one that the orc's nest gives. */
int main(int argc, char **argv) {
    vy_error error = {0};
    vy_world *world = NULL;
    vy_assets *assets = vy_assets_create(".", NULL);
    const vy_entity orc = (vy_entity)1 << 32;
    MUST(vy_world_create(&game_schema, NULL, &world));
    if (argc > 1) {
        MUST(vy_world_load(world, argv[1], &(vy_snapshot_options){.assets = assets}, &error));
    } else {
        game_Prefab *prefab = NULL;
        MUST(game_Prefab_load("orc.json", &(vy_json_options){.assets = assets}, &prefab, &error));
        MUST(vy_spawn(world, prefab->components, NULL));
        MUST(vy_world_save(world, "save.snap", NULL, &error));
    }
    game_Nest nest;
    vy_entity young = 0;
    MUST(game_Nest_get(world, orc, &nest));
    MUST(vy_spawn(world, nest.young->components, &young));
    MUST(vy_world_step(world));
    show(world, orc);
    show(world, young);
    return 0;
}
"""


def test_a_save_opens_in_the_next_release(tmp_path, build_dir):
    def release(name, base, **changes):
        (tmp_path / "base.json").write_text(json.dumps(base))
        project = Project(tmp_path / name, build_dir, SCHEMA.format(**changes), main=MAIN)
        return project.link("gcc", "main.c", "game.c")

    orc = {"$base": "base.json", "Brain": {"fear": 1}, "Health": {"points": 30}, "Nest": {"young": "orc.json"}}
    (tmp_path / "orc.json").write_text(json.dumps({"components": orc}))
    first = release("first", {"Brain": {"speed": 2}, "Bag": {"items": [4, 5]}}, requires="", bound=2)
    assert output_of(first, cwd=tmp_path).splitlines() == ["speed 2 fear 1 health 30 range 0 bag 4 5"] * 2

    base = {"Brain": {"speed": 3}, "Bag": {"items": [6, 7, 8]}}
    second = release("second", base, requires=", Requires(Target, Health)", bound=12)
    assert output_of(second, "save.snap", cwd=tmp_path).splitlines() == [
        "speed 2 fear 1 health 30 range 9 bag 4 5",
        "speed 3 fear 1 health 30 range 9 bag 6 7 8",
    ]
