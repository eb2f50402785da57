# workloads.py builds the programs. These targets give clang-tidy and editors the commands and the generated headers.
find_folders = 'import glob, os; print(*sorted(map(os.path.dirname, glob.glob("*/volery.c", root_dir=os.sys.argv[1]))))'
foreach name : run_command(python, '-c', find_folders, meson.current_source_dir(), check: true).stdout().split()
  fs.read(name / name + '.ecs') # so that removing the folder reconfigures
  has_plain = fs.exists(name / 'plain.c')
  model = has_plain ? name : fs.stem(name.replace('-', '.')).replace('.', '-')
  headers = custom_target(
    'workload-' + name + '-headers',
    input: name / name + '.ecs',
    output: name + '.generated',
    command: [volery, 'gen', '@INPUT@', '-o', '@OUTPUT@'],
    depends: show_generated, # is remade when the compiler changes; a folder cannot have a depfile
    build_by_default: true,
  )
  static_library(
    'workload-' + name,
    [name / 'volery.c'] + (has_plain ? [name / 'plain.c'] : []),
    c_args: ['-I' + headers.full_path()],
    include_directories: model,
    dependencies: volery_dep.partial_dependency(compile_args: true, includes: true),
    override_options: ['c_std=gnu11'],
    build_by_default: false,
  )
endforeach
