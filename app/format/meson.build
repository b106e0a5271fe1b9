# The recorder compiles these itself, and links no library.
record_sources = files(
  'filters.c',
  'method-pattern.c',
  'record.c',
  'spool-file.c',
)

format_deps = [dependency('zlib'), dependency('threads')]
format_lib = static_library('tidemark-format', 'frame.c', record_sources,
  dependencies: format_deps,
  include_directories: app_include,
)
format_dep = declare_dependency(
  link_with: format_lib,
  include_directories: app_include,
  dependencies: format_deps,
)
