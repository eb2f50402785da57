/* The town that the stored snapshots hold. They are never written again, so this must not change. */
#include "play.h"

static vy_entity settle(game *self, float x, vy_components components) {
    vy_entity entity = 0;
    MUST(vy_spawn(self->world, components, &entity));
    MUST(town_Body_set(self->world, entity, &(town_Body){{x, 0.1F}}));
    return entity;
}

static void step(game *self, int ticks) {
    while (ticks--) MUST(vy_world_step(self->world));
}

void game_sample(game *self) {
    vy_world *world = self->world;
    town_Chest chest = {.small = -5,
                        .large = UINT64_MAX,
                        .coats = {{{1, 2, 3, 4}, 40}, {{5, 6, 7, 8}, 255}},
                        .spare = {true, {{9, 9, 9, 9}, 1}},
                        .labels = {{false, NULL}, {true, "\xc3\xa9t\xc3\xa9 \"\xff\"\n"}},
                        .open = true,
                        .turn = {0, -0.0F, 0.6F, 0.8F}};
    MUST(vy_destroy(world, settle(self, 0, VY_NO_COMPONENTS)));
    settle(self, 1, VY_COMPONENTS(VY_WITH(town_Name, "Ada"), VY_DEFAULT(town_Place)));
    settle(self, 2, VY_COMPONENTS(VY_WITH(town_Name, "Bo"), VY_DEFAULT(town_Asleep), {&town_Chest_component, &chest}));
    settle(self, 3, VY_COMPONENTS(VY_WITH(town_Debt, -7, "rent"), VY_WITH(town_Friend, SAMPLE_ADA)));
    settle(self, 4, VY_NO_COMPONENTS);
    MUST(town_Friend_add(world, SAMPLE_BO, &(town_Friend){SAMPLE_GONE}));
    MUST(vy_set_parent(world, SAMPLE_CY, SAMPLE_ADA));
    MUST(vy_set_parent(world, SAMPLE_BO, SAMPLE_ADA));
    step(self, 3);
    MUST(town_Job_add(world, SAMPLE_ADA, &(town_Job){town_Trade_Smith, "north", self->song, 12.5, 20}));
    MUST(town_Job_add(world, SAMPLE_CY, &(town_Job){town_Trade_Baker, "south", NULL, 0.1, 21}));
    step(self, 3);
    MUST(vy_world_advance(world, 0.025));
    MUST(vy_destroy(world, SAMPLE_GONE));
    MUST(town_Body_set(world, SAMPLE_BO, &(town_Body){{200, 0.1F}}));
    MUST(town_Startled_add(world, SAMPLE_CY, NULL));
    MUST(town_Weather_set(world, &(town_Weather){0.1F, "rain"}));
    MUST(town_Letter_send(world, SAMPLE_CY, &(town_Letter){SAMPLE_ADA, "dear"}));
    MUST(town_Letter_send(world, SAMPLE_CY, &(town_Letter){SAMPLE_BO, "sir"}));
    self->diary = (town_Diary){11, 22};
}
