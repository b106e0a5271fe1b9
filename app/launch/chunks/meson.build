launch_sources += files(
  'append.c',
  'chunks.c',
  'definitions.c',
  'live-streams.c',
  'standing.c',
)
