expect = files('expect.py')

foreach name : short_examples
  expected = files('../../examples' / example_folders[name] / 'expected.txt')
  test('example-' + name, python, args: [expect, 'output', example_programs[name], expected], suite: 'examples')
endforeach

# The count and the ticks: enough rows to be shared among threads, and enough time for everything to happen.
foreach name, size : {'balls': [2000, 150], 'nbody': [1500, 60], 'hierarchy': [5461, 30], 'fleet': [24, 900]}
  arguments = ['--headless', '--count', size[0].to_string(), '--ticks', size[1].to_string()]
  test('example-' + name, python, args: [expect, 'hash', example_programs[name], arguments], suite: 'examples')
endforeach
