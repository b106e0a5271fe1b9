ui_sources += files(
  'legend.c',
  'timeline-chart.c',
  'timeline-commands.c',
  'timeline-page.c',
  'timeline-pointer.c',
  'timeline-requests.c',
)
ui_resources += gnome.compile_resources('timeline-resources', 'timeline.gresource.xml',
  c_name: 'tm_timeline',
)
