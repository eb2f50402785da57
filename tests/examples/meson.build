# tests/determinism runs the four larger ones.
expect = files('expect.py')

foreach name : short_examples
  expected = files('../../examples' / example_folders[name] / 'expected.txt')
  test('example-' + name, python, args: [expect, example_programs[name], expected], suite: 'examples', timeout: time_limit)
endforeach

program = executable('survivors', 'survivors.c', dependencies: [survivors_dep, harness_dep])
test('example-survivors', program, suite: 'examples', timeout: time_limit)
