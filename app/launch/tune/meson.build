launch_sources += files(
  'conclude.c',
  'describe.c',
  'last-words.c',
  'plan.c',
  'server-run.c',
  'server.c',
  'trial.c',
  'tune.c',
)
