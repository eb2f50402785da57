# In a folder of its own, since `volery gen` makes a folder NAME and each program has that name too.
example_code = {}
foreach name, folder : example_folders
  example_code += {
    name: custom_target(
      input: '..' / folder / name + '.ecs',
      output: [name + '.h', name + '.c', name + '_tests.c'],
      depfile: name + '.d',
      command: [volery, 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'],
    ),
  }
endforeach
