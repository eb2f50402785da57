// Spheres and flat shapes, shaded for each pixel.

#ifdef VERTEX
out vec3 position, normal;
flat out vec3 color;

void main() {
    position = instance_position + rotate(instance_rotation, vertex * instance_scale);
#if MESH == SPHERE
    normal = rotate(instance_rotation, vertex / instance_scale);
#else
    normal = rotate(instance_rotation, vec3(0.0, 0.0, 1.0));
    normal *= dot(normal, toward_eye(instance_position)) < 0.0 ? -1.0 : 1.0;
#endif
    color = instance_color;
    gl_Position = scene.clip_from_eye * vec4(position, 1.0);
}
#else
in vec3 position, normal;
flat in vec3 color;

void main() {
    pixel = vec4(shade(color, normalize(normal), toward_eye(position), length(position)), 1.0);
}
#endif
