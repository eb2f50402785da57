// Coloured lines in the world.

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 line_color;
flat out vec4 color;

void main() {
    color = line_color;
    gl_Position = scene.clip_from_eye * vec4(position, 1.0);
}
#else
flat in vec4 color;
out vec4 pixel;

void main() {
    pixel = color;
}
#endif
