/* Jobs are cut by the rows alone, never by the number of threads, and what they record is taken up by system and then
 * by job. So no result depends on which thread ran what. */
#include "../command/command.h"
#include "run.h"

vy_turn vy_turn_make(const vy_world *world, const vy_system *system, vy_moment moment) {
    vy_kernel *kernel = system->kernels[world->options.isa - VY_ISA_BASELINE];
    double dt = moment.dt * (system->every ? system->every : 1) * (system->slices ? system->slices : 1);
    return (vy_turn){
        .block = {.tick = moment.tick,
                  .now = world->now,
                  .rate = world->rate,
                  .time = moment.time,
                  .dt = (float)dt,
                  .seed = world->seed,
                  .system = system,
                  .world = world},
        .kernel = kernel ? kernel : system->kernels[0],
        .filters = system->timer || system->slices || system->query.mixed,
    };
}

bool vy_turn_wants(const vy_turn *turn, const vy_table *table) {
    const vy_system *system = turn->block.system;
    return vy_table_matches(table, &system->query) &&
           (!system->watches || vy_bit(table->label.dirty, system->query.id));
}

static void run_staged(const vy_run *run, vy_worker *worker, const vy_turn *turn, vy_selection rows) {
    uint32_t picked[VY_BLOCK_ROWS];
    vy_list mail[VY_BLOCK_ROWS];
    if (turn->filters || run->roots_only) rows = vy_select_rows(run->world, turn, rows, run->roots_only, picked, mail);
    size_t logged = worker->log.count;
    if (rows.count) vy_bind_and_run(worker, turn, rows);
    if (worker->log.count > logged) {
        vy_segment segment = {turn->block.system, logged, worker->log.count};
        if (!VY_PUSH(VY_MEMORY(run->world), worker->segments, segment)) worker->failure = VY_ERROR_MEMORY;
    }
}

static inline void run_block(const vy_run *run, vy_worker *worker, vy_leg leg, vy_selection rows) {
    uint64_t from = worker->system_ns ? vy_now_ns() : 0;
    if (leg.data) {
        vy_block block = leg.turn->block;
        block.count = rows.count;
        block.data = leg.data;
        leg.turn->kernel(&block);
    } else {
        run_staged(run, worker, leg.turn, rows);
    }
    if (worker->system_ns) {
        worker->busy_until = vy_now_ns();
        if (!worker->busy_from) worker->busy_from = from;
        worker->system_ns[leg.turn->block.system - run->world->directory.schema->systems] += worker->busy_until - from;
    }
}

/* In pieces too short for memset to start the processor's string instruction, which is slow to get going. */
static void clear_scratch(vy_worker *worker, size_t row_size) {
    const size_t piece = 2048;
    for (size_t at = 0, end = row_size * VY_BLOCK_ROWS; at < end; at += piece) {
        size_t size = end - at < piece ? end - at : piece;
        __asm__("" : "+r"(size)); /* or gcc, knowing it small, uses that instruction itself */
        memset(worker->scratch + at, 0, size);
    }
}

static void run_rows(const vy_run *run, vy_worker *worker, vy_rows rows) {
    if (!rows.table) {
        run_block(run, worker, (vy_leg){run->turns, NULL}, (vy_selection){.count = 1});
        return;
    }
    vy_route *route = worker->route;
    vy_route_plan(run, worker, rows);
    for (uint32_t first = rows.first, end = rows.first + rows.count; first < end; first += VY_BLOCK_ROWS) {
        vy_selection block = {rows.table, first, end - first < VY_BLOCK_ROWS ? end - first : VY_BLOCK_ROWS, NULL, NULL};
        vy_route_move(route, first);
        clear_scratch(worker, run->scratch);
        for (uint32_t k = 0; k < route->leg_count; k++) {
            vy_leg leg = route->legs[k];
            if (leg.data || !first || leg.turn->block.system->form != VY_FORM_TABLE) run_block(run, worker, leg, block);
        }
    }
}

/* A block of listed entities runs table by table, each at the place of its first entity. */
static void run_listed(const vy_run *run, vy_worker *worker, size_t first) {
    uint32_t left =
        run->entity_count - first < VY_SMALL_JOB_ROWS ? (uint32_t)(run->entity_count - first) : VY_SMALL_JOB_ROWS;
    uint64_t records[VY_SMALL_JOB_ROWS];
    uint16_t places[VY_SMALL_JOB_ROWS];
    uint32_t picked[VY_SMALL_JOB_ROWS];
    vy_list mail[VY_SMALL_JOB_ROWS];
    for (uint32_t k = 0; k < left; k++) {
        records[k] = run->world->directory.records[vy_index_of(run->entities[first + k])];
        places[k] = (uint16_t)k;
    }
    while (left) {
        uint32_t id = vy_record_table(records[places[0]]);
        uint32_t count = 0;
        uint32_t others = 0;
        for (uint32_t k = 0; k < left; k++) {
            uint16_t place = places[k];
            bool here = vy_record_table(records[place]) == id;
            picked[count] = vy_record_row(records[place]);
            if (run->mail) mail[count] = run->mail[first + place];
            places[others] = place;
            count += here;
            others += !here;
        }
        left = others;
        vy_table *table = run->world->tables.items[id];
        if (vy_turn_wants(run->turns, table)) {
            run_block(run, worker, (vy_leg){run->turns, NULL},
                      (vy_selection){table, 0, count, picked, run->mail ? mail : NULL});
        }
    }
}

static void run_job(void *user, uint32_t job, uint32_t thread) {
    const vy_run *run = user;
    vy_worker *worker = &run->world->workers[thread];
    size_t first_segment = worker->segments.count;
    if (run->entities) {
        run_listed(run, worker, (size_t)job * VY_SMALL_JOB_ROWS);
    } else {
        run_rows(run, worker, run->world->jobs.items[job]);
    }
    if (run->defers)
        run->world->outputs.items[run->first_output + job] =
            (vy_job_output){thread, first_segment, worker->segments.count - first_segment};
}

static void dispatch(vy_run *run, size_t jobs, size_t rows) {
    vy_world *world = run->world;
    run->first_output = world->outputs.count;
    if (run->defers && !VY_RESERVE(VY_MEMORY(world), world->outputs, run->first_output + jobs)) {
        vy_note(world, VY_ERROR_MEMORY);
        return;
    }
    world->outputs.count += run->defers ? jobs : 0;
    world->running = true;
    world->dispatches++;
    if (run->serial || rows <= VY_SMALL_JOB_ROWS) {
        for (uint32_t job = 0; job < jobs; job++) run_job(run, job, 0);
    } else {
        vy_pool_run(world->pool, (uint32_t)jobs, run_job, run);
    }
    world->running = false;
}

bool vy_jobs_add(vy_world *world, vy_rows rows) {
    uint32_t step = rows.count < 16 * VY_JOB_ROWS ? VY_SMALL_JOB_ROWS : VY_JOB_ROWS;
    if (!VY_RESERVE(VY_MEMORY(world), world->jobs, world->jobs.count + rows.count / step + 1)) {
        vy_note(world, VY_ERROR_MEMORY);
        return false;
    }
    for (uint32_t done = 0; done < rows.count; done += step) {
        uint32_t count = rows.count - done < step ? rows.count - done : step;
        world->jobs.items[world->jobs.count++] = (vy_rows){rows.table, rows.first + done, count};
    }
    return true;
}

void vy_run_jobs(vy_run *run) {
    vy_world *world = run->world;
    size_t rows = 0;
    for (size_t k = 0; k < world->jobs.count && rows <= VY_SMALL_JOB_ROWS; k++) rows += world->jobs.items[k].count;
    dispatch(run, world->jobs.count, rows);
    world->jobs.count = 0;
}

void vy_run_tables(vy_run *run) {
    vy_world *world = run->world;
    for (vy_table *table = world->first_table; table; table = table->next) {
        vy_table_settle_dirty(world, table);
        uint32_t rows = 0;
        for (uint32_t k = 0; k < run->turn_count && rows < table->count; k++) {
            if (vy_turn_wants(&run->turns[k], table))
                rows = run->turns[k].block.system->form == VY_FORM_TABLE ? 1 : table->count;
        }
        if (rows && !vy_jobs_add(world, (vy_rows){table, 0, rows})) {
            world->jobs.count = 0;
            return;
        }
    }
    vy_run_jobs(run);
}

void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count) {
    run->entities = entities;
    run->entity_count = count;
    dispatch(run, (count + VY_SMALL_JOB_ROWS - 1) / VY_SMALL_JOB_ROWS, count);
}

void vy_run_once(vy_run *run) {
    if (vy_jobs_add(run->world, (vy_rows){NULL, 0, 1})) vy_run_jobs(run);
}

static void collect_system(vy_world *world, const vy_system *system) {
    for (size_t job = 0; job < world->outputs.count; job++) {
        vy_job_output output = world->outputs.items[job];
        const vy_worker *worker = &world->workers[output.worker];
        for (size_t k = output.first_segment; k < output.first_segment + output.segment_count; k++) {
            vy_segment segment = worker->segments.items[k];
            if (segment.system == system)
                vy_commands_collect(world, worker->log.items + segment.begin, worker->log.items + segment.end);
        }
    }
}

void vy_run_collect(vy_run *run) {
    vy_world *world = run->world;
    if (!run->defers) return;
    for (uint32_t k = 0; k < run->turn_count; k++) {
        if (run->turns[k].block.system->defers) collect_system(world, run->turns[k].block.system);
    }
    world->outputs.count = 0;
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_worker *worker = &world->workers[k];
        vy_note(world, worker->failure);
        worker->failure = VY_OK;
        worker->log.count = worker->segments.count = 0;
    }
}
