cli_sources = run_command('find', '.', '-name', '*.c', check: true).stdout().split()

cli = executable('tidemark-cli', cli_sources,
  dependencies: [chart_dep, export_dep, import_dep, launch_dep],
  install: true,
)
