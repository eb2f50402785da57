generated = custom_target(
  input: 'shapes.ecs',
  output: ['shapes.h', 'shapes.c', 'shapes_tests.c'],
  depfile: 'shapes.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)
executable('hash', 'hash.c', generated[0], generated[1], c_args: app_args, dependencies: volery_dep)
