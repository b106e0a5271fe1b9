core_sources += files('common-ground.c', 'inputs.c', 'merge.c', 'tables.c')
