core_sources += files(
  'common.c',
  'document-print.c',
  'document.c',
  'histogram.c',
  'requests.c',
  'statistics-describe.c',
  'statistics-json.c',
  'statistics.c',
  'stops.c',
  'summary-describe.c',
  'summary.c',
)
