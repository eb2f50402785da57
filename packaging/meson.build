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
install_data('../LICENSE', '../THIRD-PARTY.md', install_dir: get_option('datadir') / 'doc' / 'volery')

# With Emscripten, threads change how every file is compiled.
web_threads = for_web and get_option('threads') ? ['-pthread'] : []
# The command runs on the machine that builds.
command_name = for_windows and build_machine.system() == 'windows' ? 'volery.exe' : 'volery'
pkgconfig = import('pkgconfig')
description = 'Runtime and schema compiler for entity component systems in C'
variables = {'volery': '${prefix}' / get_option('bindir') / command_name}
if for_web
  # Given the static library, Meson would have users need what it was compiled with, such as jsmn.
  pkgconfig.generate(
    name: 'volery',
    description: description,
    extra_cflags: volery_args + web_threads,
    libraries: ['-L${libdir}', '-lvolery', web_threads],
    variables: variables,
  )
else
  pkgconfig.generate(
    libvolery,
    description: description,
    extra_cflags: volery_args,
    libraries: volery_system_deps[0],
    variables: variables,
    uninstalled_variables: {'volery': '${prefix}/codegen/volery'},
  )
endif

# clang-cl spells the options in its own way. It takes the DLL, since MinGW's static library needs MinGW's C library.
clang_cl_args = []
foreach argument : volery_args
  if not argument.startswith('-Wa,')
    clang_cl_args += argument.startswith('-D') ? argument : '/clang:' + argument
  endif
endforeach
if for_windows
  pkgconfig.generate(
    name: 'volery-clang-cl',
    description: description,
    extra_cflags: clang_cl_args,
    libraries: '${prefix}' / get_option('libdir') / 'libvolery.dll.a',
    variables: variables,
  )
endif

cmake_dir = get_option('libdir') / 'cmake' / 'volery'
cmake_values = {
  'SYSTEM': host_machine.system(),
  'OPTIONS': ';'.join(volery_args + web_threads),
  'CLANG_CL_OPTIONS': ';'.join(clang_cl_args),
  'SHARED_LIBRARY': fs.name(libvolery_shared.full_path()),
  'PYTHON': python_path,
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
