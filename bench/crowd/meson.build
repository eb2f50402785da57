generated = custom_target(
  input: 'crowd.ecs',
  output: ['crowd.h', 'crowd.c', 'crowd_tests.c'],
  depfile: 'crowd.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)
executable('converge', 'converge.c', generated[0], generated[1], c_args: app_args, dependencies: volery_dep)
