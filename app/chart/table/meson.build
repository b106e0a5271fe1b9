chart_sources += files('columns.c')
