/* The overlay's colours, and its sizes in points. */
#ifndef DRONESHOW_VIEW_STYLE_H
#define DRONESHOW_VIEW_STYLE_H

#include <volery.h>

#define DS_TEXT_SIZE 16.0F
#define DS_MARGIN 12.0F

#define DS_INK ((vy_color){232, 236, 245, 255})
#define DS_FAINT_INK ((vy_color){150, 160, 182, 255})
#define DS_ACCENT ((vy_color){255, 176, 64, 255})
#define DS_PANEL ((vy_color){16, 20, 34, 215})
#define DS_LIGHT_PANEL ((vy_color){44, 52, 76, 255})
#define DS_TRACK ((vy_color){70, 78, 104, 200})

#endif
