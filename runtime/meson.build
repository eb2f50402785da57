volery_sources = files(
  'src/alloc.c',
  'src/assets.c',
  'src/base.c',
  'src/bind.c',
  'src/change.c',
  'src/clock.c',
  'src/column.c',
  'src/combine.c',
  'src/command.c',
  'src/component.c',
  'src/edit.c',
  'src/entity.c',
  'src/events.c',
  'src/file.c',
  'src/flush.c',
  'src/gather.c',
  'src/hash.c',
  'src/hierarchy.c',
  'src/home.c',
  'src/hooks.c',
  'src/index.c',
  'src/job.c',
  'src/json.c',
  'src/json_file.c',
  'src/json_number.c',
  'src/json_owner.c',
  'src/json_place.c',
  'src/json_read.c',
  'src/json_read_scalar.c',
  'src/json_report.c',
  'src/json_syntax.c',
  'src/json_tree.c',
  'src/json_write.c',
  'src/label.c',
  'src/log.c',
  'src/pages.c',
  'src/pool.c',
  'src/profile.c',
  'src/provisional.c',
  'src/query.c',
  'src/rank.c',
  'src/record.c',
  'src/route.c',
  'src/select.c',
  'src/slab.c',
  'src/snapshot/call.c',
  'src/snapshot/crc.c',
  'src/snapshot/decode.c',
  'src/snapshot/describe.c',
  'src/snapshot/encode.c',
  'src/snapshot/export.c',
  'src/snapshot/get.c',
  'src/snapshot/import.c',
  'src/snapshot/layout.c',
  'src/snapshot/migrate.c',
  'src/snapshot/put.c',
  'src/snapshot/read.c',
  'src/snapshot/rollback.c',
  'src/snapshot/rollback_space.c',
  'src/snapshot/rollback_world.c',
  'src/snapshot/stores.c',
  'src/snapshot/tables.c',
  'src/snapshot/write.c',
  'src/snapshot/writer.c',
  'src/space.c',
  'src/space_batch.c',
  'src/space_bound.c',
  'src/space_close.c',
  'src/space_copy.c',
  'src/space_dense.c',
  'src/space_nearest.c',
  'src/space_outline.c',
  'src/space_sparse.c',
  'src/space_tree.c',
  'src/space_within.c',
  'src/stage.c',
  'src/store.c',
  'src/strings.c',
  'src/table.c',
  'src/value.c',
  'src/world.c',
)

# Users' systems need these too: the first two let loops vectorise, and the third keeps results the same everywhere.
volery_args = ['-fno-math-errno', '-fno-trapping-math', '-ffp-contract=off']
if not get_option('dispatch')
  volery_args += '-DVY_NO_DISPATCH'
endif

cc.has_header('jsmn.h', required: true)
volery_include = include_directories('include')
volery_system_deps = [dependency('threads'), cc.find_library('m', required: false)]

libvolery = both_libraries(
  'volery',
  volery_sources,
  c_args: volery_args + cc.get_supported_arguments('-fno-semantic-interposition'),
  include_directories: volery_include,
  dependencies: volery_system_deps,
  gnu_symbol_visibility: 'hidden',
  override_options: ['c_std=c11'],
  version: meson.project_version(),
  soversion: '0.1', # before 1.0, each minor version may break programs
  install: standalone,
)

volery_dep = declare_dependency(
  compile_args: volery_args,
  include_directories: volery_include,
  link_with: libvolery.get_static_lib(),
  dependencies: volery_system_deps,
  variables: {'volery': volery.full_path()},
)

# For tests and benchmarks of the runtime's private modules.
volery_internal_dep = declare_dependency(include_directories: 'src', dependencies: volery_dep)

if standalone
  install_headers('include/volery.h')
  install_subdir('include/volery', install_dir: get_option('includedir'))
endif
