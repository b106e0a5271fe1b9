ui_sources += files(
  'compare-page.c',
  'run-list.c',
)
ui_resources += gnome.compile_resources('compare-resources', 'compare.gresource.xml',
  c_name: 'tm_compare',
)
