/* `lookup via` and `accumulate via`. A block's targets are found once, and then each field is gathered or combined in
 * one tight loop. Most often all of them are in one table, and then the loop needs only their rows.
 *
 * Floats must be summed in one order on any number of threads: by system, block, binding and row. A job whose sums come
 * next in that order adds them at once, while they are in its cache. Any other writes them to its stream. */
#include "../core/cells.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "run.h"

/* Fewer bytes of sums than this are not worth waking threads for. */
enum { PARALLEL_BYTES = 128 << 10 };

typedef enum sums_form {
    ROWS,      /* rows from `base`, and then values */
    SAME_ROWS, /* values, for the rows of the last ROWS */
    CELLS,     /* addresses, and then values */
    TABLES,    /* the ids of the tables to touch */
} sums_form;

typedef struct sums {
    const vy_binding *binding;
    char *base;
    sums_form form;
    uint32_t count;
} sums;

void vy_targets_find(const vy_world *world, const vy_entity *ids, uint32_t count, vy_targets *targets) {
    const uint64_t *records = world->directory.records;
    uint32_t record_count = world->directory.record_count, any = 0, all = UINT32_MAX;
    for (size_t k = 0; k < count; k++) {
        uint32_t index = vy_index_of(ids[k]);
        uint64_t record = index < record_count ? records[index] : 0;
        uint64_t table = record >> VY_ROW_BITS ^ ids[k] >> 32 << VY_TABLE_BITS;
        table &= -(uint64_t)(table < 1U << VY_TABLE_BITS); /* another generation; a branch could not be predicted */
        targets->tables[k] = (uint32_t)table;
        targets->rows[k] = vy_record_row(record);
    }
    for (size_t k = 0; k < count; k++) {
        any |= targets->tables[k];
        all &= targets->tables[k];
        targets->alive[k] = targets->tables[k] != 0;
    }
    targets->ids = ids;
    targets->count = count;
    targets->one_table = any == all;
    targets->rows_written = false;
}

void vy_targets_have(const vy_world *world, const vy_targets *targets, uint32_t component, uint8_t *have) {
    const vy_component *wanted = vy_component_by_id(world, component);
    void **const *columns = world->directory.columns;
    size_t count = targets->count, id = wanted->column_id;
    if (wanted->storage != VY_STORAGE_TABLE) {
        for (size_t k = 0; k < count; k++)
            have[k] = targets->alive[k] && vy_store_has(&world->stores.by_id[component], vy_index_of(targets->ids[k]));
    } else if (targets->one_table) {
        memset(have, columns[targets->tables[0]][id] != NULL, count);
    } else {
        for (size_t k = 0; k < count; k++) have[k] = columns[targets->tables[k]][id] != NULL;
    }
}

/* The field's cell in the first row, if all targets are in one table that has it. */
static char *common_base(const vy_world *world, const vy_targets *targets, const vy_place *place) {
    char *column =
        targets->one_table && place->column_id ? world->directory.columns[targets->tables[0]][place->column_id] : NULL;
    return column ? column + place->offset : NULL;
}

/* The address of each target's field, or `none`. */
static void find_cells(const vy_world *world, const vy_targets *targets, vy_place place, uintptr_t none, char **cells) {
    void **const *columns = world->directory.columns;
    size_t count = targets->count;
    for (size_t k = 0; place.column_id && k < count; k++) {
        /* In integers, so that the compiler chooses without a branch. */
        uintptr_t column = (uintptr_t)columns[targets->tables[k]][place.column_id];
        uintptr_t cell = column + (size_t)targets->rows[k] * place.stride + place.offset;
        cells[k] = (char *)(none ^ ((none ^ cell) & -(uintptr_t)(column != 0)));
    }
    for (size_t k = 0; !place.column_id && k < count; k++) {
        char *value = targets->alive[k]
                          ? vy_store_find(&world->stores.by_id[place.component], vy_index_of(targets->ids[k]))
                          : NULL;
        cells[k] = value ? value + place.offset : (char *)none;
    }
}

void vy_targets_read(const vy_worker *worker, const vy_targets *targets, const vy_place *place, void *values) {
    char *base = common_base(worker->world, targets, place), *cells[VY_BLOCK_ROWS];
    if (base) {
        vy_cells_gather(values, (vy_cells){base, place->stride, place->size}, targets->rows, targets->count);
        return;
    }
    find_cells(worker->world, targets, *place, (uintptr_t)worker->zeroes, cells);
    vy_cells_fetch((vy_cells){values, place->size, place->size}, (const char *const *)cells, targets->count);
}

static size_t list_size(sums head) {
    return head.form == SAME_ROWS ? 0 : head.count * (head.form == CELLS ? sizeof(char *) : sizeof(uint32_t));
}

static size_t values_size(sums head) {
    return head.form == TABLES ? 0 : (size_t)head.count * head.binding->place.size;
}

static bool write_sums(vy_worker *worker, sums head, const void *list, const void *values) {
    size_t values_at = sizeof head + vy_padded(list_size(head));
    char *room = vy_stream_claim(worker->commands, &worker->commands->streams[VY_STREAM_SUMS],
                                 values_at + vy_padded(values_size(head)));
    if (!room) return false;
    memcpy(room, &head, sizeof head);
    memcpy(room + sizeof head, list, list_size(head));
    memcpy(room + values_at, values, values_size(head));
    return true;
}

/* Only a value that changes something wakes a `when changed`. */
static void write_touches(vy_worker *worker, const vy_targets *targets, const vy_binding *binding, const char *values) {
    uint32_t tables[VY_BLOCK_ROWS], count = 0;
    uint64_t identity = 0;
    vy_combine_identity(binding->scalar, binding->combine, &identity);
    for (size_t k = 0; k < targets->count; k++) {
        uint32_t table = targets->tables[k];
        if (table && (!count || table != tables[count - 1]) &&
            memcmp(values + k * binding->place.size, &identity, binding->place.size) != 0)
            tables[count++] = table;
    }
    if (count) write_sums(worker, (sums){binding, NULL, TABLES, count}, tables, tables);
}

void vy_targets_combine(vy_worker *worker, vy_targets *targets, const vy_binding *binding, char *values) {
    const vy_world *world = worker->world;
    bool at_once = binding->at_once && worker->sums_at_once;
    if (world->directory.schema->watchers[binding->place.component].count)
        write_touches(worker, targets, binding, values);
    char *base = common_base(world, targets, &binding->place), *cells[VY_BLOCK_ROWS];
    if (base && at_once) {
        vy_combine_into_rows(binding, base, targets->rows, values, targets->count);
        return;
    }
    if (base) {
        sums head = {binding, base, targets->rows_written ? SAME_ROWS : ROWS, targets->count};
        targets->rows_written |= write_sums(worker, head, targets->rows, values);
        return;
    }
    uint32_t kept[VY_BLOCK_ROWS], count = 0;
    find_cells(world, targets, binding->place, 0, cells);
    for (uint32_t k = 0; k < targets->count; k++) {
        char *cell = cells[k];
        kept[count] = k;
        cells[count] = cell;
        count += cell != NULL;
    }
    uint64_t gathered[VY_BLOCK_ROWS];
    if (count < targets->count) {
        vy_cells_gather(gathered, (vy_cells){values, binding->place.size, binding->place.size}, kept, count);
        values = (char *)gathered;
    }
    if (at_once) vy_combine_into_cells(binding, cells, values, count);
    if (!at_once && count) write_sums(worker, (sums){binding, NULL, CELLS, count}, cells, values);
}

void vy_scene_combine(vy_worker *worker, const vy_binding *binding, const char *values, uint32_t count) {
    char *cell = (char *)(worker->world->stores.by_id[binding->place.component].scene + 1) + binding->place.offset;
    uint64_t total = 0;
    vy_combine_identity(binding->scalar, binding->combine, &total);
    vy_combine_into(binding->scalar, binding->combine, &total, values, count);
    write_sums(worker, (sums){binding, NULL, CELLS, 1}, &cell, &total);
}

/* Each field falls to one share, so the threads never meet and each field keeps its order. */
typedef struct sharing {
    vy_world *world;
    uint32_t shares;
} sharing;

static void apply_segment(const sharing *self, const vy_segment *segment, uint32_t share) {
    const char *bytes = segment->buffer->streams[VY_STREAM_SUMS].items;
    const uint32_t *rows = NULL;
    for (size_t at = segment->begin; at < segment->end;) {
        sums head = *(const sums *)(const void *)(bytes + at);
        const vy_place *place = &head.binding->place;
        const void *list = bytes + at + sizeof head, *values = (const char *)list + vy_padded(list_size(head));
        at += sizeof head + vy_padded(list_size(head)) + vy_padded(values_size(head));
        if (head.form == ROWS) rows = list;
        if ((head.form == TABLES ? 0 : (place->column_id + place->offset / place->size) % self->shares) != share)
            continue;
        if (head.form == CELLS) vy_combine_into_cells(head.binding, list, values, head.count);
        if (head.form == ROWS || head.form == SAME_ROWS)
            vy_combine_into_rows(head.binding, head.base, rows, values, head.count);
        for (uint32_t k = 0; head.form == TABLES && k < head.count; k++)
            vy_table_touch(self->world, self->world->tables.by_id.items[((const uint32_t *)list)[k]], place->component);
    }
}

static void apply_share(void *user, uint32_t share, uint32_t thread) {
    (void)thread;
    const sharing *self = user;
    const vy_segments *segments = &self->world->commands->stage;
    /* By system, from the lowest that has any. */
    for (const vy_system *system = NULL, *next = NULL;; system = next, next = NULL) {
        for (const vy_segment *segment = segments->items; segment < segments->items + segments->count; segment++) {
            if (segment->stream != VY_STREAM_SUMS) continue;
            if (segment->system == system) apply_segment(self, segment, share);
            if ((!system || segment->system > system) && (!next || segment->system < next)) next = segment->system;
        }
        if (!next) return;
    }
}

void vy_sums_apply(vy_world *world) {
    size_t bytes = 0;
    for (uint32_t k = 0; k < world->options.threads; k++)
        bytes += world->commands->buffers[k].streams[VY_STREAM_SUMS].count;
    sharing self = {world, bytes < PARALLEL_BYTES ? 1 : world->options.threads};
    if (bytes && world->commands->stage.count) vy_pool_run(world->executor->pool, self.shares, apply_share, &self);
}
