# `droneshow new` carries its files inside the program: the starter show, and what `volery docs` says of the schema.
starter_reference = custom_target(
  'starter-reference',
  input: '../../schema/show.ecs',
  output: ['Config.schema.json', 'Formation.schema.json', 'Prefab.schema.json', 'Timeline.schema.json', 'components.md'],
  command: [volery, 'docs', '@INPUT@', '-o', '@OUTDIR@'],
  depends: show_generated,
  depend_files: files('../../codegen/volery/docs/json_schema.py', '../../codegen/volery/docs/reference.py'),
)
starter_files = custom_target(
  'starter-files',
  input: [
    files(
      'starter/data/config/game_config.json',
      'starter/data/formation/star.json',
      'starter/data/prefab/drone.json',
      'starter/data/timeline/show.json',
    ),
    starter_reference,
  ],
  output: 'starter_files.c',
  command: [python, files('embed_starter.py'), '@OUTPUT@', meson.current_source_dir() / 'starter', '@INPUT@'],
)

view_sources = [files('new.c'), starter_files]
view_deps = [show_dep]
if build_app
  view_sources += files(
    'bar.c',
    'benchmark.c',
    'controls.c',
    'debug.c',
    'meter.c',
    'notices.c',
    'picture.c',
    'play.c',
    'player.c',
    'progress.c',
    'render.c',
    'shoot.c',
    'watch.c',
  )
  view_deps += render_dep
endif

view_dep = declare_dependency(
  link_with: static_library('view', view_sources, c_args: app_args, dependencies: view_deps),
  compile_args: build_app ? ['-DDS_HAS_GL'] : [],
  dependencies: view_deps,
)
