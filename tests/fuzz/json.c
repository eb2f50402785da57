/* Any bytes must be refused with a place, or give a value whose text reads back as the same text. */
#include "../runtime/json_tables.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
    if (!condition) abort();
}

static void check_report(void *user, vy_log_level level, const vy_error *problem) {
    *(bool *)user |= level == VY_LOG_ERROR;
    require(problem->status && problem->message[0] && (problem->line || problem->status == VY_ERROR_LIMIT));
}

static void check_round_trip(const void *value) {
    char *first = NULL;
    char *second = NULL;
    void *again = NULL;
    require(!vy_json_write(&sample_type, value, NULL, &first));
    require(!vy_json_parse(&sample_type, first, strlen(first), &(vy_json_options){.strict = true}, &again, NULL));
    require(!vy_json_write(&sample_type, again, NULL, &second) && strcmp(first, second) == 0);
    vy_json_free(first);
    vy_json_free(second);
    vy_json_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* There are no assets, so that the input cannot name a file to open. */
    bool heard_error = false;
    vy_json_options options = {.report = check_report, .user = &heard_error};
    void *value = NULL;
    vy_status status = vy_json_parse(&sample_type, (const char *)data, size, &options, &value, NULL);
    require(heard_error == (status != VY_OK) && heard_error == !value);
    if (value) check_round_trip(value);
    vy_json_free(value);

    vy_status strict =
        vy_json_parse(&sample_type, (const char *)data, size, &(vy_json_options){.strict = true}, &value, NULL);
    require(strict == status || strict == VY_ERROR_SYNTAX);
    vy_json_free(value);
    return 0;
}
