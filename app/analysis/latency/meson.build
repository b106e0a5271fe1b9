analysis_sources += files(
  'cause.c',
  'contrast-describe.c',
  'contrast.c',
  'describe.c',
  'groups.c',
  'mean.c',
  'own-lines.c',
  'request-describe.c',
  'request-ids.c',
  'rivals.c',
  'tally.c',
  'wording.c',
)
