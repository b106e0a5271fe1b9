chart_sources += files(
  'frame.c',
  'histogram-chart.c',
  'overlay-chart.c',
)
