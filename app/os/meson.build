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

# Only a program that draws needs the system's fonts.
fonts_folder = os_folder
fonts_args = os_args
fonts_deps = []
if for_web
  fonts_folder = 'web'
elif os_folder == 'windows'
  fonts_deps = [cc.find_library('gdi32'), cc.find_library('usp10')]
elif build_app
  foreach name : ['fontconfig', 'freetype2']
    fonts_deps += dependency(name, method: 'pkg-config', required: false, include_type: 'system')
  endforeach
  if fonts_deps[0].found() and fonts_deps[1].found()
    fonts_args += '-DOS_HAS_FONTCONFIG'
  else
    message('fontconfig (libfontconfig-dev) is not installed, so Japanese and other scripts will be drawn as boxes.')
  endif
endif
os_fonts_dep = declare_dependency(
  link_with: static_library(
    'os_fonts',
    fonts_folder / 'fonts.c',
    c_args: fonts_args,
    include_directories: app_include,
    dependencies: fonts_deps,
    build_by_default: false,
  ),
)
