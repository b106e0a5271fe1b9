chart_sources += files('diff-flame.c', 'flame-image.c', 'flame.c')
