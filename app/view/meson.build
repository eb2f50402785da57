view_sources = files(
  'bar.c',
  'bookmarks.c',
  'controls.c',
  'debug.c',
  'meter.c',
  'notices.c',
  'picture.c',
  'player.c',
  'pose.c',
  'viewer.c',
  'wrap.c',
)
if not for_web
  view_sources += files('benchmark.c', 'play.c', 'progress.c', 'render.c', 'sheet.c', 'shoot.c', 'watch.c')
endif
view_dep = declare_dependency(
  link_with: static_library('view', view_sources, c_args: app_args, dependencies: [show_dep, render_dep]),
  compile_args: '-DDS_HAS_GL',
  dependencies: render_dep,
)
