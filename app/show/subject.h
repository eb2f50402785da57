/* A list of components that is being checked: a prefab's, a sequence's or a group's. */
#ifndef DRONESHOW_SHOW_SUBJECT_H
#define DRONESHOW_SHOW_SUBJECT_H

#include "show/source.h"
#include "systems/timeline.h"

typedef struct ds_subject {
    ds_source *source;
    char path[64];
    vy_components listed;
    vy_components inherited;       /* what is left of the prefab's */
    bool complete;                 /* the drones are known to have nothing else */
    const show_Sequence *sequence; /* null for a prefab */
    const show_Group *group;       /* null for all of the sequence's drones */
} ds_subject;

/* Whether some of its drones have a component, from any list; whether they all do. */
bool ds_some_have(const ds_subject *about, const vy_component *component);
bool ds_all_have(const ds_subject *about, const vy_component *component);
/* Whether every group lists it, so that the sequence's own value counts for nothing. */
bool ds_is_overridden(const ds_subject *about, const vy_component *component);

#define LISTED(about, name) ((const show_##name *)ds_listed((about)->listed, &show_##name##_component))
#define SOME_HAVE(about, name) ds_some_have(about, &show_##name##_component)
#define ALL_HAVE(about, name) ds_all_have(about, &show_##name##_component)

/* `where` is a component, or one of its fields. */
void ds_remark(const ds_subject *about, vy_log_level level, const char *where, const char *message);
void ds_warn_if(bool condition, const ds_subject *about, const char *where, const char *message);

#endif
