core_sources += files(
  'call-tree.c',
  'frame-filter.c',
  'listing.c',
  'method-name.c',
  'profile.c',
  'sampling-error.c',
  'source.c',
  'stack-view.c',
  'wording.c',
)
