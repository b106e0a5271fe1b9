chart_sources += files('flame-image.c', 'flame.c')
