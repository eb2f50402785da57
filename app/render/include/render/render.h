/* The whole renderer. docs/rendering.md has an example. Functions that take a vy_error accept null for it. */
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "render/camera.h"
#include "render/image.h"
#include "render/overlay.h"
#include "render/renderer.h"
#include "render/surface.h"
#include "render/video.h"

#endif
