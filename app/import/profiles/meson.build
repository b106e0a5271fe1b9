import_sources += files(
  'folded.c',
  'jruby-repair.c',
  'jruby.c',
  'profile-parts.c',
  'stackprof.c',
  'vernier-gc.c',
  'vernier.c',
)
