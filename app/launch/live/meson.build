launch_sources += files(
  'events.c',
)
