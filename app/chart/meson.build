image_format_dep = declare_dependency(
  link_with: static_library('tidemark-image-format', 'image-format.c', dependencies: analysis_dep),
  dependencies: analysis_dep,
)
if not get_option('charts')
  subdir_done()
endif

chart_deps = [image_format_dep, dependency('cairo'), dependency('pangocairo')]

chart_sources = files(
  'axis.c',
  'batch.c',
  'day-ticks.c',
  'image.c',
  'painter.c',
  'theme.c',
)
subdir('analysis')
subdir('flame')
subdir('latency')
subdir('memory')
subdir('timeline')

chart_lib = static_library('tidemark-chart', chart_sources,
  c_pch: glib_pch,
  dependencies: chart_deps,
)
chart_dep = declare_dependency(link_with: chart_lib, dependencies: chart_deps)
