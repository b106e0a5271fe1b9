launch_sources += files(
  'conclude.c',
  'describe.c',
  'plan.c',
  'trial.c',
  'tune.c',
)
