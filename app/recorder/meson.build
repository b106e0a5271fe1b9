# It runs inside an uninstrumented Ruby, where a sanitizer's runtime cannot follow; undefined
# behaviour can still be made to trap. Link-time optimisation needs the flags again.
recorder_checks = []
if get_option('b_sanitize').contains('undefined')
  recorder_checks = ['-fsanitize=undefined', '-fsanitize-undefined-trap-on-error']
endif

# These use libc alone, so unit tests and fuzzers compile them too.
scrubber_sources = files(
  'frameworks/paths.c',
  'frameworks/sql/scrubber.c',
  'frameworks/sql/tokens.c',
)
snapshot_rule_sources = files(
  'base/descriptors.c',
  'snapshots/schedule.c',
  'snapshots/spare-memory.c',
)

# Reading the table makes a new row look for new files.
fs.read('sources.c')

errand = shared_module('tidemark_errand', 'errand/errand.c',
  gnu_symbol_visibility: 'hidden',
  include_directories: app_include,
  name_prefix: '',
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: recorder_dir,
)

native_sources = []
foreach file : run_command(find_c_files, '.', check: true).stdout().split()
  native_sources += file.startswith('./errand/') ? [] : [file]
endforeach

# Not linked to libruby: one build serves every supported Ruby.
shared_module('tidemark_native',
  native_sources,
  record_sources,
  c_args: recorder_checks,
  dependencies: [dependency('threads'), libm, cc.find_library('dl', required: false)],
  gnu_symbol_visibility: 'hidden',
  include_directories: app_include,
  # Binding a symbol at its first call takes kilobytes of stack, which a hook may not have.
  link_args: ['-Wl,-z,now', recorder_checks],
  link_depends: errand,
  name_prefix: '',
  override_options: ['b_sanitize=none', 'b_lto=true', 'optimization=2'],
  install: true,
  install_dir: recorder_dir,
)

foreach script : ['tidemark_recorder.rb', 'tidemark_watcher.rb']
  fs.copyfile(script, install: true, install_dir: recorder_dir)
endforeach
