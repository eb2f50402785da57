app_include = include_directories('.')
app_args = ['-D_GNU_SOURCE']

subdir('os')

# The show itself needs no OpenGL.
libshow = static_library(
  'show',
  show_schema_source,
  files(
    'match/assign.c',
    'match/deal.c',
    'match/matching.c',
    'match/split.c',
    'show/advice.c',
    'show/catalog.c',
    'show/color_advice.c',
    'show/latecomers.c',
    'show/log.c',
    'show/paths.c',
    'show/prepare.c',
    'show/report.c',
    'show/resume.c',
    'show/script.c',
    'show/show.c',
    'show/source.c',
    'show/subject.c',
    'show/suggest.c',
    'systems/boids.c',
    'systems/camera.c',
    'systems/effects.c',
    'systems/forces.c',
    'systems/formations.c',
    'systems/groups.c',
    'systems/materials.c',
    'systems/morph.c',
    'systems/motion.c',
    'systems/random_motion.c',
    'systems/rotation.c',
    'systems/scratch.c',
    'systems/seats.c',
    'systems/timeline.c',
  ),
  c_args: app_args,
  dependencies: [os_dep, show_headers_dep, volery_internal_dep],
)
show_dep = declare_dependency(link_with: libshow, dependencies: [os_dep, show_headers_dep])

subdir('starter')
view_dep = []
if build_app
  subdir('render')
  subdir('view')
endif

# droneshow finds its own show by a relative path, both here and when it is installed.
show_root = get_option('prefix') / get_option('datadir') / 'droneshow'
droneshow_args = app_args
foreach name, ends : {
  'DS_INSTALLED_ROOT': [show_root, get_option('prefix') / get_option('bindir')],
  'DS_SOURCE_ROOT': [meson.project_source_root(), meson.current_build_dir()],
}
  droneshow_args += '-D@0@="@1@"'.format(name, run_command(relative_path, ends, check: true).stdout().strip())
endforeach

droneshow = executable(
  'droneshow',
  files(
    'cli/check.c',
    'cli/commands.c',
    'cli/dump.c',
    'cli/figures.c',
    'cli/main.c',
    'cli/new.c',
    'cli/options.c',
    'cli/sim.c',
  ),
  starter_files,
  os_manifest,
  c_args: droneshow_args,
  dependencies: [show_dep, view_dep, volery_internal_dep],
  install: true,
)

foreach folder : ['config', 'formation', 'prefab', 'timeline']
  install_subdir('../data' / folder, install_dir: show_root / 'data')
endforeach

# The page has no threads, since they need headers that a plain static host does not send.
if for_web and not get_option('threads')
  gl_deps = []
  foreach name : ['cglm', 'stb']
    gl_deps += dependency(name, method: 'pkg-config', include_type: 'system')
  endforeach
  subdir('render')
  subdir('view')
  subdir('web')
endif
