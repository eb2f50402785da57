# Each build that runs these, whatever its compiler, optimisation or sanitizer, must reach the same hashes.
golden_programs = {'droneshow': droneshow}
foreach name : build_examples ? windowed_examples + ['survivors'] : []
  golden_programs += {name: example_programs[name]}
endforeach

foreach name, program : golden_programs
  suites = name == 'droneshow' ? ['determinism'] : ['determinism', 'examples']
  test('golden-' + name, python, args: [files('golden.py'), name, program], suite: suites, timeout: time_limit)
endforeach
