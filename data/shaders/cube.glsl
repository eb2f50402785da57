// At most three faces of a cube can be seen, so the mesh has only three, and is mirrored to face the eye: 7 vertices in
// place of 24. A far cube is shaded once for each face.

#ifdef VERTEX
flat out vec3 color;
#if !FAR
flat out vec3 normal;
out vec3 position;
#endif

void main() {
    vec3 eye = unrotate(instance_rotation, scene.perspective > 0.5 ? -instance_position : -scene.forward);
    vec3 mirror = step(0.0, eye) * 2.0 - 1.0;
    vec3 corner = instance_position + rotate(instance_rotation, vertex * mirror * instance_scale);
    // Right at the last vertex of each triangle, which is where flat outputs come from.
    vec3 face = rotate(instance_rotation, max(vertex, 0.0) * mirror);
    gl_Position = scene.clip_from_eye * vec4(corner, 1.0);
#if FAR
    color = shade(instance_color, face, toward_eye(instance_position), length(instance_position));
#else
    color = instance_color;
    normal = face;
    position = corner;
    // Like a sphere, a cube is not seen from inside.
    if (scene.perspective > 0.5 && all(lessThan(abs(eye), instance_scale))) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif
}
#else
flat in vec3 color;
#if !FAR
flat in vec3 normal;
in vec3 position;
#endif

void main() {
#if FAR
    pixel = vec4(color, 1.0);
#else
    pixel = vec4(shade(color, normal, toward_eye(position), length(position)), 1.0);
#endif
}
#endif
