# NAME.c becomes the program tests/runtime/NAME and the test runtime-NAME.
runtime_tests = [
  'math',
  'math_geometry',
  'random',
  'alloc',
  'json_errors',
  'json_files',
  'json_read',
  'rays',
  'space',
]
if host_machine.system() == 'linux'
  runtime_tests += 'quota'
endif

foreach name : runtime_tests
  sources = [name + '.c'] + (name in ['rays', 'space'] ? ['space_scene.c'] : [])
  program = executable(name, sources, dependencies: [harness_dep, volery_internal_dep])
  test('runtime-' + name, program, suite: 'runtime', timeout: time_limit)
endforeach

executable('json_probe', 'json_probe.c', dependencies: volery_internal_dep)
