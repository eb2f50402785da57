#include "systems/common.h"

/* Morph blends to the colour instead, unless a fade is to start from it. */
SHOW_SYSTEM(RequestColor) {
    bool blended = in->has_morph && !in->has_color_fade_request;
    if (in->material_request.color.present && !blended) out->material.color = rgb(in->material_request.color.value);
}

/* Setting a table's component changes only its shared fields, so the colours stay. */
SHOW_SYSTEM(RequestShader) {
    if (in->material_request.shaderType.present)
        out->set_material(out, &(show_Material){.shaderType = in->material_request.shaderType.value});
}

SHOW_SYSTEM(RequestFade) {
    const show_ColorFadeRequest *request = &in->color_fade_request;
    out->add_color_fade(out, &(show_ColorFade){.to = rgb(request->targetColor), .duration = request->duration});
}

SHOW_SYSTEM(StartFade) {
    out->color_fade.from = in->material.color;
}

/* A fade goes in the tick after the one in which it reached its colour. */
SHOW_SYSTEM(ExpireFade) {
    double last_age = ((double)in->tick - in->color_fade.created - 1) / DS_TICK_RATE;
    if (last_age >= in->color_fade.duration) out->remove_color_fade(out);
}

SHOW_SYSTEM(ApplyFade) {
    bool done = in->color_fade.age >= in->color_fade.duration;
    float progress = vy_select(done, 1, (float)(in->color_fade.age / in->color_fade.duration));
    /* Measured from the end, so that it ends on exactly that colour. */
    out->material.color = vy_mix(in->color_fade.to, in->color_fade.from, 1 - progress);
}

SHOW_SYSTEM(ApplyBlink) {
    double seconds = in->color_blink.age - in->color_blink.delayTime;
    float wave = 1 - vy_abs(2 * vy_turns(0.5 * seconds * in->color_blink.speed) - 1);
    vy_vec3 color = vy_mix(rgb(in->color_blink.color1), rgb(in->color_blink.color2), wave);
    out->material.color = vy_select3(seconds > 0, color, out->material.color);
}
