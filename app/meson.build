glib_pch = meson.current_source_dir() / 'pch/glib_pch.h'

# check-includes.py says which layer may include which.
subdir('format')
subdir('recorder')
subdir('core')
subdir('settings')
subdir('analysis')
subdir('import')
subdir('chart')
subdir('export')
subdir('launch')
subdir('cli')
