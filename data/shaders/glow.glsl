// The passes of the glow, each over a whole picture.

#ifdef VERTEX
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.5, 1.0);
}
#else
uniform sampler2D source;
uniform vec2 texel; // of the source
in vec2 uv;
out vec4 pixel;

const float STRENGTH = 0.85;

vec3 tap(float x, float y) {
    return texture(source, uv + vec2(x, y) * texel).rgb;
}

vec3 corners(float reach) {
    return 0.25 * (tap(-reach, -reach) + tap(reach, -reach) + tap(-reach, reach) + tap(reach, reach));
}

// Weighs by the strongest channel, so that a pure blue glows as much as a white.
vec3 bright(vec3 color) {
    return color * smoothstep(0.04, 0.5, max(color.r, max(color.g, color.b)));
}

void main() {
#if defined(EXTRACT)
    // Four filtered taps cover 4 by 4 pixels, so no small light is missed.
    vec3 color = 0.25 * (bright(tap(-1.0, -1.0)) + bright(tap(1.0, -1.0)) + bright(tap(-1.0, 1.0)) + bright(tap(1.0, 1.0)));
#elif defined(DOWN)
    vec3 color = corners(0.9);
#elif defined(UP)
    vec3 color = corners(0.6);
#else
    // Sparse lights gain a halo, while a solid mass of them is not washed out.
    vec3 color = tap(0.0, 0.0);
    color *= STRENGTH * 1.6 / (1.0 + 3.0 * max(color.r, max(color.g, color.b)));
#endif
    pixel = vec4(color, 1.0);
}
#endif
