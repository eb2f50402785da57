# NAME.c is a libFuzzer target, with the dependencies given here. Its first inputs are in seeds/NAME, which may be a link.
fuzz_targets = {
  'json': [volery_internal_dep, declare_dependency(link_args: '-Wl,--wrap=vy_file_read')],
  'show': [show_dep],
  'snapshot': [town_dep],
}

# tools/fuzz.sh links them. Other builds only compile them, so that warnings and linters reach them.
foreach name, dependencies : fuzz_targets
  if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
    executable(name, name + '.c', dependencies: dependencies, link_args: '-fsanitize=fuzzer')
  else
    static_library(name, name + '.c', dependencies: dependencies)
  endif
endforeach
