ui_sources += files(
  'answer.c',
  'label-table.c',
  'label-view.c',
  'plot-view.c',
  'request-view.c',
  'requests-page.c',
  'sheet-links.c',
  'slowest-table.c',
  'state-legend.c',
)
ui_resources += gnome.compile_resources('requests-resources', 'requests.gresource.xml',
  c_name: 'tm_requests',
)
