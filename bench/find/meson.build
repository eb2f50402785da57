generated = custom_target(
  input: 'named.ecs',
  output: ['named.h', 'named.c', 'named_tests.c'],
  depfile: 'named.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)
executable('find', 'find.c', generated[0], generated[1], c_args: app_args, dependencies: volery_dep)
