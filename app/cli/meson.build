cli_deps = [export_base_dep, import_dep, launch_dep]
cli_lib = static_library('tidemark-commands',
  'analyse.c',
  'attach.c',
  'choice-options.c',
  'collector-sets.c',
  'collectors.c',
  'command.c',
  'compare.c',
  'control.c',
  'export.c',
  'filter-options.c',
  'filters.c',
  'findings.c',
  'input.c',
  'main.c',
  'memory.c',
  'output-options.c',
  'record-options.c',
  'record.c',
  'recover.c',
  'report.c',
  'requests.c',
  'run-recording.c',
  'session-options.c',
  'setup-edit.c',
  'stats.c',
  'summary.c',
  'tune.c',
  c_pch: glib_pch,
  dependencies: cli_deps,
)

server_cli_dep = declare_dependency(
  sources: [files('no-chart.c'), no_charts_source],
  link_with: cli_lib,
  dependencies: cli_deps,
)
desktop_cli_dep = []
if get_option('charts')
  desktop_cli_dep = declare_dependency(
    sources: files('chart.c'),
    link_with: cli_lib,
    dependencies: [export_dep, cli_deps],
  )
endif

bundle_rpath = ''
bundle_args = []
if get_option('bundled_libraries') != ''
  bundle_dir = recorder_dir / 'libraries'
  install_subdir(get_option('bundled_libraries'), install_dir: bundle_dir, strip_directory: true)
  bundle_rpath = '$ORIGIN/..' / bundle_dir
  # As an RPATH, it comes before the LD_LIBRARY_PATH that is meant for the recorded program.
  bundle_args = ['-Wl,--disable-new-dtags']
endif

cli = executable('tidemark-cli',
  dependencies: get_option('charts') ? desktop_cli_dep : server_cli_dep,
  link_args: bundle_args,
  install: true,
  install_rpath: bundle_rpath,
)
