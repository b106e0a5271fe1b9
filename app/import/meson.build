import_sources = files(
  'bounds.c',
  'explain.c',
  'gc-import.c',
  'gc-record.c',
  'gc-text.c',
  'input.c',
  'key-value.c',
  'load.c',
  'number.c',
  'raw-data.c',
  'repeats.c',
  'unwrap.c',
)

import_lib = static_library('tidemark-import', import_sources, dependencies: core_dep)
import_dep = declare_dependency(link_with: import_lib, dependencies: core_dep)
