project('tidemark', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.tidemark.Tidemark'
cc = meson.get_compiler('c')
fs = import('fs')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

assert(get_option('charts') or not (get_option('gui') or get_option('tests')),
  '-Dcharts=false needs -Dgui=false and -Dtests=false',
)

recorder_dir = get_option('libdir') / 'tidemark'

config = configuration_data()
config.set_quoted('TM_APP_ID', app_id)
config.set_quoted('TM_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('TM_BINDIR', get_option('prefix') / get_option('bindir'))
config.set_quoted('TM_DATADIR', get_option('prefix') / get_option('datadir'))
config.set_quoted('TM_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('TM_RECORDER_DIR', get_option('prefix') / recorder_dir)
configure_file(output: 'config.h', configuration: config)

find_c_files = ['sh', '-c', 'find "$0" -name "*.c" | LC_ALL=C sort']

app_include = include_directories('.', 'app')
libm = cc.find_library('m', required: false)

custom_target('layers',
  command: [files('app/check-includes.py'), meson.project_source_root()],
  output: 'layers-checked',
  capture: true,
  build_always_stale: true,
  build_by_default: true,
)

subdir('app')
subdir('data')
subdir('po')
if get_option('gui')
  subdir('ui')
endif
if get_option('tests')
  subdir('tests')
endif
