chart_sources += files(
  'card.c',
  'frame.c',
  'gc-bars.c',
  'gc-index.c',
  'overlay.c',
  'overview.c',
  'paged-array.c',
  'series.c',
  'state-band.c',
  'state-walk.c',
  'thread-index.c',
  'thread-lanes.c',
  'timeline-image.c',
  'timeline.c',
  'track.c',
  'unrecorded.c',
  'wording.c',
)

# Reading the table makes a new row look for new files.
fs.read('track.c')
chart_sources += files(run_command(find_c_files, 'tracks', check: true).stdout().split())
