launch_sources = files(
  'announce.c',
  'awaiting.c',
  'capture.c',
  'captured-output.c',
  'door.c',
  'finished.c',
  'folder.c',
  'heap-files.c',
  'launch.c',
  'lifeline.c',
  'metrics.c',
  'no-ruby.c',
  'program.c',
  'recorder-files.c',
  'recording.c',
  'recovery.c',
  'remote.c',
  'replay.c',
  'sandbox.c',
  'script.c',
  'sequence.c',
  'session-names.c',
  'session-output.c',
  'session-writer.c',
  'spawn-actions.c',
  'spools.c',
  'standby.c',
  'target.c',
)
subdir('attach')
subdir('chunks')
subdir('control')
subdir('flight')
subdir('history')
subdir('live')
subdir('proc')
subdir('tune')

launch_lib = static_library('tidemark-launch', launch_sources,
  c_pch: glib_pch,
  dependencies: analysis_dep,
)
launch_dep = declare_dependency(link_with: launch_lib, dependencies: analysis_dep)
