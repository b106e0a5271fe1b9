ui_sources += files(
  'flame-view.c',
  'method-cell.c',
  'method-columns.c',
  'method-details.c',
  'method-menu.c',
  'method-rows.c',
  'method-table.c',
  'methods-page.c',
  'source-window.c',
  'thread-chooser.c',
)
ui_resources += gnome.compile_resources('methods-resources', 'methods.gresource.xml',
  c_name: 'tm_methods',
)
