import_sources += files(
  'address-index.c',
  'dump-classes.c',
  'dump-graph.c',
  'dump-names.c',
  'dump-scanner.c',
  'heap-dumps.c',
)
