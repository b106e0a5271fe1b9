ui_sources += files(
  'filters-page.c',
)
ui_resources += gnome.compile_resources('filters-resources', 'filters.gresource.xml',
  c_name: 'tm_filters',
)
