launch_sources += files(
  'processes.c',
)
