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

render_include = include_directories('include')
librender = static_library(
  'render',
  files(
    'camera.c',
    'ffmpeg.c',
    'font.c',
    'glow.c',
    'image.c',
    'instances.c',
    'mesh.c',
    'offscreen.c',
    'output.c',
    'overlay.c',
    'pack.c',
    'program.c',
    'renderer.c',
    'sheet.c',
    'support.c',
    'surface.c',
    'target.c',
    'video.c',
    'window.c',
  ),
  render_embedded,
  c_args: render_args,
  include_directories: render_include,
  dependencies: [gl_deps, volery_dep],
)

render_dep = declare_dependency(include_directories: render_include, link_with: librender, dependencies: volery_dep)
