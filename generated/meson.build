# README.md names each output. The depfile lists the imports, the templates and the compiler's own modules.
show_generated = custom_target(
  'show',
  input: '../schema/show.ecs',
  output: ['show.h', 'show.c', 'show_tests.c'],
  depfile: 'show.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)

show_headers_dep = declare_dependency(sources: show_generated[0], include_directories: '.', dependencies: volery_dep)
show_schema_source = show_generated[1]

if build_tests
  show_parser_tests = executable('show_tests', show_generated[2], dependencies: [show_headers_dep, cunit_dep], override_options: ['optimization=0'])
  test('show parsers', show_parser_tests, suite: 'generated', timeout: time_limit)
endif
