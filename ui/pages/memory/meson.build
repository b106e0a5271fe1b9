ui_sources += files(
  'heap-list.c',
  'holders-view.c',
  'memory-page.c',
  'memory-plot.c',
  'object-list.c',
  'objects-view.c',
  'pane.c',
  'snapshot-chooser.c',
  'view-source.c',
)
ui_resources += gnome.compile_resources('memory-resources', 'memory.gresource.xml',
  c_name: 'tm_memory',
)
