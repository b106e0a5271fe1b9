chart_sources += files(
  'plot-paint.c',
  'plot.c',
  'state-bar.c',
)
