chart_deps = [analysis_dep, dependency('cairo'), dependency('pangocairo')]

chart_sources = files(
  'axis.c',
  'batch.c',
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
