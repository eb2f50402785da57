/* The table of the types that every schema has. */
#include "volery/types.h"

#define BUILTIN(KIND, schema_name, c_type) \
    [VY_KIND_##                            \
        KIND] = {.kind = VY_KIND_##KIND, .name = (schema_name), .size = sizeof(c_type), .alignment = _Alignof(c_type)}

const vy_type vy_builtin_types[] = {
    BUILTIN(BOOL, "bool", bool),
    BUILTIN(I8, "i8", int8_t),
    BUILTIN(I16, "i16", int16_t),
    BUILTIN(I32, "i32", int32_t),
    BUILTIN(I64, "i64", int64_t),
    BUILTIN(U8, "u8", uint8_t),
    BUILTIN(U16, "u16", uint16_t),
    BUILTIN(U32, "u32", uint32_t),
    BUILTIN(U64, "u64", uint64_t),
    BUILTIN(F32, "f32", float),
    BUILTIN(F64, "f64", double),
    BUILTIN(VEC2, "vec2", vy_vec2),
    BUILTIN(VEC3, "vec3", vy_vec3),
    BUILTIN(VEC4, "vec4", vy_vec4),
    BUILTIN(QUAT, "quat", vy_quat),
    BUILTIN(COLOR, "color", vy_color),
    BUILTIN(ENTITY, "entity", vy_entity),
    BUILTIN(TICK, "tick", vy_tick),
    BUILTIN(STRING, "string", const char *),
    BUILTIN(OPAQUE, "opaque", void *),
};
