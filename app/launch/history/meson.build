launch_sources += files(
  'budget.c',
  'history.c',
  'kept-run.c',
)
