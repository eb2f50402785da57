# README.md names each output. The depfile lists the imports, the templates and the compiler's own modules.
show_generated = custom_target(
  'show',
  input: '../schema/show.ecs',
  output: ['show.h', 'show.c'],
  depfile: 'show.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)

show_headers_dep = declare_dependency(sources: show_generated[0], include_directories: '.', dependencies: volery_dep)
show_schema_source = show_generated[1]
