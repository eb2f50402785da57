stage = static_library('stage', 'stage.c', dependencies: [harness_dep, render_dep])

foreach name : ['camera', 'instances', 'picture', 'shading']
  program = executable(name, name + '.c', link_with: stage, dependencies: [harness_dep, render_dep, gl_deps])
  test('render-' + name, program, suite: 'render', env: render_test_env, timeout: time_limit)
  if name == 'picture'
    # Mesa poses as a driver with OpenGL 3.3 and no clip control, which takes the other depth range.
    old_driver = {'MESA_GL_VERSION_OVERRIDE': '3.3', 'MESA_EXTENSION_OVERRIDE': '-GL_ARB_clip_control'}
    test('render-picture-gl33', program, suite: 'render', env: render_test_env + old_driver, timeout: time_limit)
  endif
endforeach

executable('render-probe', 'probe.c', dependencies: [os_dep, render_dep])
if host_machine.system() == 'linux'
  # It exports as macOS and the BSDs do: its child.c, which replaces the library's, uses nothing of Linux's own.
  executable(
    'render-probe-posix',
    ['probe.c', '../../app/os/posix/child.c'],
    c_args: ['-U__linux__', '-D_POSIX_C_SOURCE=200809L'],
    dependencies: [os_dep, render_dep],
  )
endif
benchmark('render-lod', executable('render-bench', 'bench.c', dependencies: render_dep), timeout: time_limit)
