ui_sources += files(
  'collection-details.c',
  'range-figures.c',
  'scope-controls.c',
)
ui_resources += gnome.compile_resources('gc-resources', 'gc.gresource.xml',
  c_name: 'tm_gc',
)
