// Shapes and text, in pixels from the top left.

#ifdef VERTEX
uniform vec2 size;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_texel;
layout(location = 2) in vec4 vertex_color;
out vec2 texel;
out vec4 color;

void main() {
    texel = vertex_texel;
    color = vertex_color;
    gl_Position = vec4(vec2(2.0, -2.0) * position / size + vec2(-1.0, 1.0), 0.5, 1.0);
}
#else
uniform sampler2D atlas;
in vec2 texel;
in vec4 color;
out vec4 pixel;

void main() {
    // Light text on a dark ground looks thin when coverage is blended as it is.
    float coverage = texelFetch(atlas, ivec2(texel), 0).r;
    pixel = vec4(color.rgb, color.a * mix(coverage, sqrt(coverage), 0.5));
}
#endif
