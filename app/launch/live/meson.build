launch_sources += files(
  'events.c',
  'exposition.c',
  'tallies.c',
)
