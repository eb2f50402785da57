# The C tests. pytest finds the Python ones by itself.
subdir('runtime')
subdir('snapshot')
subdir('world')
if not for_web
  subdir('inspect')
endif
subdir('hash')
subdir('app')
if build_app
  # On Windows even an offscreen picture needs a desktop, so there it is droneshow that tests the renderer.
  subdir(for_windows ? 'view' : 'render')
endif
if not meson.is_cross_build()
  subdir('fuzz')
endif
if build_examples
  subdir('examples')
endif
subdir('determinism')
