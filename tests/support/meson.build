cunit_dep = dependency('cunit', required: false)
if not cunit_dep.found()
  error('The tests need CUnit. Install libcunit1-dev, or configure with -Dtests=false.')
endif

harness_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('harness', 'harness.c', dependencies: [cunit_dep, volery_dep]),
  dependencies: [cunit_dep, volery_dep],
)
