#include "cli/figures.h"

#include <inttypes.h>
#include <math.h>

#include "os/host.h"

typedef struct sums {
    double position[3], squares[3], speed, heading[3], color[3];
} sums;

static double length(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void add_span(sums *sum, vy_span span) {
    show_Transform_columns transform = show_Transform_columns_of(span);
    show_Velocity_columns velocity = show_Velocity_columns_of(span);
    show_Material_columns material = show_Material_columns_of(span);
    for (uint32_t row = 0; row < span.count; row++) {
        double p[3] = {transform.position.x[row], transform.position.y[row], transform.position.z[row]};
        double v[3] = {velocity.value.x[row], velocity.value.y[row], velocity.value.z[row]};
        double c[3] = {material.color.x[row], material.color.y[row], material.color.z[row]};
        double speed = length(v);
        double inverse = speed * speed < VY_TINY_LENGTH_SQUARED ? 0 : 1 / speed;
        sum->speed += speed;
        for (int k = 0; k < 3; k++) {
            sum->position[k] += p[k];
            sum->squares[k] += p[k] * p[k];
            sum->heading[k] += v[k] * inverse;
            sum->color[k] += c[k];
        }
    }
}

ds_sample ds_sample_of(const vy_world *world) {
    sums sum = {0};
    for (vy_iter it = vy_query_iter(world, &show_Swarm); vy_iter_next(&it);) add_span(&sum, it.span);
    double count = fmax(vy_world_entities(world), 1);
    ds_sample sample = {.time = (double)vy_world_tick(world) / DS_TICK_RATE,
                        .speed = sum.speed / count,
                        .polarization = length(sum.heading) / count};
    for (int k = 0; k < 3; k++) {
        sample.centroid[k] = sum.position[k] / count;
        double variance = sum.squares[k] / count - sample.centroid[k] * sample.centroid[k];
        sample.spread[k] = variance < 0 ? 0 : sqrt(variance);
        sample.color[k] = sum.color[k] / count;
    }
    return sample;
}

static double peak_rss_mb(void) {
    return (double)os_peak_memory() / (1 << 20);
}

/* JSON has no number for what is not finite. */
static void print_number(const char *before, double value) {
    fputs(before, stdout);
    if (isfinite(value)) {
        printf("%.9g", value);
    } else {
        fputs("null", stdout);
    }
}

static void print_triple(const char *key, const double values[3]) {
    printf(", \"%s\": ", key);
    for (int k = 0; k < 3; k++) print_number(k ? ", " : "[", values[k]);
    putchar(']');
}

static void print_string(const char *text) {
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        printf(*at < ' ' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    putchar('"');
}

static void print_sample(const ds_sample *sample) {
    printf("\n   {\"time\": %.4f", sample->time);
    print_triple("centroid", sample->centroid);
    print_triple("spread", sample->spread);
    print_number(", \"radius\": ", length(sample->spread));
    print_number(", \"speed\": ", sample->speed);
    print_number(", \"polarization\": ", sample->polarization);
    print_triple("color", sample->color);
    putchar('}');
}

static void print_pass_json(const ds_pass *pass) {
    fputs("\n  {\"name\": ", stdout);
    print_string(pass->name);
    printf(", \"steps\": %u, \"total_ms\": %.6f, \"median_ms\": %.6f, \"max_ms\": %.6f, \"switch_ms\": %.6f, "
           "\"searches\": %" PRIu64 ", \"samples\": [",
           pass->steps, pass->total_ms, pass->median_ms, pass->max_ms, pass->switch_ms, pass->searches);
    for (uint32_t k = 0; k < pass->sample_count; k++) {
        if (k) putchar(',');
        print_sample(&pass->samples[k]);
    }
    fputs("]}", stdout);
}

void ds_print_json(const ds_show *show, const ds_run *run) {
    vy_world *world = ds_show_world(show);
    printf("{\n \"drones\": %u,\n \"threads\": %u,\n \"isa\": \"%s\",\n \"total_ms\": %.6f,\n", ds_show_drones(show),
           vy_world_threads(world), vy_isa_name(vy_world_isa(world)), run->total_ms);
    printf(" \"hash\": \"%016" PRIx64 "\",\n", vy_world_hash(world));
    printf(" \"peak_rss_mb\": %.1f,\n \"sequences\": [", peak_rss_mb());
    for (size_t k = 0; k < run->count; k++) {
        if (k) putchar(',');
        print_pass_json(&run->passes[k]);
    }
    fputs(run->profiled ? "\n ],\n \"profile\": [" : "", stdout);
    vy_profile_entry entry;
    for (uint32_t k = 0; run->profiled && vy_profile_get(world, k, &entry); k++) {
        printf("%s\n  {\"name\": \"%s\", \"phase\": \"%s\", \"ms\": %.6f}", k ? "," : "", entry.name, entry.phase,
               entry.ms);
    }
    puts("\n ]\n}");
}

void ds_print_pass(const ds_pass *pass, bool first) {
    if (first) puts("   steps   total ms  median ms     max ms  switch ms   searches  sequence");
    printf("%8u %10.1f %10.3f %10.3f %10.3f %10" PRIu64 "  ", pass->steps, pass->total_ms, pass->median_ms,
           pass->max_ms, pass->switch_ms, pass->searches);
    for (const unsigned char *at = (const unsigned char *)pass->name; *at; at++) putchar(*at < ' ' ? '?' : *at);
    putchar('\n');
    fflush(stdout);
}

void ds_print_totals(const ds_show *show, const ds_run *run) {
    vy_world *world = ds_show_world(show);
    printf("%u drones, threads %u, %s: %.1f ms, peak memory %.1f MB, hash %016" PRIx64 "\n", ds_show_drones(show),
           vy_world_threads(world), vy_isa_name(vy_world_isa(world)), run->total_ms, peak_rss_mb(),
           vy_world_hash(world));
}

void ds_print_profile(const vy_world *world) {
    vy_profile_entry entry;
    double total = 0;
    for (uint32_t k = 0; vy_profile_get(world, k, &entry); k++) total += entry.ms;
    printf("\n%10s %6s  %-24s %s\n", "ms", "share", "system", "phase");
    for (uint32_t k = 0; vy_profile_get(world, k, &entry); k++) {
        if (entry.ms > 0)
            printf("%10.1f %5.1f%%  %-24s %s\n", entry.ms, 100 * entry.ms / total, entry.name, entry.phase);
    }
}
