# Each test-*.c is one program; every other C file here is a helper that they share.
helpers = run_command('find', '.', '-name', '*.c', '!', '-name', 'test-*', check: true)
unit_deps = [chart_dep, export_dep, import_dep, launch_dep]
helper_lib = static_library('test-helpers', helpers.stdout().split(), scrubber_sources,
  snapshot_rule_sources,
  dependencies: unit_deps,
)

# leaks.supp names callers inside GLib, which has no frame pointers.
unit_env = test_env
unit_env.set('ASAN_OPTIONS', 'fast_unwind_on_malloc=0')

foreach file : run_command('find', '.', '-name', 'test-*.c', check: true).stdout().split()
  name = import('fs').stem(file)
  program = executable(name, file, dependencies: unit_deps, link_with: helper_lib)
  test(name.substring(5), program, env: unit_env, protocol: 'tap', suite: 'unit', timeout: 300)
endforeach
