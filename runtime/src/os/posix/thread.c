/* POSIX threads. Only Linux tells which processors are ours. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../thread.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

#include "quota.h"

_Thread_local char vy_thread_mark;

static void *enter(void *argument) {
    const vy_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool vy_thread_start(vy_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    size_t stack = 0;
    pthread_attr_getstacksize(&attributes, &stack);
    if (stack < VY_THREAD_STACK) pthread_attr_setstacksize(&attributes, VY_THREAD_STACK);
    bool started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void vy_thread_join(vy_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void vy_monitor_init(vy_monitor *monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}

void vy_monitor_release(vy_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void vy_monitor_enter(vy_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void vy_monitor_leave(vy_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void vy_monitor_wait(vy_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void vy_monitor_wake_all(vy_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

void vy_yield(void) {
    sched_yield();
}

uint32_t vy_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
    uint32_t quota = vy_cpu_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    if (count > 0 && (unsigned long)count > quota) return quota;
#endif
    return count < 1 ? 1 : (uint32_t)count;
}

uint64_t vy_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
