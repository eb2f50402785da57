view_sources = files(
  'bar.c',
  'benchmark.c',
  'bookmarks.c',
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
  'viewer.c',
  'watch.c',
)
view_dep = declare_dependency(
  link_with: static_library('view', view_sources, c_args: app_args, dependencies: [show_dep, render_dep]),
  compile_args: '-DDS_HAS_GL',
  dependencies: render_dep,
)
