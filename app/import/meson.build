import_sources = files('foreign.c', 'load.c')
subdir('decode')
subdir('gc')
subdir('profiles')

import_lib = static_library('tidemark-import', import_sources, dependencies: core_dep)
import_dep = declare_dependency(link_with: import_lib, dependencies: core_dep)
