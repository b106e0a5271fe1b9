gnome = import('gnome')

ui_deps = [
  chart_dep,
  export_dep,
  import_dep,
  launch_dep,
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
]

ui_args = ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2']

ui_sources = []
ui_resources = []
subdir('widgets')
widgets_lib = static_library('tidemark-widgets', ui_sources, ui_resources,
  c_args: ui_args,
  c_pch: 'pch/gtk_pch.h',
  dependencies: ui_deps,
)
# Linked whole, because nothing refers to the code that registers resources.
widgets_dep = declare_dependency(compile_args: ui_args, link_whole: widgets_lib, dependencies: ui_deps)

ui_sources = []
ui_resources = []
foreach line : fs.read('shell/pages.c').split('\n')
  if line.startswith('#include "ui/pages/')
    subdir('pages' / line.split('/')[2])
  endif
endforeach
subdir('shell')

app = executable('tidemark', ui_sources, ui_resources,
  c_pch: 'pch/gtk_pch.h',
  dependencies: widgets_dep,
  install: true,
)
