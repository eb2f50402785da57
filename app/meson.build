if build_app
  subdir('render')
endif
