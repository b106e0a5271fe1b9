# The run script configures a build for these, with every source instrumented.
if get_option('fuzzers')
  foreach name : ['heap', 'import', 'session', 'settings']
    executable('fuzz-' + name, 'fuzz-@0@.c'.format(name), 'check.c',
      dependencies: [analysis_dep, import_dep],
      link_args: '-fsanitize=fuzzer',
    )
  endforeach
  executable('fuzz-scrubber', 'fuzz-scrubber.c', scrubber_sources,
    dependencies: analysis_dep,
    link_args: '-fsanitize=fuzzer',
  )
endif
