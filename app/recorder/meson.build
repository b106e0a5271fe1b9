# It runs inside an uninstrumented Ruby, where a sanitizer's runtime cannot follow; undefined
# behaviour can still be made to trap. Link-time optimisation needs the flags again.
recorder_checks = []
if get_option('b_sanitize').contains('undefined')
  recorder_checks = ['-fsanitize=undefined', '-fsanitize-undefined-trap-on-error']
endif

# Not linked to libruby: one build serves every supported Ruby.
shared_module('tidemark_native',
  'allocation-path.c',
  'allocations.c',
  'ancestors.c',
  'call-tree.c',
  'code-hooks.c',
  'definitions.c',
  'descriptors.c',
  'exits.c',
  'fibers.c',
  'finalizers.c',
  'folder-access.c',
  'forks.c',
  'frame-copy.c',
  'gc-events.c',
  'heap-figures.c',
  'hooks.c',
  'job-requests.c',
  'lifecycle.c',
  'matcher.c',
  'method-tables.c',
  'methods.c',
  'names.c',
  'nearest.c',
  'preemption.c',
  'process-facts.c',
  'ractors.c',
  'readable.c',
  'regions.c',
  'resident.c',
  'sample-runs.c',
  'sampler.c',
  'shutdown.c',
  'spare-stack.c',
  'spool-writer.c',
  'stack-walk.c',
  'targets.c',
  'threads.c',
  'ticker-scheduling.c',
  'ticker.c',
  'ticks.c',
  'tracer.c',
  'vm.c',
  'watch.c',
  record_sources,
  c_args: recorder_checks,
  dependencies: [dependency('threads'), cc.find_library('dl', required: false)],
  gnu_symbol_visibility: 'hidden',
  include_directories: app_include,
  # Binding a symbol at its first call takes kilobytes of stack, which a hook may not have.
  link_args: ['-Wl,-z,now', recorder_checks],
  name_prefix: '',
  override_options: ['b_sanitize=none', 'b_lto=true', 'optimization=2'],
  install: true,
  install_dir: recorder_dir,
)

foreach script : ['tidemark_recorder.rb', 'tidemark_watcher.rb']
  import('fs').copyfile(script, install: true, install_dir: recorder_dir)
endforeach
