analysis_sources += files(
  'change.c',
  'comparison.c',
  'conclude.c',
  'describe.c',
  'gate.c',
  'run.c',
  'set-up.c',
)
