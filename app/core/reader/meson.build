core_sources += files(
  'ending-warnings.c',
  'gc-queue.c',
  'image-calls.c',
  'image-gc.c',
  'image-memory.c',
  'image-stacks.c',
  'image.c',
  'session-file.c',
  'session-warnings.c',
)
