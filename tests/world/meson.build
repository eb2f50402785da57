# Each program has a schema of its own.
world_tests = {
  'property': ['mixed', 'model.c', 'mixed_systems.c'],
  'limits': ['plain'],
  'clauses': ['forms', 'forms_systems.c'],
  'combinations': ['together', 'together_systems.c'],
}

foreach name, parts : world_tests
  schema = parts[0]
  generated = custom_target(
    input: schema + '.ecs',
    output: [schema + '.h', schema + '.c', schema + '_tests.c'],
    depfile: schema + '.d',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
  )
  sources = [name + '.c', generated[0], generated[1]]
  foreach part : parts
    sources += part == schema ? [] : part
  endforeach
  test('world-' + name, executable(name, sources, dependencies: [harness_dep, volery_dep]), suite: 'runtime', timeout: time_limit)
endforeach
