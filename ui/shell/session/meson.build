ui_sources += files(
  'document.c',
  'follower.c',
  'recent-files.c',
)
