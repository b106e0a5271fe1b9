# pyatspi and pytest belong to the system's Python, which need not be first on the PATH.
python = find_program('/usr/bin/python3', 'python3')

test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.supp',
  'PYTHONDONTWRITEBYTECODE': '1',
  'TIDEMARK_BUILD': meson.project_build_root(),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

subdir('unit')
subdir('fuzz')
if get_option('gui')
  executable('query-checks', 'gui/query-checks.c', dependencies: widgets_dep)
endif
executable('server-cli', dependencies: server_cli_dep)
executable('repeat-recording', 'bench/repeat-recording.c', dependencies: launch_dep)
foreach name : ['awkward', 'sized', 'watchful']
  shared_module(name + '_native', 'recorder' / name + '-native.c',
    dependencies: dependency('threads'),
    include_directories: app_include,
    name_prefix: '',
    override_options: ['b_sanitize=none'],
  )
endforeach
executable('list-heap-snapshots', 'recorder/list-heap-snapshots.c', dependencies: launch_dep)
executable('list-requests', 'recorder/list-requests.c', dependencies: launch_dep)
executable('list-heap', 'recorder/list-heap.c', dependencies: core_dep)
executable('list-objects', 'recorder/list-objects.c', dependencies: launch_dep)
executable('list-memory', 'recorder/list-memory.c', dependencies: launch_dep)

# Each file is one Meson test; each folder is a suite. Long files start first, so that short ones
# keep every core busy to the end.
suites = ['cli', 'recorder'] + (get_option('gui') ? ['gui'] : [])
foreach suite : suites
  found = run_command('find', suite, '-name', 'test_*.py', check: true)
  foreach file : found.stdout().split()
    # CI runs those that ask for no particular Ruby in one build only.
    asks = run_command('grep', '-qE', '[(, ]ruby[,)]|rubies\\(', file, check: false)
    test(import('fs').stem(file).substring(5), python,
      args: ['-m', 'pytest', '--tap', '-p', 'no:terminal', files(file)],
      env: test_env,
      priority: suite == 'cli' ? 1 : 2,
      protocol: 'tap',
      suite: suite == 'cli' and asks.returncode() != 0 ? [suite, 'any-ruby'] : suite,
      timeout: 900,
    )
  endforeach
endforeach
