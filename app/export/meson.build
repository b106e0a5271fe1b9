export_sources = files(
  'callgrind.c',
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
  'pprof-types.c',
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
  dependencies: image_format_dep,
)

# Whoever links this adds one of the two files that fulfil charts.h.
export_base_dep = declare_dependency(link_with: export_lib, dependencies: image_format_dep)
no_charts_source = files('no-charts.c')
if get_option('charts')
  export_charts_lib = static_library('tidemark-export-charts', 'charts.c', dependencies: chart_dep)
  export_dep = declare_dependency(
    link_with: export_charts_lib,
    dependencies: [export_base_dep, chart_dep],
  )
endif
