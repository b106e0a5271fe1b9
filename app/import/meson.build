import_sources = files('foreign.c', 'gc-text.c', 'load.c')
subdir('decode')
subdir('gc')
subdir('heap')
subdir('profiles')
subdir('stat')

import_lib = static_library('tidemark-import', import_sources,
  c_pch: glib_pch,
  dependencies: core_dep,
)
import_dep = declare_dependency(link_with: import_lib, dependencies: core_dep)
