launch_sources += files(
  'append.c',
  'chunks.c',
  'definitions.c',
  'standing.c',
)
