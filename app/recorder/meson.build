# It runs inside an uninstrumented Ruby, where a sanitizer's runtime cannot follow; undefined
# behaviour can still be made to trap. Link-time optimisation needs the flags again.
recorder_checks = []
if get_option('b_sanitize').contains('undefined')
  recorder_checks = ['-fsanitize=undefined', '-fsanitize-undefined-trap-on-error']
endif

# Not linked to libruby: one build serves every supported Ruby.
shared_module('tidemark_native',
  'base/call-tree.c',
  'base/descriptors.c',
  'base/fibers.c',
  'base/folder-access.c',
  'base/gc-state.c',
  'base/hooks.c',
  'base/job-requests.c',
  'base/methods.c',
  'base/names.c',
  'base/readable.c',
  'base/recorder.c',
  'base/regions.c',
  'base/room.c',
  'base/spare-stack.c',
  'base/spool-writer.c',
  'base/stack-walk.c',
  'base/threads.c',
  'base/ticker-scheduling.c',
  'base/vm.c',
  'collectors/ancestors.c',
  'collectors/calls.c',
  'collectors/code-hooks.c',
  'collectors/definitions.c',
  'collectors/matcher.c',
  'collectors/method-tables.c',
  'collectors/nearest.c',
  'collectors/targets.c',
  'collectors/watch.c',
  'gc/allocation-path.c',
  'gc/finalizers.c',
  'gc/gc-events.c',
  'memory/allocations.c',
  'memory/heap-figures.c',
  'memory/resident.c',
  'sampling/frame-copy.c',
  'sampling/preemption.c',
  'sampling/sample-runs.c',
  'sampling/sampler.c',
  'sampling/tick-walk.c',
  'sampling/ticks.c',
  'tracing/tracer.c',
  'exits.c',
  'forks.c',
  'lifecycle.c',
  'process-facts.c',
  'ractors.c',
  'shutdown.c',
  'sources.c',
  'ticker.c',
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
