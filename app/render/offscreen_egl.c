/* A context with no display, through EGL. libepoxy aborts on a missing function, so each is checked for first. */
#include <epoxy/egl.h>

#include "context.h"

enum { MAX_DEVICES = 16 };

static bool has_client_extension(const char *name) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

static bool try_display(rd_surface *surface, EGLenum platform, void *native) {
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, native, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
    surface->egl.display = display;

    // clang-format off
    static const EGLint core_3_3[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    // clang-format on
    surface->egl.context =
        eglBindAPI(EGL_OPENGL_API) ? eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3) : NULL;
    if (surface->egl.context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, surface->egl.context))
        return true;
    rd_offscreen_close(surface);
    return false;
}

static bool try_devices(rd_surface *surface, bool software) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") || !eglQueryDevicesEXT(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
        if (is_software == software && try_display(surface, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    }
    return false;
}

static bool try_surfaceless(rd_surface *surface) {
    return has_client_extension("EGL_MESA_platform_surfaceless") &&
           try_display(surface, EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

vy_status rd_offscreen_open(rd_surface *surface, vy_error *error) {
    /* GPUs come first: beside NVIDIA's driver, Mesa's surfaceless platform would quietly give software. */
    if (epoxy_has_egl() && has_client_extension("EGL_EXT_platform_base") &&
        (try_devices(surface, false) || try_surfaceless(surface) || try_devices(surface, true)))
        return VY_OK;
    return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL,
                   "cannot render without a display: no EGL driver offers OpenGL 3.3; install your GPU's driver, or "
                   "Mesa (on Debian and Ubuntu: libegl1, libegl-mesa0 and libgl1-mesa-dri)");
}

/* The display belongs to the process, and stays initialised: Mesa leaks its globals when it is unloaded. */
void rd_offscreen_close(rd_surface *surface) {
    eglMakeCurrent(surface->egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (surface->egl.context) eglDestroyContext(surface->egl.display, surface->egl.context);
    eglReleaseThread();
}
