launch_sources += files(
  'client.c',
  'copy.c',
  'finder.c',
  'processes.c',
  'protocol.c',
  'server.c',
)
