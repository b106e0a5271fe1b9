gnome = import('gnome')

ui_deps = [
  chart_dep,
  export_dep,
  import_dep,
  launch_dep,
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
]

ui_sources = files(
  'application.c',
  'banner.c',
  'check-box.c',
  'copy-rows.c',
  'file-chooser.c',
  'help.c',
  'job.c',
  'lazy-refresh.c',
  'main.c',
  'message-dialog.c',
  'position-model.c',
  'sheet.c',
  'shortcuts.c',
  'sidebar.c',
  'text-style.c',
  'window-actions.c',
  'window-state.c',
  'window-view.c',
  'window.c',
  'workspace.c',
)
ui_resources = gnome.compile_resources('shell-resources', 'shell.gresource.xml',
  c_name: 'tm_shell',
  source_dir: '../data',
)

subdir('collections')
subdir('compare')
subdir('export')
subdir('findings')
subdir('methods')
subdir('session')
subdir('setup')
subdir('timeline')

app = executable('tidemark', ui_sources, ui_resources,
  c_args: ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2'],
  dependencies: ui_deps,
  install: true,
)
