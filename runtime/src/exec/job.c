/* Cuts a stage into jobs and runs them. Jobs are cut by the rows alone, never by the number of threads, and what they
 * defer is collected by system and then by job. So no result depends on which thread ran what. */
#include "run.h"

vy_task vy_task_make(const vy_world *world, const vy_system *system, vy_timestep step) {
    vy_kernel *kernel = system->kernels[world->options.isa - VY_ISA_BASELINE];
    double dt = step.dt * (system->every ? system->every : 1) * (system->slices ? system->slices : 1);
    return (vy_task){
        .block = {.tick = step.tick,
                  .now = world->clock.now,
                  .rate = world->clock.rate,
                  .time = step.time,
                  .dt = (float)dt,
                  .seed = world->clock.seed_bits,
                  .system = system,
                  .world = world},
        .kernel = kernel ? kernel : system->kernels[0],
        .filters = system->timer || system->slices || system->query.mixed,
    };
}

static void run_staged(const vy_run *run, vy_worker *worker, const vy_task *task, vy_selection rows) {
    uint32_t picked[VY_BLOCK_ROWS];
    vy_list events[VY_BLOCK_ROWS];
    if (task->filters || run->roots_only)
        rows = vy_select_rows(run->world, task, rows, run->roots_only, picked, events);
    vy_command_buffer *buffer = worker->commands;
    size_t begin = buffer->bytes.count;
    if (rows.count) vy_bind_and_run(worker, task, rows);
    if (buffer->bytes.count > begin) {
        vy_segment segment = {task->block.system, buffer, begin, buffer->bytes.count};
        if (!VY_PUSH(VY_MEMORY(run->world), buffer->segments, segment)) buffer->failure = VY_ERROR_MEMORY;
    }
}

static inline void run_block(const vy_run *run, vy_worker *worker, vy_call call, vy_selection rows) {
    uint64_t from = worker->system_ns ? vy_now_ns() : 0;
    if (call.data) {
        vy_block block = call.task->block;
        block.count = rows.count;
        block.data = call.data;
        call.task->kernel(&block);
    } else {
        run_staged(run, worker, call.task, rows);
    }
    if (worker->system_ns) {
        worker->busy_until = vy_now_ns();
        if (!worker->busy_from) worker->busy_from = from;
        worker->system_ns[call.task->block.system - run->world->directory.schema->systems] += worker->busy_until - from;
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
        run_block(run, worker, (vy_call){run->tasks, NULL}, (vy_selection){.count = 1});
        return;
    }
    vy_calls *list = worker->calls;
    vy_calls_plan(run, worker, rows);
    for (uint32_t first = rows.first, end = rows.first + rows.count; first < end; first += VY_BLOCK_ROWS) {
        vy_selection block = {rows.table, first, end - first < VY_BLOCK_ROWS ? end - first : VY_BLOCK_ROWS, NULL, NULL};
        vy_calls_move(list, first);
        clear_scratch(worker, run->scratch);
        for (uint32_t k = 0; k < list->call_count; k++) {
            vy_call call = list->calls[k];
            if (call.data || !first || call.task->block.system->form != VY_FORM_TABLE)
                run_block(run, worker, call, block);
        }
    }
}

/* A block of listed entities runs table by table, each at the place of its first entity. */
static void run_listed(const vy_run *run, vy_worker *worker, size_t first, uint32_t left) {
    uint64_t records[VY_SMALL_JOB_ROWS];
    uint16_t places[VY_SMALL_JOB_ROWS];
    uint32_t picked[VY_SMALL_JOB_ROWS];
    vy_list events[VY_SMALL_JOB_ROWS];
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
            if (run->events) events[count] = run->events[first + place];
            places[others] = place;
            count += here;
            others += !here;
        }
        left = others;
        vy_table *table = run->world->tables.by_id.items[id];
        if (vy_task_wants(run->tasks, table)) {
            run_block(run, worker, (vy_call){run->tasks, NULL},
                      (vy_selection){table, 0, count, picked, run->events ? events : NULL});
        }
    }
}

static void run_job(void *user, uint32_t number, uint32_t thread) {
    const vy_run *run = user;
    vy_job *job = &run->jobs[number];
    vy_worker *worker = &run->world->executor->workers[thread];
    size_t first_segment = worker->commands->segments.count;
    if (run->entities) {
        run_listed(run, worker, job->rows.first, job->rows.count);
    } else {
        run_rows(run, worker, job->rows);
    }
    if (run->defers) *job = (vy_job){job->rows, worker->commands, first_segment, worker->commands->segments.count};
}

void vy_run_jobs(vy_run *run) {
    vy_world *world = run->world;
    VY_ASSERT(!world->activity.running);
    world->activity.running = true;
    world->executor->dispatches++;
    if (run->serial || run->waiting_rows <= VY_SMALL_JOB_ROWS) {
        for (uint32_t job = 0; job < run->job_count; job++) run_job(run, job, 0);
    } else {
        vy_pool_run(world->executor->pool, run->job_count, run_job, run);
    }
    world->activity.running = false;
    for (const vy_job *job = run->jobs; run->defers && job < run->jobs + run->job_count; job++) {
        for (size_t k = job->first_segment; k < job->segment_end; k++) {
            if (!VY_PUSH(VY_MEMORY(world), world->commands->segments, job->buffer->segments.items[k]))
                vy_fail(world, VY_ERROR_MEMORY);
        }
    }
    run->job_count = 0;
    run->waiting_rows = 0;
}

static void add_jobs(vy_run *run, vy_rows rows, uint32_t step) {
    for (uint32_t done = 0; done < rows.count; done += step) {
        uint32_t count = rows.count - done < step ? rows.count - done : step;
        if (run->job_count == VY_MAX_JOBS) vy_run_jobs(run);
        run->jobs[run->job_count++].rows = (vy_rows){rows.table, rows.first + done, count};
        run->waiting_rows += count;
    }
}

void vy_run_add(vy_run *run, vy_rows rows) {
    add_jobs(run, rows, rows.count < 16 * VY_JOB_ROWS ? VY_SMALL_JOB_ROWS : VY_JOB_ROWS);
}

void vy_run_tables(vy_run *run) {
    vy_world *world = run->world;
    for (vy_table *table = world->tables.first; table; table = table->next) {
        vy_table_settle_dirty(world, table);
        uint32_t rows = 0;
        for (uint32_t k = 0; k < run->task_count && rows < table->count; k++) {
            if (vy_task_wants(&run->tasks[k], table))
                rows = run->tasks[k].block.system->form == VY_FORM_TABLE ? 1 : table->count;
        }
        vy_run_add(run, (vy_rows){table, 0, rows});
    }
    vy_run_jobs(run);
}

void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count) {
    run->entities = entities;
    add_jobs(run, (vy_rows){NULL, 0, (uint32_t)count}, VY_SMALL_JOB_ROWS);
    vy_run_jobs(run);
}

void vy_run_once(vy_run *run) {
    vy_run_add(run, (vy_rows){NULL, 0, 1});
    vy_run_jobs(run);
}

void vy_run_collect(vy_run *run) {
    vy_commands *commands = run->world->commands;
    if (!run->defers) return;
    for (const vy_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        for (size_t k = 0; task->block.system->defers && k < commands->segments.count; k++) {
            if (commands->segments.items[k].system == task->block.system)
                vy_commands_collect(run->world, commands->segments.items[k]);
        }
    }
    commands->segments.count = 0;
    vy_commands_reset(run->world);
}
