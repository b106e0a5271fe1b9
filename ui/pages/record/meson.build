ui_sources += files(
  'chosen-program.c',
  'flag-rows.c',
  'other-recording.c',
  'process-chooser.c',
  'program-output.c',
  'program-rows.c',
  'record-page.c',
  'ruby-summary.c',
  'ruby-watch.c',
)
ui_resources += gnome.compile_resources('record-resources', 'record.gresource.xml',
  c_name: 'tm_record',
)
