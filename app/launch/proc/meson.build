launch_sources += files(
  'kin.c',
  'process.c',
)
