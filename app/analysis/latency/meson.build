analysis_sources += files(
  'cause.c',
  'describe.c',
  'groups.c',
  'mean.c',
)
