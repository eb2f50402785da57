# droneshow-formation: one launcher for the build folder and one to install, as for the compiler.
foreach name, folders : {
  'droneshow-formation': [meson.current_source_dir(), meson.current_build_dir()],
  'droneshow-formation-installed': [package_parent, bindir],
}
  formation_launcher = configure_file(
    input: 'formation-launcher.py.in',
    output: name,
    configuration: {
      'PYTHON': python_path,
      'PACKAGE_PARENT': run_command(relative_literal, folders, check: true).stdout().strip(),
    },
  )
  if name.endswith('-installed')
    install_data(formation_launcher, rename: 'droneshow-formation', install_dir: bindir, install_mode: 'rwxr-xr-x')
  endif
endforeach
install_subdir('formation', exclude_directories: '__pycache__', install_dir: package_parent)
if host_machine.system() == 'windows'
  executable('droneshow-formation', windows_launcher, install: true)
endif
