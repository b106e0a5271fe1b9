ui_sources += files(
  'program-output.c',
  'record-page.c',
)
ui_resources += gnome.compile_resources('record-resources', 'record.gresource.xml',
  c_name: 'tm_record',
)
