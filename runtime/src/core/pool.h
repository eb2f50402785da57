/* A fixed set of threads that share numbered jobs. They spin briefly between runs, then sleep. */
#ifndef VOLERY_POOL_H
#define VOLERY_POOL_H

#include "volery/base.h"

typedef struct vy_pool vy_pool;

/* `worker` is below vy_pool_threads, and 0 on the calling thread. */
typedef void vy_pool_job(void *user, uint32_t job, uint32_t worker);

/* `threads` counts the caller. There are fewer if the system refuses one. Null when memory runs out. */
vy_pool *vy_pool_create(uint32_t threads, const vy_allocator *allocator);
void vy_pool_destroy(vy_pool *pool);
uint32_t vy_pool_threads(const vy_pool *pool);

/* Returns when jobs 0 to `count` - 1 are done. Each thread starts on the same share of them in every run, so that rows
 * stay in one core's cache, and then helps the others. */
void vy_pool_run(vy_pool *pool, uint32_t count, vy_pool_job *job, void *user);

#endif
