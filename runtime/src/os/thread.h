/* Threads, the processors that they run on, and the clock. */
#ifndef VOLERY_OS_THREAD_H
#define VOLERY_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* Where threads sleep until they are woken: a mutex and a condition variable. */
#ifdef _WIN32
typedef void *vy_thread_handle;
typedef struct vy_monitor {
    void *mutex, *condition;
} vy_monitor;
#else
#include <pthread.h>
typedef pthread_t vy_thread_handle;
typedef struct vy_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} vy_monitor;
#endif

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
enum { VY_HAS_THREADS = false };
#else
enum { VY_HAS_THREADS = true };
#endif

/* Bodies get this much stack at least, on any thread that we start. It is small on the web, where all of it is real. */
#ifdef __EMSCRIPTEN__
enum { VY_THREAD_STACK = 1 << 20 };
#else
enum { VY_THREAD_STACK = 8 << 20 };
#endif

/* It must stay where it is until it is joined. */
typedef struct vy_thread {
    void (*run)(void *argument);
    void *argument;
    vy_thread_handle handle;
} vy_thread;

/* Set `run` and `argument` first. False if the system has no more threads to give. */
bool vy_thread_start(vy_thread *thread);
void vy_thread_join(vy_thread *thread);

void vy_monitor_init(vy_monitor *monitor);
void vy_monitor_release(vy_monitor *monitor);
void vy_monitor_enter(vy_monitor *monitor);
void vy_monitor_leave(vy_monitor *monitor);
/* Leaves while it sleeps, and may wake for no reason. */
void vy_monitor_wait(vy_monitor *monitor);
void vy_monitor_wake_all(vy_monitor *monitor);

/* A number that no other living thread has, and that is not 0. MinGW's thread-local variables cost a slow call. */
#ifdef _WIN32
uintptr_t vy_this_thread(void);
#else
extern _Thread_local char vy_thread_mark;
static inline uintptr_t vy_this_thread(void) {
    return (uintptr_t)&vy_thread_mark;
}
#endif

/* Lets another thread run, while this one waits for it. */
void vy_yield(void);
/* How many processors this program may use, by its affinity and its CPU quota: 1 at least. */
uint32_t vy_processor_count(void);
/* Nanoseconds on a clock that never goes back. */
uint64_t vy_now_ns(void);

#endif
