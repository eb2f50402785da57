/* A plain model of a world of the schema `mixed`: an array of structs, with no tables, stores or queues. */
#ifndef VOLERY_TESTS_MODEL_H
#define VOLERY_TESTS_MODEL_H

#include "mixed.h"

// clang-format off
typedef enum kind {
    FLAT, PACKED, SHARED, STAMPED, NAMED, NEEDY, OWNER, /* in tables */
    LOOSE, QUIET, RARE, GREEDY, SHINY,                  /* in stores */
    FLAG, TAG, KINDS
} kind;

typedef enum verb {
    IDLE, SPAWN, DESTROY, ADD, SET, REMOVE, ASSIGN, REPARENT, SPAWN_MANY, ASSIGN_QUERY, CLONE, VERBS
} verb;
// clang-format on

enum { MOST_SERIALS = 20000, NOBODY = -1, DEFAULT_NUMBER = 7, QUERIES = 4 };

/* Entities are named by serial number. */
typedef struct operation {
    verb verb;
    int target, other; /* of SPAWN_MANY, the first serial and the count; of ASSIGN_QUERY, `other` is the query */
    kind kind;
    unsigned give, take; /* a bit for each kind */
    int number;
    unsigned chain; /* from a system: six bits for each further edit of the target; see `follow_up` */
    const struct model_entity *original; /* of CLONE */
} operation;

typedef struct model_entity {
    vy_entity id;
    bool alive;
    unsigned has;
    int number[KINDS], visits[KINDS];
    uint32_t sum;
    vy_tick created;
    int parent, joined, children, made;
} model_entity;

typedef struct model {
    model_entity entities[MOST_SERIALS];
    int count, joins;
    int newborn; /* while commands are applied: so many of the last serials are spawned by them */
    vy_tick tick;
    bool resting;    /* VisitRare is off */
    int64_t handles; /* ever made */
} model;

struct mixed_Orders {
    const model *model;
    operation of[MOST_SERIALS];
};

struct mixed_Ledger {
    int64_t held[KINDS];            /* the ids that came, less those that went; for OWNER, the handles */
    int64_t handles, stale_handles; /* ever made; not null when `on add` began */
};

typedef union value {
    struct {
        int32_t number, visits;
    } head;
    mixed_Flat flat;
    mixed_Packed packed;
    mixed_Shared shared;
    mixed_Stamped stamped;
    mixed_Named named;
    mixed_Needy needy;
    mixed_Owner owner;
    mixed_Greedy greedy;
    mixed_Loose loose;
    mixed_Quiet quiet;
    mixed_Rare rare;
} value;

/* The values of several components, ready to be given. */
typedef struct bundle {
    mixed_Id id;
    value values[KINDS];
    vy_component_value items[KINDS + 1];
} bundle;

extern const vy_component *const components[KINDS];
extern const vy_query *const queries[QUERIES];

value value_of(kind which, int number);
/* With an Id too, unless `serial` is NOBODY. */
vy_components bundle_of(bundle *room, unsigned kinds, int number, int serial);

/* The handle that an Owner's hook makes. */
static inline uintptr_t handle_for(vy_entity entity, int number) {
    return (uintptr_t)(entity * 16 + (unsigned)number);
}

/* The next edit of the chain, which holds the rest of it. */
static inline operation follow_up(operation op) {
    static const kind kinds[] = {FLAT, SHARED, STAMPED, NAMED, FLAT,  SHARED, RARE,  FLAG,
                                 FLAT, SHARED, STAMPED, NAMED, NEEDY, NEEDY,  OWNER, GREEDY};
    static const verb verbs[] = {ADD, ADD, REMOVE, SET};
    operation next = {verbs[op.chain % 4], op.target, .kind = kinds[op.chain / 4 % 16], .chain = op.chain / 64};
    next.number = DEFAULT_NUMBER + (int)(op.chain % 3);
    if (next.kind == FLAG && next.verb == SET) next.verb = REMOVE;
    return next;
}

/* Returns what the world must return when the operation is direct. */
vy_status model_apply(model *self, operation op);
bool model_matches(const model_entity *entity, int query);
/* The systems of the slot Work. */
void model_work(model *self);
/* Those of the phase Draw. */
void model_draw(model *self);

/* Returns what differs, or null. */
const char *model_compare(const model *self, const vy_world *world, const mixed_Ledger *ledger);

#endif
