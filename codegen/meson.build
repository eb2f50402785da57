# A machine often has several Pythons, and the first on PATH need not be the one that has Jinja2.
setup_paths = files('setup_paths.py')
python_path = ''
foreach name : get_option('python') == '' ? ['/usr/bin/python3', 'python3', 'python', 'py'] : [get_option('python')]
  candidate = find_program(name, native: true, required: false)
  if candidate.found()
    python_path = run_command(candidate, setup_paths, 'python', check: false).stdout().strip()
  endif
  if python_path != ''
    break
  endif
endforeach
if python_path == ''
  error('Found no Python 3.10 or later that has Jinja2. Install python3-jinja2, or name a Python with -Dpython=PATH.')
endif
python = find_program(python_path, native: true)

# A launcher finds the package by a relative path, so that an installed tree can be moved.
relative_path = [python, setup_paths, 'relative']
relative_literal = [python, setup_paths, 'literal']

volery_launcher = configure_file(
  input: 'launcher.py.in',
  output: 'volery',
  configuration: {
    'PYTHON': python_path,
    'PACKAGE_PARENT': run_command(relative_literal, meson.current_source_dir(), meson.current_build_dir(), check: true).stdout().strip(),
  },
)
meson.override_find_program('volery', volery_launcher)
volery = find_program('volery')
meson.add_devenv({'PATH': meson.current_build_dir()}, method: 'prepend')

if standalone
  package_parent = get_option('prefix') / get_option('datadir') / 'volery' / 'python'
  bindir = get_option('prefix') / get_option('bindir')
  installed_launcher = configure_file(
    input: 'launcher.py.in',
    output: 'volery-installed',
    configuration: {
      'PYTHON': python_path,
      'PACKAGE_PARENT': run_command(relative_literal, package_parent, bindir, check: true).stdout().strip(),
    },
  )
  install_data(installed_launcher, rename: 'volery', install_dir: bindir, install_mode: 'rwxr-xr-x')
  if host_machine.system() == 'windows'
    windows_launcher = files('launcher.c')
    executable('volery', windows_launcher, install: true)
  endif
  install_subdir('volery', exclude_directories: '__pycache__', install_dir: package_parent)
  meson.add_install_script(python, files('precompile.py'), package_parent)
endif
