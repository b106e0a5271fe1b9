import_sources += files(
  'bounds.c',
  'input.c',
  'json.c',
  'marshal.c',
  'number.c',
  'unwrap.c',
  'value.c',
)
