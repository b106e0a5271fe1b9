import_sources += files(
  'input.c',
  'json.c',
  'marshal.c',
  'number.c',
  'unwrap.c',
  'value.c',
)
