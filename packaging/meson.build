# How other projects find Volery. docs/integration.md describes each way.

# The first override also answers a request that names neither kind of library.
meson.override_dependency('volery', volery_dep, static: true)
meson.override_dependency(
  'volery',
  declare_dependency(
    compile_args: volery_args,
    include_directories: volery_include,
    link_with: libvolery_shared,
    dependencies: volery_system_deps,
    variables: {'volery': volery.full_path()},
  ),
  static: false,
)

if not standalone
  subdir_done()
endif

install_subdir('../editors', install_dir: get_option('datadir') / 'volery')

import('pkgconfig').generate(
  libvolery,
  description: 'Runtime and schema compiler for entity component systems in C',
  extra_cflags: volery_args,
  libraries: volery_system_deps[0],
  variables: {'volery': '${prefix}' / get_option('bindir') / 'volery'},
  uninstalled_variables: {'volery': '${prefix}/codegen/volery'},
)

cmake_dir = get_option('libdir') / 'cmake' / 'volery'
cmake_values = {
  'OPTIONS': ';'.join(volery_args),
  'SHARED_LIBRARY': fs.name(libvolery_shared.full_path()),
}
foreach folder : ['bindir', 'includedir']
  cmake_values += {
    folder.to_upper(): run_command(
      relative_path, get_option('prefix') / get_option(folder), get_option('prefix') / cmake_dir, check: true
    ).stdout().strip(),
  }
endforeach
configure_file(
  input: 'volery-config.cmake.in',
  output: 'volery-config.cmake',
  configuration: cmake_values,
  format: 'cmake@',
  install_dir: cmake_dir,
)
configure_file(
  input: 'volery-config-version.cmake.in',
  output: 'volery-config-version.cmake',
  configuration: {'VERSION': meson.project_version()},
  format: 'cmake@',
  install_dir: cmake_dir,
)
