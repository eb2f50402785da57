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

const float GAIN = 4.5;     // of a faint halo
const float CEILING = 0.36; // which the brightest never reaches

vec3 tap(float x, float y) {
    return texture(source, uv + vec2(x, y) * texel).rgb;
}

vec3 corners(float reach) {
    return 0.25 * (tap(-reach, -reach) + tap(reach, -reach) + tap(-reach, reach) + tap(reach, reach));
}

float strongest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Weighs by the strongest channel, so that a pure blue glows as much as a white.
vec3 bright(vec3 color) {
    return color * smoothstep(0.04, 0.5, strongest(color));
}

void main() {
#if defined(EXTRACT)
    // Four filtered taps cover 4 by 4 pixels, so no small light is missed.
    vec3 color = 0.25 * (bright(tap(-1.0, -1.0)) + bright(tap(1.0, -1.0)));
    color += 0.25 * (bright(tap(-1.0, 1.0)) + bright(tap(1.0, 1.0)));
#elif defined(DOWN)
    vec3 color = corners(0.9);
#elif defined(UP)
    vec3 color = corners(0.6);
#else
    // Sparse lights gain a halo, while a solid mass of them is not washed out.
    vec3 color = tap(0.0, 0.0);
    color *= GAIN / (1.0 + GAIN / CEILING * strongest(color));
#endif
    pixel = vec4(color, 1.0);
}
#endif
