import_sources += files(
  'stat-fields.c',
  'stat-keys.c',
  'stat-log.c',
  'stat-table.c',
  'stat-text.c',
  'stat-time.c',
)
