launch_sources += files(
  'excerpt.c',
  'ring.c',
  'salvage.c',
  'save-schedule.c',
  'saver.c',
  'tape.c',
  'triggers.c',
  'wreck.c',
)
