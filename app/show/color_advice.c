#include "show/color_advice.h"

#include <stdio.h>
#include <string.h>

#include "systems/groups.h"

/* Whether the next sequence has clouds for all, or for the group of the subject's name. */
static bool cloud_follows(const ds_subject *about, const show_Sequence *next) {
    ds_subject later = {.sequence = next};
    uint32_t group = DS_MAX_GROUPS;
    if (about->group)
        group = ds_namesake(about->sequence, (uint32_t)(about->group - about->sequence->groups.items), next);
    if (group < next->groups.count) later.listed = next->groups.items[group].components;
    return ALL_HAVE(&later, FormationComponentPointCloud) && !SOME_HAVE(&later, Morph);
}

void ds_advise_on_colors(const ds_subject *about, const show_Sequence *next) {
    bool cloud = ALL_HAVE(about, FormationComponentPointCloud);
    bool some_cloud = SOME_HAVE(about, FormationComponentPointCloud);
    const show_MaterialRequest *material = LISTED(about, MaterialRequest);
    const show_ColorFadeRequest *fade = LISTED(about, ColorFadeRequest);
    ds_warn_if(cloud && material && material->color.present && !SOME_HAVE(about, ColorFadeRequest), about,
               "MaterialRequest.color",
               "the point cloud's own colours override this one; to paint the cloud, use `\"Tint\": {\"color\": "
               "[…], \"opacity\": 1}`");
    bool ends_here = fade && fade->duration < about->sequence->duration;
    bool ends_later = fade && !ends_here && (some_cloud || fade->duration > about->sequence->duration);
    ds_warn_if((ends_here && some_cloud) || (ends_later && cloud_follows(about, next)), about, "ColorFadeRequest",
               "the point cloud's own colours override this one as soon as the fade ends; for a fade that stays, use "
               "Tint, as in `\"Tint\": {\"brightness\": 0, \"duration\": 2}`");
    const show_Wipe *wipe = LISTED(about, Wipe);
    const show_Tint *tint = LISTED(about, Tint);
    ds_warn_if(
        wipe && wipe->color.present && tint && tint->delayTime + 0.5 / DS_TICK_RATE < wipe->delayTime + wipe->duration,
        about, "Tint", "this Tint overrides the Wipe's colour before the wipe has ended; give it a later `delayTime`");
}

/* The tint that a group's drones are left with. */
typedef struct tint {
    float brightness, opacity, red, green, blue;
} tint;

static const tint untinted = {1, 0, 255, 255, 255};

static bool is_same(tint a, tint b) {
    return a.brightness == b.brightness && a.opacity == b.opacity && a.red == b.red && a.green == b.green &&
           a.blue == b.blue;
}

static bool is_dark(tint left) {
    return left.brightness == 0 || left.red + left.green + left.blue == 0;
}

/* False if the group gets neither a Tint nor a Wipe. */
static bool find_tint(const show_Sequence *sequence, uint32_t group, tint *left) {
    const show_Tint *given = ds_group_value(sequence, group, &show_Tint_component);
    const show_Wipe *wipe = ds_group_value(sequence, group, &show_Wipe_component);
    if (given) {
        *left = (tint){given->brightness, given->opacity, given->color.r, given->color.g, given->color.b};
    } else if (wipe) {
        vy_color paint = wipe->color.value;
        *left = wipe->color.present ? (tint){1, 1, paint.r, paint.g, paint.b} : untinted;
    }
    return given || wipe;
}

/* Takes `tints` from the last sequence's groups to this one's. False if some group mixes drones of different tints. */
static bool carry_tints(const show_Sequence *last, const show_Sequence *sequence, tint tints[DS_MAX_GROUPS]) {
    tint before[DS_MAX_GROUPS];
    memcpy(before, tints, sizeof before);
    const tint *loose = NULL;
    bool alike = true, even = true;
    for (uint32_t group = 0; group < ds_group_count(last); group++) {
        if (ds_same_group(last, group, sequence) < DS_MAX_GROUPS) continue;
        alike &= !loose || is_same(*loose, before[group]);
        loose = &before[group];
    }
    for (uint32_t group = 0; group < ds_group_count(sequence); group++) {
        uint32_t kept = ds_same_group(sequence, group, last);
        if (find_tint(sequence, group, &tints[group])) continue;
        tints[group] = kept < DS_MAX_GROUPS ? before[kept] : loose && alike ? *loose : untinted;
        even &= kept < DS_MAX_GROUPS || alike;
    }
    return even;
}

void ds_advise_on_tints(ds_source *source, const show_Timeline *timeline) {
    tint tints[DS_MAX_GROUPS];
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) tints[group] = untinted;
    const show_Sequence *sequences = timeline->sequences.items;
    uint32_t count = timeline->sequences.count;
    for (uint32_t k = 0; k <= count; k++) {
        const show_Sequence *sequence = &sequences[k % count];
        char path[32];
        snprintf(path, sizeof path, "sequences[%u]", k % count);
        if (!carry_tints(&sequences[(k + count - 1) % count], sequence, tints)) {
            ds_source_problem(source, VY_LOG_WARNING, path,
                              "drones keep the tints of their last groups, so this sequence is patchy; add `\"Tint\": "
                              "{\"duration\": 1}`");
        }
        bool dark = k == count;
        for (uint32_t group = 0; group < ds_group_count(sequence); group++)
            dark &= is_dark(tints[group]) && !find_tint(sequence, group, &(tint){0});
        if (dark) {
            ds_source_problem(
                source, VY_LOG_WARNING, path,
                "the timeline ends dark, and this sequence is still dark when it loops; add `\"Tint\": {}`");
        }
    }
}
