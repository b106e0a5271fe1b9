launch_sources += files(
  'budget.c',
  'fetch.c',
  'history.c',
  'kept-run.c',
)
