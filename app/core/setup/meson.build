core_sources += files(
  'settings-edit.c',
  'settings-faults.c',
  'settings-file.c',
  'settings-store.c',
  'settings-text.c',
)
