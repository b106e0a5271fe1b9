ui_sources += files(
  'chart-card.c',
  'column.c',
  'finding-card.c',
  'findings-page.c',
  'scope-bar.c',
  'sheet-view.c',
  'tune-view.c',
)
ui_resources += gnome.compile_resources('findings-resources', 'findings.gresource.xml',
  c_name: 'tm_findings',
)
