/* Cuts a stage into jobs and runs them. Blocks are cut by the rows alone, never by the number of threads, and what they
 * defer is collected by system and then by job. So no result depends on which thread ran what. */
#include "calls.h"

/* Work shorter than this is over before a sleeping thread could help. */
enum { WORTH_THREADS_NS = 30000, RUNS_PER_TIMING = 16 };

void vy_task_make(vy_task *task, const vy_world *world, const vy_system *system, vy_timestep step) {
    if (task->block.world != world) {
        *task = (vy_task){.block = {.rate = world->clock.rate, .system = system, .world = world},
                          .filters = vy_system_filters(system)};
    }
    vy_kernel *kernel = system->kernels[world->options.isa - VY_ISA_BASELINE];
    double dt = step.dt;
    if (system->every) dt *= system->every;
    if (system->slices) dt *= system->slices;
    task->kernel = kernel ? kernel : system->kernels[0];
    task->narrowed = false;
    task->block.tick = step.tick;
    task->block.now = world->clock.now;
    task->block.time = step.time;
    task->block.dt = (float)dt;
    task->block.seed = world->clock.seed_bits;
}

static __attribute__((noinline)) void run_filtered(vy_worker *worker, const vy_task *task, const vy_selection *all) {
    uint32_t picked[VY_BLOCK_ROWS];
    vy_list events[VY_BLOCK_ROWS];
    vy_selection rows = vy_select_rows(worker->world, task, *all, picked, events);
    if (rows.count) vy_bind_and_run(worker, task, &rows);
}

static inline void run_block(vy_worker *worker, const vy_task *task, const vy_selection *rows) {
    uint64_t from = worker->system_ns ? vy_now_ns() : 0;
    task->filters ? run_filtered(worker, task, rows) : vy_bind_and_run(worker, task, rows);
    if (worker->system_ns) {
        worker->busy_until = vy_now_ns();
        if (!worker->busy_from) worker->busy_from = from;
        worker->system_ns[task->block.system - worker->world->directory.schema->systems] += worker->busy_until - from;
        vy_trace_deed(worker->world, VY_DEED_BODY, task->block.system);
    }
}

static void run_task(vy_worker *worker, const vy_task *task, const vy_selection *rows) {
    if (!rows->table || vy_task_wants(task, rows->table)) run_block(worker, task, rows);
}

/* In pieces too short for memset to start the processor's string instruction, which is slow to get going. */
static void clear_scratch(vy_worker *worker, size_t row_size, uint32_t rows) {
    const size_t piece = 2048;
    worker->scratch_rows = (uint32_t)vy_round_up(rows, VY_CACHE_LINE);
    for (size_t at = 0, end = row_size * worker->scratch_rows; at < end; at += piece) {
        size_t size = end - at < piece ? end - at : piece;
        __asm__("" : "+r"(size)); /* or gcc, knowing it small, uses that instruction itself */
        memset(worker->scratch + at, 0, size);
    }
}

/* The systems that match the table run back to back on a block, while it is in the cache. */
static void run_stage_block(const vy_run *run, vy_worker *worker, const vy_match *match, const vy_selection *block) {
    const vy_archetype *archetype = &block->table->archetype;
    uint32_t first_query = run->systems->query.id;
    if (run->scratch) clear_scratch(worker, run->scratch, block->count);
    for (const vy_match *own = archetype->matched + match->first, *end = own + match->count; own < end; own++) {
        const vy_task *task = &run->tasks[own->list - first_query];
        const vy_system *system = task->block.system;
        if (!task->kernel || (system->watches && !vy_bit(archetype->dirty, own->list))) continue;
        if (!block->first || system->form != VY_FORM_TABLE) run_block(worker, task, block);
    }
}

/* Makes the calls of one task that follow each other, and returns where they end. */
static const vy_call *run_bound(const vy_call *call, const vy_call *end) {
    const vy_task *task = call->task;
    for (vy_block block = task->block; call < end && call->task == task; call++) {
        block.count = call->table->count;
        block.table = call->table;
        block.data = call->data;
        task->kernel(&block);
    }
    return call;
}

/* For small tables, where finding out what to call would cost more than the call. */
static void run_calls(const vy_run *run, vy_worker *worker, const vy_call *call, const vy_call *end) {
    const bool profiles = worker->system_ns != NULL;
    if (run->scratch) clear_scratch(worker, run->scratch, call->table->count); /* then there is one table */
    for (; call < end; call++) {
        const vy_task *task = call->task;
        if (!task->kernel) continue;
        if (call->data && !profiles) {
            call = run_bound(call, end) - 1;
            continue;
        }
        if (!task->block.system->watches || vy_task_wants(task, call->table))
            run_block(worker, task, &(vy_selection){.table = call->table, .count = call->table->count});
    }
}

/* A block of listed entities runs table by table, each at the place of its first entity. */
static void run_listed(const vy_run *run, vy_worker *worker, size_t first, uint32_t left) {
    uint64_t records[VY_SMALL_JOB_ROWS];
    uint16_t places[VY_SMALL_JOB_ROWS];
    uint32_t picked[VY_SMALL_JOB_ROWS];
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
            places[others] = place;
            count += here;
            others += !here;
        }
        left = others;
        vy_table *table = run->world->tables.by_id.items[id];
        run_task(worker, run->tasks, &(vy_selection){table, 0, count, picked, NULL});
    }
}

static void run_rows(const vy_run *run, vy_worker *worker, const vy_job *job) {
    if (job->calls) {
        run_calls(run, worker, job->calls, job->calls_end);
        return;
    }
    if (!job->rows.table && run->entities) {
        run_listed(run, worker, job->rows.first, job->rows.count);
        return;
    }
    vy_selection block = job->rows;
    for (uint32_t left = job->rows.count; left; left -= block.count, block.first += block.count) {
        block.count = left < VY_BLOCK_ROWS ? left : VY_BLOCK_ROWS;
        job->match ? run_stage_block(run, worker, job->match, &block) : run_task(worker, run->tasks, &block);
    }
}

static void run_job(void *user, uint32_t number, uint32_t thread) {
    vy_run *run = user;
    vy_job *job = &run->jobs[number];
    vy_worker *worker = &run->world->executor->workers[thread];
    vy_command_buffer *buffer = worker->commands;
    size_t first_segment = buffer->segments.count, spawns = buffer->spawned.count, place = run->jobs_done + number;
    uint64_t from = !thread && run->cost ? vy_now_ns() : 0;
    worker->sums_at_once = run->defers && __atomic_load_n(&run->jobs_summed, __ATOMIC_ACQUIRE) == place;
    run_rows(run, worker, job);
    if (worker->sums_at_once) __atomic_store_n(&run->jobs_summed, place + 1, __ATOMIC_RELEASE);
    if (from) {
        run->cost->ns += vy_now_ns() - from;
        run->cost->rows += job->rows.count;
    }
    if (!run->defers) return;
    job->spawned = buffer->spawned.count > spawns;
    job->buffer = buffer;
    job->first_segment = first_segment;
    job->segment_end = buffer->segments.count;
}

static void resolve_rows(const vy_run *run, vy_rows rows) {
    for (const vy_system *system = run->systems; system < run->systems + run->task_count; system++) {
        for (uint32_t k = 0; vy_table_matches(rows.table, &system->query) && k < system->binding_count; k++) {
            if (system->bindings[k].source == VY_BIND_FIELD && system->bindings[k].writes)
                vy_resolve_rows(run->world, &system->bindings[k].place, rows);
        }
    }
}

static void resolve_job(const vy_run *run, const vy_job *job) {
    const vy_selection *rows = &job->rows;
    for (const vy_call *call = job->calls; call != job->calls_end; call++) {
        if (call->task->block.system->defers) resolve_rows(run, (vy_rows){call->table, 0, call->table->count});
    }
    if (job->calls) return;
    if (rows->table && !rows->picked) resolve_rows(run, (vy_rows){rows->table, rows->first, rows->count});
    for (uint32_t k = 0; (!rows->table || rows->picked) && k < rows->count; k++)
        resolve_rows(run, rows->table ? (vy_rows){rows->table, rows->picked[k], 1}
                                      : vy_find(run->world, run->entities[rows->first + k]));
}

/* Takes over the jobs' segments, in their order, and gives their spawns real ids before anything else can see them. */
static void keep_segments(const vy_run *run) {
    vy_world *world = run->world;
    const vy_segments *kept = &world->commands->stage;
    size_t first = kept->count;
    bool spawned = false;
    for (const vy_job *job = run->jobs; job < run->jobs + run->job_count; job++) {
        for (size_t k = job->first_segment; k < job->segment_end; k++)
            vy_segment_keep(world, job->buffer->segments.items[k]);
        spawned |= job->spawned;
    }
    for (uint32_t k = 0; k < world->options.threads; k++) world->commands->buffers[k].segments.count = 0;
    for (const vy_system *system = run->systems; spawned && system < run->systems + run->task_count; system++) {
        for (size_t k = first; system->defers && k < kept->count; k++) {
            if (kept->items[k].system == system) vy_segment_take_ids(world, &kept->items[k]);
        }
    }
    for (const vy_job *job = run->jobs; spawned && job < run->jobs + run->job_count; job++) {
        if (job->spawned) resolve_job(run, job);
    }
    if (spawned) vy_trace_deed(world, VY_DEED_IDS, NULL);
}

/* Judges by what the stage cost before, and has that measured again now and then. */
static bool is_worth_threads(vy_run *run) {
    vy_world *world = run->world;
    if (run->serial || run->job_count < 2 || world->options.threads == 1) return false;
    vy_cost *cost = &world->executor->costs[run->systems - world->directory.schema->systems];
    bool worth = cost->rows ? (double)cost->ns * (double)run->waiting_rows >= (double)cost->rows * WORTH_THREADS_NS
                            : run->waiting_rows > VY_SMALL_JOB_ROWS;
    if (cost->runs++ % RUNS_PER_TIMING == 0) {
        cost->ns = cost->rows = 0;
        run->cost = cost;
    }
    return worth;
}

void vy_run_jobs(vy_run *run) {
    vy_world *world = run->world;
    VY_ASSERT(!world->activity.running);
    world->activity.running = true;
    world->views.runs++;
    world->views.on_threads = is_worth_threads(run);
    if (world->views.on_threads) {
        vy_pool_run(world->executor->pool, run->job_count, run_job, run);
    } else {
        for (uint32_t job = 0; job < run->job_count; job++) run_job(run, job, 0);
    }
    world->activity.running = false;
    if (run->defers) keep_segments(run);
    run->jobs_done += run->job_count;
    run->waiting_rows = run->job_count = 0;
    run->cost = NULL;
}

void vy_run_add_job(vy_run *run, const vy_job *job) {
    if (run->job_count == VY_MAX_JOBS) vy_run_jobs(run);
    run->jobs[run->job_count++] = *job;
    run->waiting_rows += job->rows.count;
}

void vy_run_add(vy_run *run, vy_selection rows, const vy_match *match) {
    uint32_t step = rows.count < 16 * VY_JOB_ROWS || rows.picked || !rows.table ? VY_SMALL_JOB_ROWS : VY_JOB_ROWS;
    for (uint32_t done = 0; done < rows.count; done += step) {
        vy_selection part = {rows.table, rows.first + done, rows.count - done < step ? rows.count - done : step, NULL,
                             NULL};
        if (rows.picked) {
            /* Picked rows are in order, so if they have no gaps they can be used where they lie. */
            part.first = rows.picked[done];
            part.picked = rows.picked[done + part.count - 1] - part.first >= part.count ? rows.picked + done : NULL;
            part.events = rows.events + done;
        }
        vy_run_add_job(run, &(vy_job){.rows = part, .match = match});
    }
}

void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count) {
    run->entities = entities;
    vy_run_add(run, (vy_selection){.count = (uint32_t)count}, NULL);
    vy_run_jobs(run);
}

void vy_run_collect(vy_run *run) {
    if (!run->defers) return;
    vy_sums_apply(run);
    for (const vy_system *system = run->systems; system < run->systems + run->task_count; system++) {
        if (system->defers) vy_commands_collect(run->world, system);
    }
    vy_commands_reset(run->world);
}
