ui_sources += files(
  'finding-card.c',
  'findings-page.c',
  'tune-view.c',
)
ui_resources += gnome.compile_resources('findings-resources', 'findings.gresource.xml',
  c_name: 'tm_findings',
)
