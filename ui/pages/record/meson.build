ui_sources += files(
  'flag-rows.c',
  'program-output.c',
  'program-rows.c',
  'record-page.c',
)
ui_resources += gnome.compile_resources('record-resources', 'record.gresource.xml',
  c_name: 'tm_record',
)
