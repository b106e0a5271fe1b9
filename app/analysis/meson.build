subdir('profile')

analysis_deps = [profile_dep, settings_dep]
analysis_sources = files(
  'causes.c',
  'common.c',
  'focus.c',
  'gc-changes.c',
  'gc-columns.c',
  'gc-figures.c',
  'gc-gaps.c',
  'gc-variables.c',
  'gc-wording.c',
  'histogram.c',
  'host-figures.c',
  'lives.c',
  'requests.c',
  'sheet-print.c',
  'sheet.c',
  'sorted-values.c',
  'statistics-describe.c',
  'statistics-json.c',
  'statistics.c',
  'stops.c',
  'subject.c',
  'summary-describe.c',
  'summary.c',
  'triggers-describe.c',
  'triggers.c',
  'verdict-calls.c',
  'verdict-run.c',
  'verdict-samples.c',
  'verdict.c',
)
subdir('comparison')
subdir('findings')
subdir('holders')
subdir('latency')
subdir('memory')
subdir('objects')

analysis_lib = static_library('tidemark-analysis', analysis_sources,
  c_pch: glib_pch,
  dependencies: analysis_deps,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: analysis_deps)
