core_sources += files('common-ground.c', 'inputs.c', 'merge.c', 'repeats.c', 'tables.c')
