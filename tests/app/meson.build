rehearsal = static_library('rehearsal', 'rehearsal.c', c_args: app_args, dependencies: [harness_dep, show_dep])

# How long memory.c lets a show loop. One configuration of CI is enough for the whole day.
release = get_option('b_sanitize') == 'none' and get_option('optimization') in ['2', '3']
minutes = release and cc.get_id() == 'gcc' and not meson.is_cross_build() ? 24 * 60 : 20

foreach name : ['catch_up', 'describe', 'director', 'memory', 'morph']
  program = executable(
    name,
    name + '.c',
    c_args: '-DMINUTES=@0@'.format(minutes),
    link_with: rehearsal,
    dependencies: [harness_dep, show_dep],
  )
  test('app-' + name, program, suite: 'app', timeout: time_limit)
endforeach
