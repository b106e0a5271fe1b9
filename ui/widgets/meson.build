ui_sources += files(
  'chart-canvas.c',
  'chart-style.c',
  'check-box.c',
  'children.c',
  'choice-list.c',
  'column-order.c',
  'copy-rows.c',
  'figure-cells.c',
  'figure-table.c',
  'file-chooser.c',
  'job.c',
  'lazy-refresh.c',
  'matches.c',
  'message-dialog.c',
  'popup-menu.c',
  'position-model.c',
  'query.c',
  'range-input.c',
  'request-actions.c',
  'runner.c',
  'source-window.c',
  'text-style.c',
  'window-state.c',
  'workspace.c',
)
ui_resources += gnome.compile_resources('widgets-resources', 'widgets.gresource.xml',
  c_name: 'tm_widgets',
)

subdir('flame')
subdir('gc')
subdir('rules')
subdir('sheets')
