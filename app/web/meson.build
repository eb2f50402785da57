page_program = executable(
  'droneshow',
  files('../cli/options.c', 'main.c'),
  c_args: app_args,
  dependencies: [show_dep, view_dep],
  link_depends: canvas_library,
  link_args: [
    '--js-library=' + meson.project_source_root() / 'app/render/canvas.js',
    '-sENVIRONMENT=web',
    '-sMIN_WEBGL_VERSION=2',
    '-sMAX_WEBGL_VERSION=2',
    # page.js makes the program, gives it the show's files, and calls main each time that the show starts.
    '-sMODULARIZE',
    '-sEXPORT_NAME=createDroneshow',
    '-sEXPORTED_RUNTIME_METHODS=callMain,FS',
    '-sINVOKE_RUN=0',
    # These undo what the programs for node are given.
    '-sNODERAWFS=0',
    '-sEXIT_RUNTIME=0',
    '-sALLOW_MEMORY_GROWTH',
    # Meson passes no level to the linker, and without one Emscripten adds checks. From -O2 on it needs a module that
    # only Debian's own node finds.
    get_option('debug') ? '-g' : '-O1',
  ],
)

# Meson follows neither the show's files nor the .wasm beside the program, so this runs every time.
custom_target(
  'site',
  input: [page_program, files('index.html', 'page.css', 'page.js', '../../LICENSE', '../../THIRD-PARTY.md')],
  output: 'site',
  command: [
    python,
    files('assemble.py'),
    '@OUTPUT@',
    meson.project_source_root() / 'data',
    '@INPUT@',
    meson.current_build_dir() / 'droneshow.wasm',
  ],
  build_always_stale: true,
  build_by_default: true,
)
