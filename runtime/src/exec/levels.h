/* What the world remembers for the stages that run parents before children. It is a cache, and decides no result. */
#ifndef VOLERY_EXEC_LEVELS_H
#define VOLERY_EXEC_LEVELS_H

#include "../storage/query.h"

/* Entities of one depth: rows of a table, or with no table a stretch of the plan's `listed`. */
typedef struct vy_level {
    vy_rows rows;
    uint32_t depth;
} vy_level;

typedef struct vy_level_plan {
    vy_query_stamp stamp; /* of the system's query; with the next, when the plan was made */
    uint64_t hierarchy_version;
    bool in_place;             /* the tables are sorted by depth, and nothing is listed */
    bool few;                  /* the entities come from a small store, and so are always listed */
    VY_ARRAY(vy_level) levels; /* by depth */
    vy_entities listed;
} vy_level_plan;

typedef struct vy_levels {
    vy_level_plan *plans; /* by stage */
    vy_numbers starts, to, from;
    VY_ARRAY(vy_level) unsorted;
    VY_ARRAY(uint64_t) sort_keys;
} vy_levels;

#endif
