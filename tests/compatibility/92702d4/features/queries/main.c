/* Bulk creation, and queries from ordinary C, with no system at all. */
#include "../must.h"
#include "queries.h"

/* A span is a run of rows, with an array for each scalar. */
static void grow(void *user, vy_span span) {
    (void)user;
    queries_Tree_columns tree = queries_Tree_columns_of(span);
    for (uint32_t row = 0; row < span.count; row++) tree.height[row] = (float)((span.offset + row) % 40);
}

int main(void) {
    vy_world *world = NULL;
    MUST(vy_world_create(&queries_schema, NULL, &world));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(queries_Tree)), 8000, NULL));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(queries_Tree), VY_DEFAULT(queries_Protected)), 2000, NULL));
    printf("%u trees, of which %u may be felled\n", vy_query_count(world, &queries_Trees),
           vy_query_count(world, &queries_Timber));
    MUST(vy_query_parallel(world, &queries_Trees, grow, NULL));

    /* Destroying would end the iteration, so it is put off until vy_defer_end. */
    double timber = 0;
    MUST(vy_defer_begin(world));
    for (vy_iter it = vy_query_iter(world, &queries_Timber); vy_iter_next(&it);) {
        queries_Tree_columns tree = queries_Tree_columns_of(it.span);
        for (uint32_t row = 0; row < it.span.count; row++) {
            if (tree.height[row] < 30) continue;
            timber += tree.height[row];
            MUST(vy_destroy(world, it.span.entities[row]));
        }
    }
    MUST(vy_defer_end(world));
    printf("felling the tall ones gives %.0f m of timber, and leaves %u\n", timber, vy_world_entities(world));

    MUST(vy_query_add(world, &queries_Timber, &queries_Watered_component, NULL));
    printf("one call waters the rest of the timber, and leaves %u dry\n", vy_query_count(world, &queries_Dry));
    vy_world_destroy(world);
}
