launch_sources += files(
  'identity.c',
  'obstacles.c',
  'process.c',
  'rubies.c',
)
