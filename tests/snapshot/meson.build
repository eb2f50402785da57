snapshot_code = {}
foreach name : ['town', 'later', 'props']
  generated = custom_target(
    'snapshot-' + name,
    input: name + '.ecs',
    output: [name + '.h', name + '.c', name + '_tests.c'],
    depfile: name + '.d',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
  )
  snapshot_code += {name: generated}
endforeach

# These need no speed, and build much faster so.
snapshot_args = ['-DVY_NO_DISPATCH', '-D_GNU_SOURCE', '-DTOWN_DATA="@0@"'.format(meson.current_source_dir() / 'data')]
snapshot_options = ['optimization=1']

town_dep = declare_dependency(
  sources: [snapshot_code['town'][0], snapshot_code['later'][0]],
  compile_args: snapshot_args,
  include_directories: '.',
  link_with: static_library(
    'town',
    ['play.c', 'sample.c', 'systems.c', snapshot_code['town'][0], snapshot_code['town'][1]],
    ['later_systems.c', snapshot_code['later'][0], snapshot_code['later'][1]],
    c_args: snapshot_args,
    dependencies: volery_internal_dep,
    override_options: snapshot_options,
  ),
  dependencies: volery_internal_dep,
)

system_files = {'windows': ['files_windows'], 'emscripten': []}.get(host_machine.system(), ['files_posix'])
foreach name : ['calls', 'damage', 'files', 'memory', 'replay', 'stored'] + system_files
  program = executable(name, name + '.c', dependencies: [harness_dep, town_dep], override_options: snapshot_options)
  test('snapshot-' + name, program, suite: 'snapshot', timeout: time_limit)
endforeach

if for_web
  # In a browser, the files are Emscripten's own, in memory.
  data = meson.current_source_dir() / 'data'
  in_memory = ['-sNODERAWFS=0', '--embed-file=' + data + '@' + data]
  program = executable('files_in_memory', 'files.c', dependencies: [harness_dep, town_dep], link_args: in_memory, override_options: snapshot_options)
  test('snapshot-files-in-memory', program, suite: 'snapshot', timeout: time_limit)
endif

values = executable(
  'values',
  ['values.c', snapshot_code['props'][0], snapshot_code['props'][1]],
  c_args: snapshot_args,
  include_directories: '.',
  dependencies: [harness_dep, volery_internal_dep],
  override_options: snapshot_options,
)
test('snapshot-values', values, suite: 'snapshot', timeout: time_limit)

# For the Python tests.
executable('probe', 'probe.c', dependencies: town_dep, override_options: snapshot_options)
