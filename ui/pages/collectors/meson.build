ui_sources += files(
  'collectors-page.c',
  'label-menu.c',
  'set-menu.c',
)
ui_resources += gnome.compile_resources('collectors-resources', 'collectors.gresource.xml',
  c_name: 'tm_collectors',
)
