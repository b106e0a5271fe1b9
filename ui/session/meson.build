ui_sources += files(
  'details.c',
  'document.c',
  'follower.c',
  'inputs.c',
  'recovery-offer.c',
  'runner.c',
)
