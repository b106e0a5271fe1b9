launch_sources = files(
  'door.c',
  'folder.c',
  'heap-files.c',
  'no-ruby.c',
  'program.c',
  'recorder-files.c',
  'recording.c',
  'recovery.c',
  'replay.c',
  'sandbox.c',
  'script.c',
  'session-writer.c',
  'spawn-actions.c',
  'spools.c',
)
subdir('chunks')
subdir('history')
subdir('live')
subdir('tune')

launch_lib = static_library('tidemark-launch', launch_sources,
  c_pch: glib_pch,
  dependencies: analysis_dep,
)
launch_dep = declare_dependency(link_with: launch_lib, dependencies: analysis_dep)
