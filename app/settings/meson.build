settings_sources = files(
  'collect-only.c',
  'collector-sets.c',
  'name-hints.c',
  'program-text.c',
  'row-merge.c',
  'rule.c',
  'set-files.c',
  'settings-edit.c',
  'settings-faults.c',
  'settings-file.c',
  'settings-merge.c',
  'settings-store.c',
  'source/ruby-definitions.c',
  'source/ruby-lexer.c',
  'source/source-names.c',
)

settings_lib = static_library('tidemark-settings', settings_sources,
  c_pch: glib_pch,
  dependencies: core_dep,
)
settings_dep = declare_dependency(link_with: settings_lib, dependencies: core_dep)
