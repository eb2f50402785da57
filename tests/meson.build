# The C tests. pytest finds the Python ones by itself.
subdir('runtime')
subdir('snapshot')
subdir('world')
subdir('hash')
subdir('app')
if build_app
  subdir('render')
endif
subdir('fuzz')
if build_examples
  subdir('examples')
endif
subdir('determinism')
