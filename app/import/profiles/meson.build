import_sources += files(
  'folded.c',
  'jruby-repair.c',
  'jruby.c',
  'live-frames.c',
  'profile-parts.c',
  'speedscope.c',
  'stackprof.c',
  'vernier-gc.c',
  'vernier-states.c',
  'vernier.c',
)
