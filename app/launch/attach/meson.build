launch_sources += files(
  'detour.c',
  'errand.c',
  'frames.c',
  'gathering.c',
  'choice.c',
  'identity.c',
  'loaded-file.c',
  'obstacles.c',
  'reach.c',
  'rubies.c',
  'ruby-image.c',
  'seccomp.c',
)
