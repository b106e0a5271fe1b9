format_sources = files(
  'frame.c',
  'method-pattern.c',
  'record.c',
)

format_lib = static_library('tidemark-format', format_sources,
  include_directories: app_include,
)
format_dep = declare_dependency(
  link_with: format_lib,
  include_directories: app_include,
  dependencies: dependency('threads'),
)
