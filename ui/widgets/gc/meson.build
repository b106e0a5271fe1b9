ui_sources += files(
  'collection-details.c',
  'range-figures.c',
  'range-strip.c',
  'scope-controls.c',
  'tool-bar.c',
)
ui_resources += gnome.compile_resources('gc-resources', 'gc.gresource.xml',
  c_name: 'tm_gc',
)
