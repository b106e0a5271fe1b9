profile_sources = files(
  'call-tree.c',
  'choice-notes.c',
  'frame-filter.c',
  'gvl-holders.c',
  'gvl-overlap.c',
  'gvl-sweep.c',
  'library-frames.c',
  'line-profile.c',
  'listing.c',
  'node-weights.c',
  'profile.c',
  'request-entry.c',
  'request-set.c',
  'sampling-error.c',
  'source-margin.c',
  'source.c',
  'stack-shape.c',
  'stack-view.c',
  'state-choice.c',
  'suspension.c',
  'unlabelled-time.c',
  'view-notes.c',
  'wording.c',
)

profile_lib = static_library('tidemark-profile', profile_sources, dependencies: core_dep)
profile_dep = declare_dependency(link_with: profile_lib, dependencies: core_dep)
