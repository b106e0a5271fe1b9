datadir = get_option('datadir')

if get_option('gui')
  gnome = import('gnome')

  i18n.merge_file(
    input: app_id + '.desktop.in',
    output: app_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'applications',
  )
  i18n.merge_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'metainfo',
  )
  install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
  install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data('icons' / app_id + '-symbolic.svg',
    install_dir: datadir / 'icons/hicolor/symbolic/apps',
  )
  install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')

  # The program also runs from the build folder.
  gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
  gnome.post_install(glib_compile_schemas: true)
  foreach refresh : [
    ['update-mime-database', 'mime'],
    ['update-desktop-database', 'applications'],
  ]
    tool = find_program(refresh[0], required: false)
    if tool.found()
      meson.add_install_script(tool, get_option('prefix') / datadir / refresh[1], skip_if_destdir: true)
    endif
  endforeach
endif

subdir('completion')
subdir('man')
