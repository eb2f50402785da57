/* Sums, minima and maxima over many entities, with the same bits on any number of threads. */
#include "../must.h"
#include "reductions.h"
#include "reductions/systems.h"

REDUCTIONS_SYSTEM(Weigh) {
    out->survey.crates = 1;
    out->survey.total = in->crate.weight;
    out->survey.lightest = out->survey.heaviest = in->crate.weight;
}

REDUCTIONS_SYSTEM(Load) {
    out->barge.barge.load = in->crate.weight;
    out->barge.barge.heaviest = in->crate.weight;
}

int main(void) {
    vy_world *world = NULL;
    vy_entity barges[2];
    MUST(vy_world_create(&reductions_schema, &(vy_world_options){.threads = 4}, &world));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(reductions_Barge)), 2, barges));
    for (int k = 1; k <= 10000; k++)
        MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(reductions_Crate, (float)k, barges[k % 2])), NULL));
    MUST(vy_world_step(world));

    reductions_Survey survey = {0};
    MUST(reductions_Survey_get(world, &survey));
    printf("%u crates weigh %.0f, from %g to %g each\n", survey.crates, survey.total, survey.lightest, survey.heaviest);
    for (int k = 0; k < 2; k++) {
        reductions_Barge barge = {0};
        MUST(reductions_Barge_get(world, barges[k], &barge));
        printf("barge %d carries %.0f, and its heaviest crate weighs %g\n", k, barge.load, barge.heaviest);
    }
    vy_world_destroy(world);
}
