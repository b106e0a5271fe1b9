ui_sources += files(
  'application.c',
  'banner.c',
  'details.c',
  'export-dialog.c',
  'help.c',
  'inputs.c',
  'main.c',
  'pages.c',
  'record-controls.c',
  'recovery-offer.c',
  'sheet.c',
  'shortcuts.c',
  'sidebar.c',
  'snapshot-news.c',
  'window-actions.c',
  'window-runs.c',
  'window-view.c',
  'window.c',
)
ui_resources += gnome.compile_resources('shell-resources', 'shell.gresource.xml',
  c_name: 'tm_shell',
  source_dir: '../../data',
)

subdir('session')
