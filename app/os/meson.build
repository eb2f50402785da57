# A program lists `os_manifest` among its sources, to get its arguments as UTF-8 on Windows.
os_manifest = []
os_folder = 'posix'
os_args = app_args
if host_machine.system() == 'windows'
  os_folder = 'windows'
  os_args += '-D_WIN32_WINNT=0x0A00'
  os_manifest = import('windows').compile_resources(
    'windows/program.rc',
    depend_files: 'windows/program.manifest',
    include_directories: include_directories('windows'),
  )
endif

os_sources = files(os_folder / 'files.c', os_folder / 'process.c')
if host_machine.system() != 'emscripten'
  os_sources += files(os_folder / 'child.c')
endif
libos = static_library(
  'os',
  os_sources,
  c_args: os_args,
  include_directories: app_include,
)
os_dep = declare_dependency(include_directories: app_include, link_with: libos)
