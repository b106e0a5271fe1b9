ui_sources += files(
  'cell-row.c',
  'chart-card.c',
  'column.c',
  'scope-bar.c',
  'sheet-view.c',
)
ui_resources += gnome.compile_resources('sheets-resources', 'sheets.gresource.xml',
  c_name: 'tm_sheets',
)
