ui_sources += files(
  'answer.c',
  'compare-page.c',
  'diff-card.c',
  'narrowing.c',
  'run-list.c',
)
ui_resources += gnome.compile_resources('compare-resources', 'compare.gresource.xml',
  c_name: 'tm_compare',
)
