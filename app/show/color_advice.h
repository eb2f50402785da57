/* Finds colours that will not show as their author meant. */
#ifndef DRONESHOW_SHOW_COLOR_ADVICE_H
#define DRONESHOW_SHOW_COLOR_ADVICE_H

#include "show/subject.h"

/* Of a sequence or a group. */
void ds_advise_on_colors(const ds_subject *about, const show_Sequence *next);

/* Follows each tint for as long as it stays. The timeline has no errors. */
void ds_advise_on_tints(ds_source *source, const show_Timeline *timeline);

#endif
