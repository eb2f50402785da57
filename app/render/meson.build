render_args = ['-D_GNU_SOURCE']
render_assets = []
foreach name : ['cube', 'glow', 'line', 'mesh', 'overlay', 'point', 'scene']
  render_assets += files('../../data/shaders' / name + '.glsl')
endforeach

render_font = ''
foreach folder : ['truetype/dejavu', 'dejavu-sans-mono-fonts', 'dejavu', 'TTF', 'truetype']
  if render_font == '' and fs.exists('/usr/share/fonts' / folder / 'DejaVuSansMono.ttf')
    render_font = '/usr/share/fonts' / folder / 'DejaVuSansMono.ttf'
    render_assets += files(render_font)
    render_args += '-DRD_HAS_FONT'
  endif
endforeach
if render_font == ''
  message('DejaVu Sans Mono (fonts-dejavu-core) is not installed, so the overlay will use a plain ASCII font.')
endif

render_embedded = custom_target(
  input: render_assets,
  output: 'embedded.c',
  command: [import('python').find_installation(), files('embed.py'), '@OUTPUT@', '@INPUT@'],
)

render_sources = files(
  'builtin_font.c',
  'camera.c',
  'font.c',
  'glow.c',
  'instances.c',
  'mesh.c',
  'overlay.c',
  'pack.c',
  'program.c',
  'renderer.c',
  'support.c',
  'surface.c',
  'target.c',
)
if for_web
  # A page writes no pictures or videos.
  render_sources += files('canvas.c', 'gl_web.c')
  canvas_library = files('canvas.js')
else
  has_egl = cc.has_header('epoxy/egl.h', dependencies: gl_deps)
  render_sources += files('gl_desktop.c', has_egl ? 'offscreen_egl.c' : 'offscreen_window.c', 'window.c')
  render_sources += files('audio.c', 'ffmpeg.c', 'image.c', 'output.c', 'sheet.c', 'video.c')
endif
if not cc.has_function('stbi_write_png_to_func', dependencies: gl_deps)
  render_sources += files('stb.c')
endif

render_include = include_directories('include')
librender = static_library(
  'render',
  render_sources,
  render_embedded,
  # clang warns when sanitizers or a debug build keep a loop from vectorising.
  c_args: render_args + cc.get_supported_arguments('-Wno-pass-failed'),
  include_directories: render_include,
  dependencies: [gl_deps, os_dep, os_fonts_dep, volery_internal_dep],
)

# For tests that draw. ThreadSanitizer cannot see the atomics inside Mesa, so llvmpipe must start no threads under it.
render_test_env = get_option('b_sanitize') == 'thread' ? {'LP_NUM_THREADS': '0'} : {}

render_dep = declare_dependency(include_directories: render_include, link_with: librender, dependencies: volery_dep)
