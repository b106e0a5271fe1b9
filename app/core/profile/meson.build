core_sources += files(
  'call-tree.c',
  'frame-filter.c',
  'method-name.c',
  'profile.c',
  'stack-view.c',
)
