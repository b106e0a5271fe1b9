chart_sources += files(
  'frame.c',
  'lanes-panel.c',
  'memory-panels.c',
  'overlay.c',
  'panels.c',
  'series.c',
  'state-band.c',
  'timeline-image.c',
  'timeline.c',
  'times-panel.c',
  'track.c',
  'wording.c',
)
