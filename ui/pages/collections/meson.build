ui_sources += files(
  'collection-table.c',
  'collections-page.c',
  'table-columns.c',
  'table-rows.c',
)
ui_resources += gnome.compile_resources('collections-resources', 'collections.gresource.xml',
  c_name: 'tm_collections',
)
