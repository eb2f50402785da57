/* The thread pool. A run, which is one call of vy_pool_run, is open from when the caller bumps `run` to an odd number
 * until it bumps it again. A worker announces itself in `inside` before it looks at an open run, so the caller never
 * waits for a thread that has not been scheduled. */
#include "pool.h"

#include <stdatomic.h>
#include <string.h>

#include "../os/thread.h"
#include "alloc.h"

/* Long enough to bridge the gap between two stages, and far shorter than a frame. */
enum { SPIN_NS = 200000, SPINS_PER_YIELD = 64 };

typedef struct worker {
    _Alignas(VY_CACHE_LINE) atomic_uint next;
    uint32_t end;
    vy_pool *pool;
    vy_thread thread;
} worker;

struct vy_pool {
    vy_allocator allocator;
    uint32_t threads;
    vy_pool_job *job;
    void *user;
    atomic_uint run, inside, sleepers;
    atomic_bool closing;
    vy_monitor monitor;
    worker workers[];
};

static void relax(uint32_t spins) {
    if (spins % SPINS_PER_YIELD == 0) vy_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void take_jobs(vy_pool *pool, uint32_t self) {
    for (uint32_t k = 0; k < pool->threads; k++) {
        worker *owner = &pool->workers[(self + k) % pool->threads];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            uint32_t job = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (job < owner->end) pool->job(pool->user, job, self);
        }
    }
}

static bool has_changed(vy_pool *pool, uint32_t seen) {
    return atomic_load(&pool->run) != seen || atomic_load(&pool->closing);
}

static void await_change(vy_pool *pool, uint32_t seen) {
    uint64_t deadline = vy_now_ns() + SPIN_NS;
    for (uint32_t spins = 1; spins % SPINS_PER_YIELD || vy_now_ns() < deadline; spins++) {
        if (has_changed(pool, seen)) return;
        relax(spins + 1);
    }
    vy_monitor_enter(&pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_changed(pool, seen)) vy_monitor_wait(&pool->monitor);
    atomic_fetch_sub(&pool->sleepers, 1);
    vy_monitor_leave(&pool->monitor);
}

static void work(void *argument) {
    worker *self = argument;
    vy_pool *pool = self->pool;
    for (uint32_t seen = 0; !atomic_load(&pool->closing); await_change(pool, seen)) {
        atomic_fetch_add(&pool->inside, 1);
        seen = atomic_load(&pool->run);
        if (seen % 2) take_jobs(pool, (uint32_t)(self - pool->workers));
        atomic_fetch_sub(&pool->inside, 1);
    }
}

static void wake_sleepers(vy_pool *pool) {
    if (!atomic_load(&pool->sleepers)) return;
    vy_monitor_enter(&pool->monitor);
    vy_monitor_wake_all(&pool->monitor);
    vy_monitor_leave(&pool->monitor);
}

vy_pool *vy_pool_create(uint32_t threads, const vy_allocator *allocator) {
    size_t size = sizeof(vy_pool) + threads * sizeof(worker);
    vy_pool *pool = vy_allocate_aligned(allocator, size, VY_CACHE_LINE);
    if (!pool) return NULL;
    memset(pool, 0, size);
    if (allocator) pool->allocator = *allocator;
    vy_monitor_init(&pool->monitor);
    for (pool->threads = 1; pool->threads < threads; pool->threads++) {
        worker *added = &pool->workers[pool->threads];
        added->pool = pool;
        added->thread = (vy_thread){.run = work, .argument = added};
        if (!vy_thread_start(&added->thread)) break;
    }
    return pool;
}

void vy_pool_destroy(vy_pool *pool) {
    if (!pool) return;
    atomic_store(&pool->closing, true);
    wake_sleepers(pool);
    for (uint32_t k = 1; k < pool->threads; k++) vy_thread_join(&pool->workers[k].thread);
    vy_monitor_release(&pool->monitor);
    vy_allocator allocator = pool->allocator;
    vy_release(&allocator, pool);
}

uint32_t vy_pool_threads(const vy_pool *pool) {
    return pool->threads;
}

void vy_pool_run(vy_pool *pool, uint32_t count, vy_pool_job *job, void *user) {
    if (pool->threads == 1 || count < 2) {
        for (uint32_t k = 0; k < count; k++) job(user, k, 0);
        return;
    }
    pool->job = job;
    pool->user = user;
    for (uint64_t k = 0; k < pool->threads; k++) {
        atomic_store_explicit(&pool->workers[k].next, (uint32_t)(count * k / pool->threads), memory_order_relaxed);
        pool->workers[k].end = (uint32_t)(count * (k + 1) / pool->threads);
    }
    atomic_fetch_add(&pool->run, 1);
    wake_sleepers(pool);
    take_jobs(pool, 0);
    atomic_fetch_add(&pool->run, 1);
    for (uint32_t spins = 1; atomic_load(&pool->inside); spins++) relax(spins);
}
