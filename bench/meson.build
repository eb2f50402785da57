# Volery's side of the benchmarks. tools/bench.sh builds the peers.
bench_sources = files('ecs/ours.c', 'ecs/systems.c', 'ecs/workload.c')
foreach name : ['basics', 'fragmented', 'update']
  generated = custom_target(
    'bench-' + name,
    input: 'ecs' / name + '.ecs',
    output: [name + '.h', name + '.c', name + '_tests.c'],
    depfile: name + '.d',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
  )
  bench_sources += [generated[0], generated[1]]
endforeach
executable('ours', bench_sources, dependencies: volery_dep)
executable('snapshot', 'snapshot.c', c_args: app_args, dependencies: show_dep)
subdir('crowd')
subdir('find')
subdir('hash')
subdir('workloads')
if build_examples
  subdir('survivors')
endif
