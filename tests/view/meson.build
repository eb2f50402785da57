# droneshow.exe, under wine. pytest finds the other tests here by itself.
if meson.is_cross_build()
  fake_ffmpeg = executable('ffmpeg', 'fake_ffmpeg.c', os_manifest)
  test(
    'droneshow-under-wine',
    python,
    args: ['-m', 'pytest', '-q', files('under_wine.py')],
    env: {'VOLERY_BUILD': meson.project_build_root()},
    depends: [droneshow, fake_ffmpeg],
    suite: 'view',
    timeout: time_limit,
  )
endif
