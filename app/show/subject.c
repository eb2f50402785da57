#include "show/subject.h"

#include <stdio.h>

static bool has_from_above(const ds_subject *about, const vy_component *component) {
    return ds_listed(about->listed, component) || ds_listed(about->inherited, component) ||
           (about->sequence && ds_listed(about->sequence->components, component));
}

/* Of the groups into which the subject's drones are divided. */
static uint32_t groups_that_list(const ds_subject *about, const vy_component *component) {
    uint32_t count = 0;
    for (uint32_t k = 0; about->sequence && !about->group && k < about->sequence->groups.count; k++)
        count += ds_listed(about->sequence->groups.items[k].components, component) != NULL;
    return count;
}

bool ds_some_have(const ds_subject *about, const vy_component *component) {
    return has_from_above(about, component) || groups_that_list(about, component);
}

bool ds_all_have(const ds_subject *about, const vy_component *component) {
    return has_from_above(about, component) || ds_is_overridden(about, component);
}

bool ds_is_overridden(const ds_subject *about, const vy_component *component) {
    uint32_t groups = groups_that_list(about, component);
    return groups && groups == about->sequence->groups.count;
}

void ds_remark(const ds_subject *about, vy_log_level level, const char *where, const char *message) {
    char path[160];
    snprintf(path, sizeof path, "%s.%s", about->path, where);
    ds_source_problem(about->source, level, path, "%s", message);
}

void ds_warn_if(bool condition, const ds_subject *about, const char *where, const char *message) {
    if (condition) ds_remark(about, VY_LOG_WARNING, where, message);
}
