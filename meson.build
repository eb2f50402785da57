project(
  'volery',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
fs = import('fs')
add_project_arguments('-Wshadow', language: 'c')
for_windows = host_machine.system() == 'windows'
for_web = host_machine.system() == 'emscripten'

# A project that uses Volery as a subproject gets the compiler and the runtime, and nothing else.
standalone = not meson.is_subproject()
build_tests = standalone and get_option('tests')
build_examples = standalone and get_option('examples')

# Tests and examples run under node, where they see the real files, and where main may wait for threads.
if for_web and standalone
  node_args = ['-sNODERAWFS', '-sINITIAL_MEMORY=64MB', '-sALLOW_MEMORY_GROWTH', '-sEXIT_RUNTIME']
  if cc.version().version_compare('>=3.1.27')
    node_args += '-sSTACK_SIZE=5MB' # as it was until then
  endif
  if get_option('threads')
    node_args += ['-sPROXY_TO_PTHREAD', '-Wno-pthreads-mem-growth']
  endif
  add_project_link_arguments(node_args, language: ['c', 'cpp'])
endif

# Everything that needs OpenGL goes under `if build_app` and depends on `gl_deps`.
app_option = get_option('app').disable_auto_if(not standalone)
gl_deps = []
build_app = true
foreach name : ['glfw3', 'epoxy', 'cglm']
  gl_deps += dependency(name, method: 'pkg-config', required: app_option, include_type: 'system')
  build_app = build_app and gl_deps[-1].found()
endforeach
# Few systems have a pkg-config file for stb, and its headers are enough.
gl_deps += dependency('stb', method: 'pkg-config', required: false, include_type: 'system')
build_app = build_app and cc.has_header('stb/stb_truetype.h', dependencies: gl_deps[-1], required: app_option)

subdir('codegen')
subdir('runtime')
subdir('packaging')
if build_tests
  subdir('tests/support')
endif
if standalone
  foreach folder : ['generated', 'app', 'tools']
    if fs.exists(folder / 'meson.build')
      subdir(folder)
    endif
  endforeach
endif
if build_examples and fs.exists('examples/meson.build')
  subdir('examples')
endif
if build_tests
  subdir('tests')
  if not meson.is_cross_build()
    subdir('bench')
  endif
endif

summary({'app': build_app, 'examples': build_examples, 'tests': build_tests}, bool_yn: true)
