/* Each shader, mesh and level of detail against a ray tracer that follows the formulas of docs/rendering.md. */
#include <math.h>
#include <stdio.h>

#include "stage.h"

enum { SIZE = 160, SUBSAMPLES = 3 };

static const rd_lighting LIGHTING = {{-2, -1, -0.7f}, 0.12f, {255, 235, 200, 255}, {40, 20, 70, 255}};
static const vy_color PAINT = {90, 150, 200, 255};
static const double ANGLE = 0.9;

typedef struct vec {
    double x, y, z;
} vec;

static const vec AXIS = {0.6, 0.64, 0.48};

static double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vec plus(vec a, double k, vec b) {
    return (vec){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}

static vec unit(vec a) {
    return plus((vec){0}, 1 / sqrt(dot(a, a)), a);
}

static vec over(vec a, vy_vec3 b) {
    return (vec){a.x / b.x, a.y / b.y, a.z / b.z};
}

/* Rodrigues' formula. */
static vec turn(vec v, double angle) {
    vec cross = {AXIS.y * v.z - AXIS.z * v.y, AXIS.z * v.x - AXIS.x * v.z, AXIS.x * v.y - AXIS.y * v.x};
    return plus(plus(plus((vec){0}, cos(angle), v), sin(angle), cross), dot(AXIS, v) * (1 - cos(angle)), AXIS);
}

/* The distance along the ray to the unit mesh, or infinity. */
static double intersect(rd_mesh mesh, vec origin, vec ray, vec *normal) {
    if (mesh == RD_SPHERE) {
        double a = dot(ray, ray), b = dot(origin, ray), discriminant = b * b - a * (dot(origin, origin) - 1);
        if (discriminant < 0) return INFINITY;
        double t = (-b - sqrt(discriminant)) / a;
        *normal = plus(origin, t, ray);
        return t;
    }
    static const vec faces[] = {{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};
    for (int i = 0; i < (mesh == RD_CUBE ? 6 : 2); i++) {
        if (dot(ray, faces[i]) >= 0) continue;
        double t = ((mesh == RD_CUBE) - dot(origin, faces[i])) / dot(ray, faces[i]);
        vec p = plus(origin, t, ray);
        bool inside = mesh == RD_CUBE   ? fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z))) < 1 + 1e-9
                      : mesh == RD_DISC ? hypot(p.x, p.y) < 1
                                        : p.x > -0.5 && fabs(p.y) * sqrt(3) < 1 - p.x;
        *normal = faces[i];
        if (inside) return t;
    }
    return INFINITY;
}

static double shade(rd_shader shader, int channel, vec normal, vec to_eye, double range) {
    double base = (double[]){PAINT.r, PAINT.g, PAINT.b}[channel] / 255;
    double light = (double[]){LIGHTING.light.r, LIGHTING.light.g, LIGHTING.light.b}[channel] / 255;
    double fill = (double[]){LIGHTING.fill.r, LIGHTING.fill.g, LIGHTING.fill.b}[channel] / 255;
    vec to_light = unit((vec){-LIGHTING.direction.x, -LIGHTING.direction.y, -LIGHTING.direction.z});
    double d = dot(normal, to_light), h = (d + 1) / 2, s = fmax(0, dot(normal, unit(plus(to_light, 1, to_eye))));
    double e = 1 - dot(normal, to_eye), indirect = LIGHTING.ambient + fill * fmax(0, -d);
    double t = fmin(1, fmax(0, (range - 200) / 400)), nearness = 1 - t * t * (3 - 2 * t);
    double band = h > 0.75 ? 1 : h > 0.35 ? 0.6 : 0.25;
    switch (shader) {
    case RD_LIT: return base * (light * h * h + indirect) + 0.15 * light * pow(s, 64);
    case RD_TOON: return base * (light * band + indirect) + light * (0.3 * (e > 0.7) + 0.5 * (pow(s, 64) > 0.5));
    case RD_HOLOGRAM:
        return base * (light * sqrt(fmax(0, d)) + indirect) +
               nearness * (6 * light * pow(s, 256) + 4 * fill * pow(e, 3));
    default: return base;
    }
}

static double trace(const rd_instance *instance, double x, double y, int channel) {
    vec ray = unit((vec){x - SIZE / 2.0, SIZE / 2.0 - y, -SIZE / 2.0 / tan(PI / 8)}), normal = {0};
    vec eye = {-instance->position.x, -instance->position.y, -instance->position.z};
    double range = intersect(instance->mesh, over(turn(eye, -ANGLE), instance->scale),
                             over(turn(ray, -ANGLE), instance->scale), &normal);
    if (isinf(range)) return 0;
    normal = unit(turn(over(normal, instance->scale), ANGLE));
    return 255 * fmin(1, shade(instance->shader, channel, normal, plus((vec){0}, -1, ray), range));
}

static bool is_on_edge(const rd_instance *instance, int x, int y, int channel, double value) {
    for (int v = -6; v <= 12; v++)
        for (int u = -6; u <= 12; u++)
            if (fabs(trace(instance, x + u / 6.0, y + v / 6.0, channel) - value) > 14) return true;
    return false;
}

typedef struct difference {
    double local; /* the sum of the pixels' errors, as a share of the light */
    double total; /* the error in the sum of the pixels, likewise */
    double worst; /* the largest error, of 255, in a pixel that is on no edge */
} difference;

/* The instance is off the axis, turned, and `pixels` in radius at a scale of 1. */
static difference compare(rd_shader shader, rd_mesh mesh, vy_vec3 shape, double pixels, double depth) {
    double per_pixel = depth * tan(PI / 8) / (SIZE / 2.0), size = pixels * per_pixel, sine = sin(ANGLE / 2);
    rd_instance instance = {mesh,
                            shader,
                            {14.3 * per_pixel, -9.6 * per_pixel, -depth},
                            {AXIS.x * sine, AXIS.y * sine, AXIS.z * sine, cos(ANGLE / 2)},
                            {shape.x * size, shape.y * size, shape.z * size},
                            PAINT};
    rd_frame frame = plain_frame(0);
    frame.camera.target.z = -1;
    frame.lighting = &LIGHTING;
    stage(SIZE, SIZE);
    const rd_image *image = draw_instances(0, &frame, &instance, 1);

    double local = 0, total = 0, light = 0, worst = 0;
    for (int i = 0; i < SIZE * SIZE * 3; i++) {
        int x = i / 3 % SIZE, y = i / 3 / SIZE;
        double expected = 0;
        if (hypot(x - SIZE / 2.0 - 14, y - SIZE / 2.0 - 10) < (mesh == RD_CUBE ? 1.4 : 1.1) * pixels + 3) {
            for (int v = 0; v < SUBSAMPLES; v++)
                for (int u = 0; u < SUBSAMPLES; u++)
                    expected += trace(&instance, x + (u + 0.5) / SUBSAMPLES, y + (v + 0.5) / SUBSAMPLES, i % 3);
            expected /= SUBSAMPLES * SUBSAMPLES;
        }
        double error = fabs(image->pixels[i] - expected);
        if (error > worst && !is_on_edge(&instance, x, y, i % 3, expected)) worst = error;
        local += error;
        total += image->pixels[i] - expected;
        light += expected;
    }
    return (difference){local / light, fabs(total) / light, worst};
}

static void expect(rd_mesh mesh, vy_vec3 shape, double pixels, double depth, difference tolerance) {
    for (int shader = 0; shader < RD_SHADER_COUNT; shader++) {
        difference found = compare(shader, mesh, shape, pixels, depth);
        bool close = found.local < tolerance.local && found.total < tolerance.total && found.worst < tolerance.worst;
        if (!close)
            printf("shader %d, mesh %d, %g pixels: %.3f local, %.3f total, %.0f worst\n", shader, mesh, pixels,
                   found.local, found.total, found.worst);
        CU_ASSERT(close);
    }
}

static const vy_vec3 EVEN = {1, 1, 1}, UNEVEN = {1, 0.5f, 0.75f};

static void near_meshes_match_the_ray_tracer(void) {
    for (int mesh = 0; mesh < RD_MESH_COUNT; mesh++) expect(mesh, UNEVEN, 45, 50, (difference){0.035, 0.01, 12});
}

static void hologram_shine_fades_with_distance(void) {
    expect(RD_SPHERE, EVEN, 60, 150, (difference){0.02, 0.01, 12});
    expect(RD_SPHERE, EVEN, 60, 550, (difference){0.02, 0.01, 12});
    expect(RD_SPHERE, EVEN, 60, 1000, (difference){0.02, 0.01, 12});
}

static void coarser_meshes_keep_the_look(void) {
    for (int mesh = 0; mesh < RD_MESH_COUNT; mesh++) {
        expect(mesh, UNEVEN, 19, 800, (difference){0.08, 0.01, 12});
        expect(mesh, UNEVEN, 7, 800, (difference){0.15, 0.03, 12});
    }
}

static void small_spheres_are_points_that_still_look_lit(void) {
    expect(RD_SPHERE, EVEN, 8, 800, (difference){0.1, 0.04, 8});
    CU_ASSERT_EQUAL(rd_last_stats(stage(SIZE, SIZE)).points, 1);
    expect(RD_SPHERE, EVEN, 3, 800, (difference){0.2, 0.1, 8});
}

TEST_MAIN(TEST(near_meshes_match_the_ray_tracer), TEST(hologram_shine_fades_with_distance),
          TEST(coarser_meshes_keep_the_look), TEST(small_spheres_are_points_that_still_look_lit))
