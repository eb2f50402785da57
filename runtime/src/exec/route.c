/* What is the same for every block of a table is worked out once: which turns want it, and where their columns lie.
 * None of this changes a result. */
#include "run.h"

static size_t count_bindings(const vy_schema *schema) {
    size_t count = 0;
    for (uint32_t k = 0; k < schema->system_count; k++) count += schema->systems[k].binding_count;
    return count;
}

size_t vy_route_size(const vy_schema *schema) {
    return sizeof(vy_route) + schema->system_count * sizeof(vy_leg) +
           count_bindings(schema) * (sizeof(void *) + sizeof(size_t));
}

vy_route *vy_route_init(const vy_schema *schema, void *memory) {
    vy_route *route = memory;
    *route = (vy_route){.legs = (void *)(route + 1)};
    route->data = (void *)(route->legs + schema->system_count);
    route->strides = (void *)(route->data + count_bindings(schema));
    return route;
}

static bool bind_in_place(vy_worker *worker, const vy_turn *turn, vy_table *table) {
    const vy_system *system = turn->block.system;
    if (turn->filters || system->defers || system->form != VY_FORM_ROWS) return false;
    vy_route *route = worker->route;
    for (uint32_t k = 0, at = route->data_count; k < system->binding_count; k++, at++) {
        if (!vy_bind_in_place(worker, &system->bindings[k], table, &route->data[at], &route->strides[at])) return false;
    }
    route->data_count += system->binding_count;
    return true;
}

void vy_route_plan(const vy_run *run, vy_worker *worker, vy_rows rows) {
    vy_route *route = worker->route;
    if (route->table == rows.table && route->dispatch == run->world->dispatches) return;
    route->table = rows.table;
    route->dispatch = run->world->dispatches;
    route->first = route->leg_count = route->data_count = 0;
    bool repeats = rows.count >= VY_SMALL_JOB_ROWS && !run->roots_only;
    for (const vy_turn *turn = run->turns; turn < run->turns + run->turn_count; turn++) {
        if (!vy_turn_wants(turn, rows.table)) continue;
        void **data = route->data + route->data_count;
        route->legs[route->leg_count++] =
            (vy_leg){turn, repeats && bind_in_place(worker, turn, rows.table) ? data : NULL};
    }
}

void vy_route_move(vy_route *route, uint32_t first) {
    char **restrict data = (char **)route->data;
    const size_t *strides = route->strides;
    ptrdiff_t rows = (ptrdiff_t)first - (ptrdiff_t)route->first;
    route->first = first;
    if (rows == VY_BLOCK_ROWS) { /* the usual step needs no multiplication, and so is vectorised */
        for (size_t k = 0, count = route->data_count; k < count; k++) data[k] += strides[k] * VY_BLOCK_ROWS;
    } else if (rows) {
        for (size_t k = 0, count = route->data_count; k < count; k++) data[k] += (ptrdiff_t)strides[k] * rows;
    }
}
