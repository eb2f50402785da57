#include "mixed/systems.h"
#include "model.h"

MIXED_SYSTEM(VisitTables) {
    out->flat.visits++;
    out->packed.visits++;
    out->shared.visits++;
}

MIXED_SYSTEM(VisitStores) {
    out->loose.visits++;
    out->rare.visits++;
}

MIXED_SYSTEM(VisitRare) {
    out->rare.visits++;
    out->stamped.visits++;
}

MIXED_SYSTEM(Sum) {
    out->id.sum = (uint32_t)(in->shared.number + 10 * in->quiet.number + (in->has_rare ? 100 * in->rare.number : 1));
}

MIXED_SYSTEM(Beat) {
    out->send_report(out, 0, &(mixed_Report){(int32_t)in->tick});
}

MIXED_SYSTEM(Shine) {
    out->shiny.visits++;
}

static void change(mixed_Obey_out *out, vy_entity target, operation op) {
    value given = value_of(op.kind, op.number);
    if (op.verb == REMOVE) {
        (op.kind == FLAT      ? out->remove_flat
         : op.kind == SHARED  ? out->remove_shared
         : op.kind == STAMPED ? out->remove_stamped
         : op.kind == NAMED   ? out->remove_named
         : op.kind == NEEDY   ? out->remove_needy
         : op.kind == OWNER   ? out->remove_owner
         : op.kind == GREEDY  ? out->remove_greedy
         : op.kind == LOOSE   ? out->remove_loose
         : op.kind == RARE    ? out->remove_rare
                              : out->remove_flag)(out, target);
        return;
    }
    if (op.kind == FLAT) (op.verb == ADD ? out->add_flat : out->set_flat)(out, target, &given.flat);
    if (op.kind == SHARED) (op.verb == ADD ? out->add_shared : out->set_shared)(out, target, &given.shared);
    if (op.kind == STAMPED) (op.verb == ADD ? out->add_stamped : out->set_stamped)(out, target, &given.stamped);
    if (op.kind == NAMED) (op.verb == ADD ? out->add_named : out->set_named)(out, target, &given.named);
    if (op.kind == NEEDY) (op.verb == ADD ? out->add_needy : out->set_needy)(out, target, &given.needy);
    if (op.kind == OWNER) (op.verb == ADD ? out->add_owner : out->set_owner)(out, target, &given.owner);
    if (op.kind == GREEDY) (op.verb == ADD ? out->add_greedy : out->set_greedy)(out, target, &given.greedy);
    if (op.kind == LOOSE) (op.verb == ADD ? out->add_loose : out->set_loose)(out, target, &given.loose);
    if (op.kind == RARE) (op.verb == ADD ? out->add_rare : out->set_rare)(out, target, &given.rare);
    if (op.kind == FLAG && op.verb == ADD) out->add_flag(out, target, NULL);
}

MIXED_SYSTEM(Obey) {
    operation op = in->orders->of[in->id.serial];
    if (op.verb == IDLE) return;
    const model_entity *entities = in->orders->model->entities;
    if (op.verb == SPAWN) {
        bundle room;
        out->maker.made = out->spawn(out, bundle_of(&room, op.give, op.number, op.target));
        out->reparent(out, out->maker.made, op.other == NOBODY ? 0 : entities[op.other].id);
    } else if (op.verb == DESTROY) {
        out->destroy(out, entities[op.target].id);
    } else if (op.verb == REPARENT) {
        out->reparent(out, entities[op.target].id, op.other == NOBODY ? 0 : entities[op.other].id);
    } else {
        change(out, entities[op.target].id, op);
    }
    vy_entity target = op.verb == SPAWN ? out->maker.made : entities[op.target].id;
    out->send_report(out, target, &(mixed_Report){op.number});
    while (op.chain) {
        op = follow_up(op);
        change(out, target, op);
    }
}

MIXED_SYSTEM(PackedCame) {
    out->ledger->held[PACKED] += (int64_t)in->entity;
}

MIXED_SYSTEM(PackedWent) {
    out->ledger->held[PACKED] -= (int64_t)in->entity;
}

MIXED_SYSTEM(OwnerCame) {
    out->ledger->handles++;
    out->ledger->stale_handles += out->owner.handle != NULL;
    out->owner.handle = (void *)handle_for(in->entity, in->owner.number);
    out->ledger->held[OWNER] += (int64_t)(uintptr_t)out->owner.handle;
}

MIXED_SYSTEM(OwnerWent) {
    out->ledger->held[OWNER] -= (int64_t)(uintptr_t)in->owner.handle;
}

MIXED_SYSTEM(LooseCame) {
    out->ledger->held[LOOSE] += (int64_t)in->entity;
}

MIXED_SYSTEM(LooseWent) {
    out->ledger->held[LOOSE] -= (int64_t)in->entity;
}

MIXED_SYSTEM(RareCame) {
    out->ledger->held[RARE] += (int64_t)in->entity;
}

MIXED_SYSTEM(RareWent) {
    out->ledger->held[RARE] -= (int64_t)in->entity;
}
