export_sources = files(
  'callgrind.c',
  'charts.c',
  'chrome-threads.c',
  'chrome-writer.c',
  'chrome.c',
  'export.c',
  'firefox-markers.c',
  'firefox-thread.c',
  'firefox.c',
  'folded.c',
  'gc-events.c',
  'labelled-stacks.c',
  'pprof.c',
  'print-html.c',
  'print-json.c',
  'print-text.c',
  'printer.c',
  'raw.c',
  'speedscope.c',
  'stacks.c',
  'thread-events.c',
)

export_lib = static_library('tidemark-export', export_sources,
  c_pch: glib_pch,
  dependencies: chart_dep,
)
export_dep = declare_dependency(link_with: export_lib, dependencies: chart_dep)
