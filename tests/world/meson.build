# Each program's schema, and its other sources.
world_tests = {
  'property': ['mixed', 'model.c', 'mixed_systems.c'],
  'invariants': ['mixed', 'model.c', 'mixed_systems.c'],
  'limits': ['plain'],
  'asking': ['asked'],
  'pausing': ['paused'],
  'ticks': ['played'],
  'clauses': ['forms', 'forms_systems.c'],
  'combinations': ['together', 'together_systems.c'],
  'creation_times': ['dated'],
  'large_members': ['large'],
  'large_scenes': ['vast'],
  'lists': ['listed'],
  'searches': ['near'],
  'overlaps': ['sized'],
  'other_rows': ['linked'],
  'finding': ['keyed'],
  'plans': ['planned'],
  'requirements': ['needy'],
  'handles': ['owned'],
  'held_commands': ['held'],
  'looking': ['looked', 'looked_systems.c'],
  'watching': ['watched'],
  'new_ids': ['fresh'],
  'prefabs': ['bred'],
  'lifetimes': ['kin'],
  'storages': ['stored'],
  'strings': ['worded'],
}

world_code = {}
foreach name, parts : world_tests
  schema = parts[0]
  if world_code.has_key(schema)
    continue
  endif
  generated = custom_target(
    input: schema + '.ecs',
    output: [schema + '.h', schema + '.c', schema + '_tests.c'],
    depfile: schema + '.d',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
  )
  world_code += {schema: [generated[0], generated[1]]}
endforeach

foreach name, parts : world_tests
  schema = parts[0]
  sources = [name + '.c', world_code[schema]]
  foreach part : parts
    sources += part == schema ? [] : part
  endforeach
  test('world-' + name, executable(name, sources, dependencies: [harness_dep, volery_internal_dep]), suite: 'runtime', timeout: time_limit)
endforeach

# Apple's linker cannot wrap a function.
if host_machine.system() != 'darwin'
  program = executable('threads', 'threads.c', world_code['plain'], dependencies: [harness_dep, volery_internal_dep], link_args: '-Wl,--wrap=vy_thread_start')
  test('world-threads', program, suite: 'runtime', timeout: time_limit)
endif
