#include "volery/types.h"

#include <stdio.h>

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

const char *vy_status_text(vy_status status) {
    switch (status) {
    case VY_OK: return "no error";
    case VY_ERROR_MEMORY: return "out of memory";
    case VY_ERROR_ARGUMENT: return "invalid argument";
    case VY_ERROR_STALE: return "the entity is null or was destroyed";
    case VY_ERROR_ABSENT: return "the entity lacks the component";
    case VY_ERROR_BUSY: return "the world is running its systems";
    case VY_ERROR_CHANGED: return "the world changed its structure during iteration";
    case VY_ERROR_CYCLE: return "an entity would be its own ancestor";
    case VY_ERROR_LIMIT: return "past a limit";
    case VY_ERROR_UNSUPPORTED: return "not supported by this processor or runtime";
    case VY_ERROR_IO: return "cannot read or write the file";
    case VY_ERROR_SYNTAX: return "malformed input";
    case VY_ERROR_TYPE: return "wrong type";
    case VY_ERROR_RANGE: return "out of range";
    case VY_ERROR_UNKNOWN: return "unknown name";
    case VY_ERROR_MISSING: return "a required field is missing";
    }
    return "unknown status";
}

const char *vy_error_format(const vy_error *error, const char *severity, char *text, size_t size) {
    char position[32] = "";
    if (error->line)
        (void)snprintf(position, sizeof position, ":%u:%u", (unsigned)error->line, (unsigned)error->column);
    const char *file = error->file[0] || !error->line ? error->file : "<text>";
    (void)snprintf(text, size, "%s%s%s%s: %s%s%s", file, position, file[0] ? ": " : "", severity, error->path,
                   error->path[0] ? ": " : "", error->message[0] ? error->message : vy_status_text(error->status));
    return text;
}

bool vy_isa_supported(vy_isa isa) {
#if VY_DISPATCH
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (isa == VY_ISA_AVX2) return avx2;
    if (isa == VY_ISA_AVX512) {
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    }
#endif
    return isa == VY_ISA_BEST || isa == VY_ISA_BASELINE;
}

const char *vy_isa_name(vy_isa isa) {
    switch (isa) {
    case VY_ISA_BEST: return "best";
    case VY_ISA_BASELINE: return "baseline";
    case VY_ISA_AVX2: return "avx2";
    case VY_ISA_AVX512: return "avx512";
    }
    return "unknown";
}
