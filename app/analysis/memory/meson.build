analysis_sources += files(
  'growth.c',
  'lives.c',
  'rise.c',
  'survey.c',
)
