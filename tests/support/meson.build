cunit_dep = dependency('cunit', required: false, include_type: 'system')
if not cunit_dep.found()
  error('The tests need CUnit. Install libcunit1-dev, or configure with -Dtests=false.')
endif

# Give it to every test() as its timeout.
time_limit = fs.read('../time_limit.py').split('TIME_LIMIT =')[1].strip().to_int()

harness_dep = declare_dependency(
  include_directories: '.',
  link_with: static_library('harness', 'folder.c', 'harness.c', dependencies: [cunit_dep, volery_internal_dep]),
  dependencies: [cunit_dep, volery_dep],
)
