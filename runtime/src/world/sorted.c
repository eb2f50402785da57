/* Lists a query's entities in the order of a field, by a radix sort. It only reads the world and moves no row, so it
 * changes nothing that a step computes. */
#include "../core/sort.h"
#include "../storage/query.h"
#include "../storage/store.h"

typedef enum number_kind { NOT_A_NUMBER, UNSIGNED, SIGNED, FLOATING } number_kind;

static number_kind kind_at(const vy_type *type, size_t offset, size_t size) {
    number_kind kind = NOT_A_NUMBER;
    switch (type->kind) {
    case VY_KIND_STRUCT:
        for (const vy_field *field = type->fields; field && field < type->fields + type->count; field++) {
            if (offset - field->offset < field->type->size) return kind_at(field->type, offset - field->offset, size);
        }
        break;
    case VY_KIND_ARRAY: return kind_at(type->element, offset % type->element->size, size);
    case VY_KIND_VEC2:
    case VY_KIND_VEC3:
    case VY_KIND_VEC4:
    case VY_KIND_QUAT:
    case VY_KIND_COLOR: return size == sizeof(float) && offset % size == 0 ? FLOATING : NOT_A_NUMBER;
    case VY_KIND_F32:
    case VY_KIND_F64: kind = FLOATING; break;
    case VY_KIND_I8:
    case VY_KIND_I16:
    case VY_KIND_I32:
    case VY_KIND_I64: kind = SIGNED; break;
    case VY_KIND_BOOL:
    case VY_KIND_U8:
    case VY_KIND_U16:
    case VY_KIND_U32:
    case VY_KIND_U64:
    case VY_KIND_TICK:
    case VY_KIND_ENUM: kind = UNSIGNED; break;
    default: break;
    }
    return offset == 0 && size == type->size ? kind : NOT_A_NUMBER;
}

static vy_place place_of(vy_order order) {
    const vy_component *component = order.component;
    vy_place place = {.component = component->id, .offset = order.offset, .size = order.size};
    if (component->storage != VY_STORAGE_TABLE) return place;
    bool shared = false;
    for (uint32_t k = 0; k < component->type->count; k++) {
        const vy_field *field = &component->type->fields[k];
        shared |= field->flags & VY_FIELD_SHARED && order.offset - field->offset < field->type->size;
    }
    for (uint32_t k = 0; !shared && k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (vy_column_in_value(column) && order.offset - column->offset < column->size) {
            return (vy_place){component->id, component->column_id + 1 + k, column->size, order.offset - column->offset,
                              order.size};
        }
    }
    place.column_id = component->column_id;
    place.offset += sizeof(vy_shared);
    return place;
}

/* An unsigned number of the same size that sorts as the value does. The zeroes are equal, and a NaN is the highest. */
static uint64_t sort_key(uint64_t bits, number_kind kind, size_t size) {
    uint64_t sign = UINT64_C(1) << (8 * size - 1), magnitude = bits & (sign - 1);
    if (kind != FLOATING) return kind == SIGNED ? bits ^ sign : bits;
    if (magnitude > (size == sizeof(float) ? UINT64_C(0x7f800000) : UINT64_C(0x7ff0000000000000)))
        return sign | (sign - 1);
    return bits & sign ? sign - magnitude : sign + magnitude;
}

/* Sorts by the high halves, and leaves the result at the start. */
static void sort(uint64_t *pairs, size_t count, uint32_t highest) {
    const uint64_t *sorted = vy_sort_keys(pairs, count, highest);
    if (sorted != pairs) memcpy(pairs, sorted, count * sizeof *pairs);
}

vy_status vy_query_sorted(const vy_world *world, const vy_query *query, vy_order order, vy_entity *entities,
                          uint32_t capacity, uint32_t *stored) {
    *stored = 0;
    if (!vy_knows_query(world, query) || !vy_is_of_entities(world, order.component)) return VY_ERROR_ARGUMENT;
    bool all_have = order.component->traits & VY_TRAIT_CORE || vy_ids_have(query->required, order.component->id);
    number_kind kind = kind_at(order.component->type, order.offset, order.size);
    if (!all_have || kind == NOT_A_NUMBER) return VY_ERROR_ARGUMENT;
    size_t count = vy_query_count(world, query);
    if (!count) return VY_OK;
    /* Readers share the world, so this cannot use its scratch memory. A pair is part of a key, and a place in `ids`. */
    uint64_t *ids = vy_allocate(VY_MEMORY(world), 4 * count * sizeof *ids);
    if (!ids) return VY_ERROR_MEMORY;
    uint64_t *keys = ids + count, *pairs = keys + count;

    vy_place place = place_of(order);
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        for (uint32_t k = 0, at = iter.span.offset; k < iter.span.count; k++, at++) {
            ids[at] = iter.span.entities[k];
            vy_location location = {iter.span.columns_, iter.span.first_row_ + k};
            keys[at] =
                sort_key(vy_unsigned_at(vy_place_at(world, location, ids[at], &place), order.size), kind, order.size);
            pairs[at] = ids[at] << 32 | at;
        }
    }
    /* The least significant first: the entity's index, which settles ties, and then each half of the key. */
    sort(pairs, count, world->directory.record_count);
    for (uint32_t shift = 0; shift < 8 * order.size; shift += 32) {
        uint32_t highest = 0;
        for (size_t k = 0; k < count; k++) {
            uint32_t at = (uint32_t)pairs[k], half = (uint32_t)(keys[at] >> shift);
            pairs[k] = (uint64_t)half << 32 | at;
            highest |= half;
        }
        sort(pairs, count, highest);
    }
    *stored = count < capacity ? (uint32_t)count : capacity;
    for (uint32_t k = 0; k < *stored; k++) entities[k] = ids[(uint32_t)pairs[k]];
    vy_release(VY_MEMORY(world), ids);
    return VY_OK;
}
