ui_sources += files('chart-style.c')
