settings_sources = files(
  'name-hints.c',
  'program-text.c',
  'rule.c',
  'settings-edit.c',
  'settings-faults.c',
  'settings-file.c',
  'settings-merge.c',
  'settings-store.c',
)

settings_lib = static_library('tidemark-settings', settings_sources, dependencies: core_dep)
settings_dep = declare_dependency(link_with: settings_lib, dependencies: core_dep)
