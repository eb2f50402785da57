# Each example becomes the program examples/NAME. docs/examples.md describes them.
windowed_examples = ['balls', 'nbody', 'hierarchy', 'fleet']
short_examples = [
  'hello',
  'storages',
  'lifecycle',
  'layers',
  'rates',
  'commands',
  'lookup',
  'events',
  'reductions',
  'parents',
  'queries',
  'spatial',
  'worlds',
  'snapshots',
]

# One compiler's sanitizers do not link with another's.
if add_languages('cpp', native: false, required: false)
  if get_option('b_sanitize') == 'none' or meson.get_compiler('cpp').get_id() == cc.get_id()
    short_examples += 'cpp'
  else
    message('The C++ example is left out: set CXX to match CC.')
  endif
endif

example_folders = {'survivors': 'survivors'}
foreach name : windowed_examples + short_examples
  example_folders += {name: name in windowed_examples + ['hello'] ? name : 'features' / name}
endforeach
subdir('generated')

example_common = static_library(
  'example',
  ['common/example.c'] + (build_app ? ['common/window.c'] : []),
  c_args: build_app ? ['-DEXAMPLE_WINDOW'] : [],
  dependencies: build_app ? render_dep : volery_dep,
)

example_programs = {}
foreach name : windowed_examples
  sources = [name / 'main.c', name / 'systems.c', example_code[name][0], example_code[name][1], os_manifest]
  example_programs += {name: executable(name, sources, link_with: example_common, dependencies: volery_dep)}
endforeach

# All of the game but its command line and its view, for the tests and the benchmark too.
survivors_sources = [example_code['survivors'][0], example_code['survivors'][1]]
foreach name : ['bot', 'session', 'sounds', 'trial', 'net/link', 'net/peer']
  survivors_sources += 'survivors' / name + '.c'
endforeach
foreach name : ['heroes', 'items', 'map', 'match', 'monsters', 'shots']
  survivors_sources += 'survivors/rules' / name + '.c'
endforeach
survivors_data = '-DSURVIVORS_DATA="@0@"'.format(meson.current_source_dir() / 'survivors/data')
survivors_dep = declare_dependency(
  sources: example_code['survivors'][0],
  compile_args: survivors_data,
  include_directories: 'survivors',
  link_with: static_library('survivors', survivors_sources, dependencies: volery_dep),
  dependencies: volery_dep,
)
sources = ['survivors/main.c', os_manifest]
foreach name : build_app ? ['figures', 'hud', 'scene', 'window'] : ['none']
  sources += 'survivors/view' / name + '.c'
endforeach
program = executable('survivors', sources, link_with: example_common, dependencies: [survivors_dep, build_app ? render_dep : []])
example_programs += {'survivors': program}

# The same game as a development build, with the options that `volery new` chooses. It is built when asked for.
executable(
  'survivors-dev',
  sources + survivors_sources,
  c_args: ['-DVY_DEVELOPMENT', survivors_data],
  include_directories: 'survivors',
  link_with: example_common,
  dependencies: build_app ? render_dep : volery_dep,
  override_options: ['optimization=' + (cc.get_id() == 'gcc' ? 'g' : '1'), 'debug=true'],
  build_by_default: false,
)

# The same again as a module, for `volery live`.
if host_machine.system() == 'linux'
  shared_module(
    'survivors-live',
    sources + survivors_sources,
    c_args: ['-DVY_LIVE', '-DVY_DEVELOPMENT', survivors_data],
    include_directories: 'survivors',
    link_with: example_common,
    dependencies: build_app ? render_dep : volery_dep,
    override_options: ['optimization=' + (cc.get_id() == 'gcc' ? 'g' : '1'), 'debug=true'],
    build_by_default: false,
  )
endif

foreach name : short_examples
  sources = [example_folders[name] / (name == 'cpp' ? 'main.cpp' : 'main.c'), example_code[name][0], example_code[name][1]]
  if name == 'layers'
    sources += 'features/layers/engine_systems.c'
  endif
  # These need no speed, and build much faster so.
  program = executable(
    name,
    sources,
    c_args: '-DVY_NO_DISPATCH',
    cpp_args: ['-DVY_NO_DISPATCH', '-Wshadow'],
    dependencies: volery_dep,
    override_options: ['optimization=1'] + (name == 'cpp' ? ['cpp_std=c++11'] : []),
  )
  example_programs += {name: program}
endforeach
