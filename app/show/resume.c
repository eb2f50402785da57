#include "show/resume.h"

#include <stdio.h>
#include <string.h>
#include <volery/snapshot.h>

#include "systems/timeline.h"

/* A digest of the sequences that have begun, in hexadecimal. */
typedef struct history {
    char text[17];
} history;

/* How fields are written that a sequence does not use, and that were not there when the first snapshots were saved. The
 * digest leaves them out, so that those snapshots open. A field that is added to a component belongs here. */
static const char *const later_fields[] = {
    ",\n      \"position\": [0, 0, 0],\n      \"rotation\": [0, 0, 0]",
    ",\n      \"center\": [0, 0, 0],\n      \"carryOn\": false",
    ",\n  \"groups\": []",
};

static const char *skip_later_fields(const char *text) {
    for (size_t k = 0; k < sizeof later_fields / sizeof *later_fields; k++) {
        if (strncmp(text, later_fields[k], strlen(later_fields[k])) == 0) text += strlen(later_fields[k]);
    }
    return text;
}

/* FNV-1a, of the text that a sequence is written as, so that a file's layout and comments do not count. */
static vy_status add_sequence(uint64_t *digest, const show_Sequence *sequence) {
    char *text = NULL;
    vy_status status = vy_json_write(&show_Sequence_type, sequence, NULL, &text);
    for (const char *at = text; at && *at; at = skip_later_fields(at + 1))
        *digest = (*digest ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    vy_json_free(text);
    return status;
}

/* VY_ERROR_RANGE if the timeline does not lead to the world's playhead. */
static vy_status trace_history(const vy_world *world, const ds_script *script, history *traced) {
    const show_Timeline *timeline = ds_script_timeline(script);
    show_Playhead playhead = {0};
    show_Playhead_get(world, &playhead);
    vy_tick tick = vy_world_tick(world);
    bool running = playhead.start < tick && tick <= playhead.end && playhead.seconds > 0;
    if (playhead.sequence >= timeline->sequences.count || !(running || (!tick && !playhead.end))) return VY_ERROR_RANGE;

    bool looped = playhead.start > ds_script_start(script, playhead.sequence);
    uint32_t begun = looped ? timeline->sequences.count : playhead.sequence + running;
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    vy_status status = VY_OK;
    for (uint32_t k = 0; k < begun && status == VY_OK; k++)
        status = add_sequence(&digest, &timeline->sequences.items[k]);
    snprintf(traced->text, sizeof traced->text, "%016llx", (unsigned long long)digest);
    return status;
}

static size_t save_history(void *user, void *bytes, size_t capacity) {
    if (capacity >= sizeof(history)) memcpy(bytes, user, sizeof(history));
    return sizeof(history);
}

static void load_history(void *user, const void *bytes, size_t size) {
    if (size == sizeof(history)) memcpy(user, bytes, size);
}

static vy_snapshot_hook hook_for(history *kept) {
    return (vy_snapshot_hook){"history", save_history, NULL, load_history, kept};
}

vy_status ds_save(const vy_world *world, const ds_script *script, const char *path, ds_reporter reporter) {
    history played = {0};
    vy_status status = trace_history(world, script, &played);
    if (status != VY_OK) {
        ds_say(reporter, VY_LOG_ERROR, "cannot write `%s`: %s", path, vy_status_text(status));
        return status;
    }
    vy_snapshot_hook hook = hook_for(&played);
    return vy_world_save(world, path,
                         &(vy_snapshot_options){&hook, 1, .report = reporter.report, .user = reporter.user}, NULL);
}

vy_status ds_resume(vy_world *world, const ds_script *script, const char *path, ds_reporter reporter) {
    history saved = {0};
    vy_snapshot_hook hook = hook_for(&saved);
    vy_snapshot_options options = {&hook, 1, ds_script_assets(script), .report = reporter.report,
                                   .user = reporter.user};
    vy_status status = vy_world_load(world, path, &options, NULL);
    if (status != VY_OK) return status;

    history expected = {0};
    status = trace_history(world, script, &expected);
    if (status == VY_OK && memcmp(&saved, &expected, sizeof saved) != 0) status = VY_ERROR_RANGE;
    if (status == VY_ERROR_RANGE) {
        ds_say(
            reporter, VY_LOG_ERROR,
            "`%s` was saved from another timeline than `%s`, or a sequence that it had begun has changed; choose its "
            "timeline with --root and --timeline, or save it again",
            path, ds_script_timeline_file(script));
    } else if (status != VY_OK) {
        ds_say(reporter, VY_LOG_ERROR, "cannot resume `%s`: %s", path, vy_status_text(status));
    }
    return status;
}
