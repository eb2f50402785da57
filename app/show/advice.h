/* What a schema cannot say: errors that span fields, and warnings of what can have no effect. */
#ifndef DRONESHOW_SHOW_ADVICE_H
#define DRONESHOW_SHOW_ADVICE_H

#include <show.h>

#include "show/source.h"

void ds_advise_on_prefab(ds_source *source, const show_Prefab *prefab);

/* `prefab` is what the drones start with, or null if that is not known. */
void ds_advise_on_timeline(ds_source *source, const show_Timeline *timeline, const show_Prefab *prefab);

#endif
