chart_sources += files(
  'bands.c',
  'memory-chart.c',
  'memory-paint.c',
)
