core_sources += files(
  'name-hints.c',
  'program-text.c',
  'rule.c',
  'settings-edit.c',
  'settings-faults.c',
  'settings-file.c',
  'settings-merge.c',
  'settings-store.c',
  'settings-text.c',
)
