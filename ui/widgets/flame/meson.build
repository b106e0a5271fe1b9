ui_sources += files('flame-view.c')
