ui_sources += files(
  'document.c',
  'follower.c',
  'window-state.c',
)
