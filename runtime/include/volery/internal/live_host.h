/* What volery-host gives the builds that it loads. Each has its own libvolery, whose functions it passes along. */
#ifndef VOLERY_INTERNAL_LIVE_HOST_H
#define VOLERY_INTERNAL_LIVE_HOST_H

#include "volery/snapshot.h"

VY_BEGIN_C

typedef vy_status vy_host_encoder(const vy_world *, const vy_snapshot_options *, void **, size_t *, vy_error *);
typedef vy_status vy_host_decoder(vy_world *, const void *, size_t, const vy_snapshot_options *, vy_error *);

vy_status vy_host_resume(vy_world *world, const vy_snapshot_options *options, vy_error *error, vy_host_decoder *decode);
bool vy_host_reload(const vy_world *world, const vy_snapshot_options *options, vy_host_encoder *encode,
                    void (*free_encoded)(const vy_world *, void *));
const char *vy_host_problem(void);
void *vy_host_keep(const char *name, const void *first, size_t size);
bool vy_host_goes_on(void);
bool vy_host_wait(double seconds);

VY_END_C
#endif
