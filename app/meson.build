# Each layer may use only the layers that its target names.
subdir('format')
subdir('recorder')
subdir('core')
subdir('import')
subdir('chart')
subdir('export')
subdir('launch')
subdir('cli')
