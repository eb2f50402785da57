# For each schema: the traits of the components with fields, the mark of a field, the tag's storage, and the form of
# the system that reads a creation time, which decides where that is kept.
hash_variants = {
  'columns': ['Storage(Table)', '', 'Table', 'per entity'],
  'packed': ['Packed', '', 'Bitset', 'per table'],
  'sparse': ['Storage(Sparse)', '', 'Sparse', 'per entity'],
  'mapped': ['Storage(Map)', '', 'Map', 'per entity'],
  'sharing': ['Storage(Table)', 'shared', 'Table', 'per table'],
  'both': ['Packed', 'shared', 'Bitset', 'per entity'],
}

hash_sources = ['hash.c']
foreach name, words : hash_variants
  data = {'NAME': name, 'MACRO': name.to_upper(), 'THING': words[0], 'SHARED': words[1], 'TAG': words[2], 'FORM': words[3]}
  generated = custom_target(
    input: configure_file(input: 'world.ecs.in', output: name + '.ecs', configuration: data),
    output: [name + '.h', name + '.c', name + '_tests.c'],
    depfile: name + '.d',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
  )
  bodies = configure_file(input: 'bodies.c.in', output: name + '_bodies.c', configuration: data)
  hash_sources += [generated[0], generated[1], bodies]
endforeach

test('hash', executable('hash', hash_sources, dependencies: [harness_dep, volery_internal_dep]), suite: 'runtime', timeout: time_limit)
