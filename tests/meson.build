# The C tests. pytest finds the Python ones by itself.
subdir('runtime')
