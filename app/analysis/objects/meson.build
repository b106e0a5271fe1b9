analysis_sources += files(
  'census.c',
  'columns.c',
  'node-sites.c',
  'passing.c',
  'row-keys.c',
  'stacks.c',
  'tally.c',
  'weighing.c',
)
