ui_sources += files('chart-formats.c', 'export-dialog.c')
ui_resources += gnome.compile_resources('export-resources', 'export.gresource.xml',
  c_name: 'tm_export',
)
