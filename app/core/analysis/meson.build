core_sources += files(
  'common.c',
  'document-print.c',
  'document.c',
  'requests.c',
  'stops.c',
  'summary-describe.c',
  'summary.c',
)
