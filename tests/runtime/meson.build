# NAME.c becomes the program tests/runtime/NAME and the test runtime-NAME.
runtime_tests = [
  'math',
  'math_geometry',
  'random',
  'alloc',
  'json_errors',
  'json_files',
  'json_read',
  'quota',
  'space',
]

foreach name : runtime_tests
  program = executable(name, name + '.c', dependencies: [harness_dep, volery_internal_dep])
  test('runtime-' + name, program, suite: 'runtime', timeout: time_limit)
endforeach

executable('json_probe', 'json_probe.c', dependencies: volery_internal_dep)
