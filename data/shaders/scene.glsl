// Goes before every other shader. Positions are in world axes, relative to the eye.

layout(std140) uniform Scene {
    mat4 clip_from_eye;
    vec3 right;
    float pixels; // to a unit, at w = 1
    vec3 up;
    float perspective; // 1 or 0
    vec3 forward;
    float min_coverage;
    vec3 to_light;
    float ambient;
    vec3 light;
    vec3 fill;
    vec2 size; // of the picture, in pixels
} scene;

#ifdef SHADER // an instance is being drawn

#define LIT 0
#define UNLIT 1
#define HOLOGRAM 2
#define TOON 3

#define CUBE 0
#define SPHERE 1
#define DISC 2
#define TRIANGLE 3

#ifdef VERTEX
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 instance_position;
layout(location = 2) in vec4 instance_rotation;
layout(location = 3) in vec3 instance_scale;
layout(location = 4) in vec3 instance_color;

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 unrotate(vec4 q, vec3 v) {
    return rotate(vec4(-q.xyz, q.w), v);
}
#else
out vec4 pixel;
#endif

vec3 toward_eye(vec3 position) {
    return scene.perspective > 0.5 ? -normalize(position) : -scene.forward;
}

// x to the power 64. Squaring is several times as fast as pow() in software.
float power64(float x) {
    x *= x, x *= x, x *= x, x *= x, x *= x;
    return x * x;
}

// `normal` and `to_eye` have unit length. `range` is the distance to the eye.
vec3 shade(vec3 base, vec3 normal, vec3 to_eye, float range) {
    float facing = dot(normal, scene.to_light);
    float half_lambert = 0.5 * facing + 0.5;
    vec3 halfway = scene.to_light + to_eye;
    float gloss = power64(max(dot(normal, halfway), 0.0) * inversesqrt(dot(halfway, halfway) + 1e-12));
    float edge = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    vec3 indirect = scene.ambient + scene.fill * max(-facing, 0.0);
#if SHADER == LIT
    return base * (scene.light * half_lambert * half_lambert + indirect) + scene.light * 0.15 * gloss;
#elif SHADER == TOON
    float band = half_lambert > 0.75 ? 1.0 : half_lambert > 0.35 ? 0.6 : 0.25;
    return base * (scene.light * band + indirect) + scene.light * (0.3 * step(0.7, edge) + 0.5 * step(0.5, gloss));
#elif SHADER == HOLOGRAM
    float nearness = 1.0 - smoothstep(200.0, 600.0, range);
    gloss *= gloss;
    vec3 shine = scene.light * 6.0 * gloss * gloss + scene.fill * 4.0 * edge * edge * edge;
    return base * (scene.light * sqrt(max(facing, 0.0)) + indirect) + shine * nearness;
#else
    return base;
#endif
}

#endif
