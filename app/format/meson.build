format_sources = files(
  'method-pattern.c',
)

format_lib = static_library('tidemark-format', format_sources,
  include_directories: app_include,
)
format_dep = declare_dependency(link_with: format_lib, include_directories: app_include)
