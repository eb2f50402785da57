/* Win32 threads. A monitor is a slim lock and a condition variable, each one pointer, which need no release. */
#include "../thread.h"

#include <process.h>

#include "win32.h"

static unsigned __stdcall enter(void *argument) {
    const vy_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool vy_thread_start(vy_thread *thread) {
    uintptr_t handle = _beginthreadex(NULL, VY_THREAD_STACK, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->handle = (HANDLE)handle;
    return handle != 0;
}

void vy_thread_join(vy_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void vy_monitor_init(vy_monitor *monitor) {
    InitializeSRWLock((SRWLOCK *)&monitor->mutex);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

void vy_monitor_release(vy_monitor *monitor) {
    (void)monitor;
}

void vy_monitor_enter(vy_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void vy_monitor_leave(vy_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void vy_monitor_wait(vy_monitor *monitor) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->condition, (SRWLOCK *)&monitor->mutex, INFINITE, 0);
}

void vy_monitor_wake_all(vy_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

uintptr_t vy_this_thread(void) {
    return GetCurrentThreadId();
}

void vy_yield(void) {
    SwitchToThread();
}

/* Before Windows 11 a program's threads stay in one group of 64 processors, which is what the mask shows. */
uint32_t vy_processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (uint32_t)__builtin_popcountll(allowed) : 1;
}

uint64_t vy_now_ns(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)count.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000U + ticks % rate * 1000000000U / rate;
}
