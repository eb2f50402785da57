volery_sources = files(
  'src/os/draft_name.c',
  'src/os/pages.c',
  'src/core/alloc.c',
  'src/core/builtin_types.c',
  'src/core/cells.c',
  'src/core/error.c',
  'src/core/file.c',
  'src/core/hash.c',
  'src/core/machine.c',
  'src/core/pool.c',
  'src/core/prefab.c',
  'src/core/reflection.c',
  'src/core/slab.c',
  'src/core/sort.c',
  'src/core/spelling.c',
  'src/json/assets.c',
  'src/json/base.c',
  'src/json/load.c',
  'src/json/names.c',
  'src/json/number.c',
  'src/json/owner.c',
  'src/json/position.c',
  'src/json/read.c',
  'src/json/read_asset.c',
  'src/json/read_scalar.c',
  'src/json/read_set.c',
  'src/json/report.c',
  'src/json/syntax.c',
  'src/json/tree.c',
  'src/json/write.c',
  'src/spatial/batch.c',
  'src/spatial/batch_scan.c',
  'src/spatial/box_grid.c',
  'src/spatial/build.c',
  'src/spatial/counting_sort.c',
  'src/spatial/entries.c',
  'src/spatial/payload.c',
  'src/spatial/radix_sort.c',
  'src/spatial/ray.c',
  'src/spatial/search.c',
  'src/spatial/search_avx2.c',
  'src/spatial/search_avx512.c',
  'src/storage/archetype.c',
  'src/storage/column.c',
  'src/storage/combine.c',
  'src/storage/entity_index.c',
  'src/storage/hierarchy.c',
  'src/storage/inbox.c',
  'src/storage/listing.c',
  'src/storage/lookup.c',
  'src/storage/outbox.c',
  'src/storage/query.c',
  'src/storage/state.c',
  'src/storage/store.c',
  'src/storage/strings.c',
  'src/storage/table.c',
  'src/storage/table_set.c',
  'src/storage/targets.c',
  'src/storage/times.c',
  'src/storage/value.c',
  'src/command/buffer.c',
  'src/command/entity_list.c',
  'src/command/provisional.c',
  'src/command/queue.c',
  'src/exec/bind.c',
  'src/exec/calls.c',
  'src/exec/conditions.c',
  'src/exec/executor.c',
  'src/exec/index.c',
  'src/exec/index_part.c',
  'src/exec/job.c',
  'src/exec/levels.c',
  'src/exec/overlay.c',
  'src/exec/profile.c',
  'src/exec/rates.c',
  'src/exec/searchers.c',
  'src/exec/select.c',
  'src/exec/spatial_index.c',
  'src/exec/stage.c',
  'src/exec/sums.c',
  'src/exec/value_index.c',
  'src/exec/view.c',
  'src/exec/watch.c',
  'src/change/batch.c',
  'src/change/change.c',
  'src/change/edit.c',
  'src/change/flush.c',
  'src/change/handles.c',
  'src/change/hooks.c',
  'src/change/lifetime.c',
  'src/change/move.c',
  'src/change/newborn.c',
  'src/world/component.c',
  'src/world/entity.c',
  'src/world/hash.c',
  'src/world/hash_dot.c',
  'src/world/hash_rows.c',
  'src/world/in_use.c',
  'src/world/parts.c',
  'src/world/prefab.c',
  'src/world/query.c',
  'src/world/sorted.c',
  'src/world/step.c',
  'src/world/validate.c',
  'src/world/world.c',
  'src/snapshot/crc.c',
  'src/snapshot/decode.c',
  'src/snapshot/describe.c',
  'src/snapshot/encode.c',
  'src/snapshot/export.c',
  'src/snapshot/get.c',
  'src/snapshot/import.c',
  'src/snapshot/layout.c',
  'src/snapshot/migrate.c',
  'src/snapshot/problem.c',
  'src/snapshot/put.c',
  'src/snapshot/ranges.c',
  'src/snapshot/read.c',
  'src/snapshot/requirements.c',
  'src/snapshot/rollback.c',
  'src/snapshot/stand_ins.c',
  'src/snapshot/stores.c',
  'src/snapshot/tables.c',
  'src/snapshot/write.c',
  'src/snapshot/writer.c',
  'src/debug/text.c',
  'src/inspect/agent.c',
  'src/inspect/blame.c',
  'src/inspect/calls.c',
  'src/inspect/edit.c',
  'src/inspect/history.c',
  'src/inspect/image.c',
  'src/inspect/listing.c',
  'src/inspect/path.c',
  'src/inspect/peek.c',
  'src/inspect/reading.c',
  'src/inspect/replay.c',
  'src/inspect/reply.c',
  'src/inspect/request.c',
  'src/inspect/search.c',
  'src/inspect/server.c',
  'src/inspect/shadow.c',
  'src/inspect/timings.c',
)

system_folder = for_windows ? 'src/os/windows' : 'src/os/posix'
foreach name : ['draft', 'file', 'heap', 'secret', 'socket', 'thread', for_windows ? 'win32' : 'quota']
  volery_sources += files(system_folder / name + '.c')
endforeach

# Users' systems need these too: the first two let loops vectorise, and the third keeps results the same everywhere.
# The macro tells the headers of the third, so that they need no pragma.
volery_args = ['-fno-math-errno', '-fno-trapping-math', '-ffp-contract=off', '-DVY_CONTRACT_OFF']
if for_web
  volery_args += '-msimd128'
elif for_windows and cc.get_id() == 'gcc'
  # gcc cannot align the stack for AVX there (its bug 54412), so the assembler makes every move an unaligned one.
  volery_args += '-Wa,-muse-unaligned-vector-move'
endif
if not get_option('dispatch')
  volery_args += '-DVY_NO_DISPATCH'
endif

assertions = get_option('assertions')
checked = assertions.enabled() or (assertions.auto() and (get_option('debug') or get_option('b_sanitize') != 'none'))
volery_private_args = checked ? ['-DVY_ASSERTIONS'] : []
if host_machine.system() == 'linux'
  volery_private_args += '-fno-semantic-interposition'
endif

# Most systems have no pkg-config file for this one header.
jsmn_dep = dependency('jsmn', method: 'pkg-config', required: false, include_type: 'system')
cc.has_header('jsmn.h', dependencies: jsmn_dep, required: true)
jsmn_dep = jsmn_dep.partial_dependency(compile_args: true, includes: true)
volery_include = include_directories('include')
if for_windows
  volery_system_deps = [cc.find_library('advapi32')]
else
  volery_system_deps = [cc.find_library('m', required: false)]
  if not for_web or get_option('threads')
    volery_system_deps += dependency('threads')
  endif
endif

# gdb calls only a function whose type it knows, so on Unix these have debug information in every build.
called_from_gdb = files('src/debug/print.c', 'src/debug/why.c')
if for_web or for_windows
  volery_sources += called_from_gdb
endif

volery_library = {
  'c_args': volery_args + volery_private_args,
  'include_directories': volery_include,
  'dependencies': [volery_system_deps, jsmn_dep],
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['c_std=c11'],
  'install': standalone,
}
# Before 1.0, each minor version may break programs.
volery_versions = {'version': meson.project_version(), 'soversion': '0.1'}
if for_web
  libvolery_static = static_library('volery', volery_sources, kwargs: volery_library)
  libvolery_shared = libvolery_static
  libvolery = libvolery_static
elif for_windows
  # The DLL's objects are its own: in a static library, their marks would make a program export our names.
  libvolery_static = static_library('volery', volery_sources, kwargs: volery_library)
  volery_library += volery_versions + {'c_args': volery_library['c_args'] + ['-DVY_BUILDING_DLL']}
  libvolery_shared = shared_library('volery', volery_sources, build_by_default: standalone, kwargs: volery_library)
  libvolery = libvolery_shared
else
  for_gdb = static_library(
    'volery-for-gdb',
    called_from_gdb,
    kwargs: volery_library + {'install': false, 'override_options': ['c_std=c11', 'debug=true']},
  )
  volery_library += {'objects': for_gdb.extract_all_objects(recursive: false)}
  libvolery = both_libraries('volery', volery_sources, kwargs: volery_library + volery_versions)
  libvolery_static = libvolery.get_static_lib()
  libvolery_shared = libvolery.get_shared_lib()
endif

volery_dep = declare_dependency(
  compile_args: volery_args,
  include_directories: volery_include,
  link_with: libvolery_static,
  dependencies: volery_system_deps,
  variables: {'volery': volery.full_path()},
)

# For tests and benchmarks of the runtime's private modules, and for the app, which shares the helpers in core/.
volery_internal_dep = declare_dependency(include_directories: 'src', dependencies: volery_dep)

# `volery live` runs a program's builds in this. They have their own libvolery, so it shows them none of its.
if host_machine.system() == 'linux'
  executable(
    'volery-host',
    'host/host.c',
    link_args: '-Wl,--exclude-libs,ALL',
    export_dynamic: true,
    dependencies: [volery_dep, cc.find_library('dl', required: false)],
    build_by_default: standalone,
    install: standalone,
    install_dir: get_option('libexecdir'),
  )
endif

if standalone
  install_headers('include/volery.h')
  install_subdir('include/volery', install_dir: get_option('includedir'))
endif
