ui_sources += files(
  'run-row.c',
  'runs-page.c',
)
ui_resources += gnome.compile_resources('runs-resources', 'runs.gresource.xml',
  c_name: 'tm_runs',
)
