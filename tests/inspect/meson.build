agent_code = custom_target(
  input: 'agent.ecs',
  output: ['duel.h', 'duel.c', 'duel_tests.c'],
  depfile: 'duel.d',
  command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
)

agent_client_dep = declare_dependency(
  link_with: static_library('agent_client', 'agent_client.c', dependencies: [harness_dep, volery_internal_dep]),
  dependencies: [harness_dep, volery_internal_dep, for_windows ? cc.find_library('ws2_32') : []],
)

# These need no speed, and build much faster so.
foreach name, parts : {'calls': [[agent_code[0], agent_code[1]], []], 'twin': [[], [town_dep]]}
  program = executable(
    'agent_' + name,
    ['agent_' + name + '.c', parts[0]],
    c_args: '-DVY_NO_DISPATCH',
    dependencies: [agent_client_dep, parts[1]],
    override_options: ['optimization=1'],
  )
  test('inspect-' + name, program, suite: 'runtime', timeout: time_limit)
endforeach
