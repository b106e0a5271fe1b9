ui_sources += files(
  'collectors-page.c',
  'completion.c',
  'filters-page.c',
  'name-field.c',
  'program-output.c',
  'record-page.c',
  'rule-row.c',
  'rule-table.c',
)
ui_resources += gnome.compile_resources('setup-resources', 'setup.gresource.xml', c_name: 'tm_setup')
