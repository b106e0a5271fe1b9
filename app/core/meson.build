core_deps = [format_dep, libm, dependency('gio-unix-2.0', version: '>= 2.74'), dependency('yajl')]

core_sources = files(
  'counters.c',
  'distribution.c',
  'error.c',
  'gc-table.c',
  'heap-graph.c',
  'heap-snapshot.c',
  'heap-unpacker.c',
  'hosts.c',
  'json-writer.c',
  'library-path.c',
  'memory-import.c',
  'method-name.c',
  'output-file.c',
  'paths.c',
  'progress.c',
  'save-event.c',
  'scope.c',
  'session-order.c',
  'session.c',
  'settings-text.c',
  'settings-writer.c',
  'settings.c',
  'slices.c',
  'stack-table.c',
  'string-table.c',
  'template-name.c',
  'text.c',
  'thread-states.c',
  'units.c',
)
subdir('merge')
subdir('reader')

core_lib = static_library('tidemark-core', core_sources,
  c_pch: glib_pch,
  dependencies: core_deps,
)
core_dep = declare_dependency(link_with: core_lib, dependencies: core_deps)
