launch_sources += files(
  'client.c',
  'copy.c',
  'finder.c',
  'protocol.c',
  'server.c',
)
