// The last level of detail: one point for an instance. Alpha is the share of the pixel that it covers.

// To the nearest of four samples: drivers differ in how they round.
float whole_samples(float coverage) {
    return floor(4.0 * coverage + 0.5) / 4.0;
}

#if MESH == SPHERE
// The point is shaded as the ball that it stands for.
#ifdef VERTEX
flat out vec4 color_radius; // the radius is in pixels
flat out vec4 eye_range;    // the way to the eye, and the distance
flat out vec2 center;       // in pixels; some drivers misplace gl_PointCoord when they multisample

void main() {
    gl_Position = scene.clip_from_eye * vec4(instance_position, 1.0);
    vec3 to_eye = toward_eye(instance_position);
    float radius = dot(instance_scale, vec3(1.0 / 3.0)) * scene.pixels / gl_Position.w;
    // The soft edge adds area, which this takes back. The smallest ball still lights a sample.
    radius = sqrt(max(radius * radius - 1.0 / 12.0, 0.125));
    // Perspective stretches a ball that is off the axis.
    vec2 slant = vec2(dot(to_eye, scene.right), dot(to_eye, scene.up)) / dot(to_eye, scene.forward);
    gl_PointSize = 2.0 * radius * sqrt(1.0 + max(slant.x * slant.x, slant.y * slant.y)) + 1.0;
    color_radius = vec4(instance_color, radius);
    eye_range = vec4(to_eye, length(instance_position));
    center = (0.5 * gl_Position.xy / gl_Position.w + 0.5) * scene.size;
}
#else
flat in vec4 color_radius, eye_range;
flat in vec2 center;

void main() {
    vec2 offset = (gl_FragCoord.xy - center) / color_radius.w;
    vec3 to_eye = eye_range.xyz;
    vec3 across = offset.x * scene.right + offset.y * scene.up;
    across -= to_eye * dot(across, to_eye);
    float reach = length(across);
    float coverage = (1.0 - reach) * color_radius.w + 0.5;
    if (coverage < scene.min_coverage) discard;
    // A pixel on the edge takes the normal at the middle of its covered part.
    float inside = max(min(reach, 0.5 * (reach + 1.0 - 0.5 / color_radius.w)), 0.0);
    vec3 normal = across * (inside / max(reach, 1e-6)) + to_eye * sqrt(max(1.0 - inside * inside, 0.0));
    pixel = vec4(shade(color_radius.rgb, normal, to_eye, eye_range.w), whole_samples(coverage));
}
#endif

#else
// A dot with the area and the mean colour of the faces in sight.
#ifdef VERTEX
flat out vec4 color;

void main() {
    gl_Position = scene.clip_from_eye * vec4(instance_position, 1.0);
    vec3 to_eye = toward_eye(instance_position);
    vec3 eye = unrotate(instance_rotation, to_eye);
#if MESH == CUBE
    const vec3 unit_areas = vec3(4.0);
#else
    const vec3 unit_areas = vec3(0.0, 0.0, MESH == DISC ? 3.1416 : 1.299);
#endif
    vec3 areas = unit_areas * abs(eye) * instance_scale.yzx * instance_scale.zxy;
    vec3 sum = vec3(0.0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 normal = rotate(instance_rotation, mat3(1.0)[axis] * sign(eye));
        sum += areas[axis] * min(shade(instance_color, normal, to_eye, length(instance_position)), 1.0);
    }
    float area = areas.x + areas.y + areas.z + 1e-20;
    float size = sqrt(area) * scene.pixels / gl_Position.w;
    gl_PointSize = max(size, 1.0);
    color = vec4(sum / area, max(whole_samples(size * size), 0.25)); // never less than one sample, so far lights stay lit
}
#else
flat in vec4 color;

void main() {
    pixel = color;
}
#endif
#endif
