/* A thread's list of kernel calls for one table. What is the same for every block is worked out once: which tasks match
 * the table, and where their columns lie. None of this changes a result. */
#include "run.h"

static size_t count_bindings(const vy_schema *schema) {
    size_t count = 0;
    for (uint32_t k = 0; k < schema->system_count; k++) count += schema->systems[k].binding_count;
    return count;
}

size_t vy_calls_size(const vy_schema *schema) {
    return sizeof(vy_calls) + schema->system_count * sizeof(vy_call) +
           count_bindings(schema) * (sizeof(void *) + sizeof(size_t));
}

vy_calls *vy_calls_init(const vy_schema *schema, void *memory) {
    vy_calls *list = memory;
    *list = (vy_calls){.calls = (void *)(list + 1)};
    list->data = (void *)(list->calls + schema->system_count);
    list->strides = (void *)(list->data + count_bindings(schema));
    return list;
}

static bool bind_in_place(vy_worker *worker, const vy_task *task, vy_table *table) {
    const vy_system *system = task->block.system;
    if (task->filters || system->defers || system->form != VY_FORM_ROWS) return false;
    vy_calls *list = worker->calls;
    for (uint32_t k = 0, at = list->data_count; k < system->binding_count; k++, at++) {
        if (!vy_bind_in_place(worker, &system->bindings[k], table, &list->data[at], &list->strides[at])) return false;
    }
    list->data_count += system->binding_count;
    return true;
}

void vy_calls_plan(const vy_run *run, vy_worker *worker, vy_rows rows) {
    vy_calls *list = worker->calls;
    if (list->table == rows.table && list->dispatch == run->world->executor->dispatches) return;
    list->table = rows.table;
    list->dispatch = run->world->executor->dispatches;
    list->first = list->call_count = list->data_count = 0;
    bool repeats = rows.count >= VY_SMALL_JOB_ROWS && !run->roots_only;
    for (const vy_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        if (!vy_task_wants(task, rows.table)) continue;
        void **data = list->data + list->data_count;
        list->calls[list->call_count++] =
            (vy_call){task, repeats && bind_in_place(worker, task, rows.table) ? data : NULL};
    }
}

void vy_calls_move(vy_calls *list, uint32_t first) {
    char **restrict data = (char **)list->data;
    const size_t *strides = list->strides;
    ptrdiff_t rows = (ptrdiff_t)first - (ptrdiff_t)list->first;
    list->first = first;
    if (rows == VY_BLOCK_ROWS) { /* the usual step needs no multiplication, and so is vectorised */
        for (size_t k = 0, count = list->data_count; k < count; k++) data[k] += strides[k] * VY_BLOCK_ROWS;
    } else if (rows) {
        for (size_t k = 0, count = list->data_count; k < count; k++) data[k] += (ptrdiff_t)strides[k] * rows;
    }
}
