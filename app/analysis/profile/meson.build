profile_sources = files(
  'call-tree.c',
  'frame-filter.c',
  'library-frames.c',
  'listing.c',
  'profile.c',
  'sampling-error.c',
  'source.c',
  'stack-shape.c',
  'stack-view.c',
  'view-notes.c',
  'wording.c',
)

profile_lib = static_library('tidemark-profile', profile_sources, dependencies: core_dep)
profile_dep = declare_dependency(link_with: profile_lib, dependencies: core_dep)
