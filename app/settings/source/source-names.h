/* The methods that the Ruby files in a folder define, for completing names. */
#pragma once

#include "core/progress.h"

typedef struct {
  const char *name;
  const char *file; /* relative to the folder */
} TmSourceMethod;

typedef struct {
  GArray *methods; /* TmSourceMethod, each name once, from the shallowest files first */
  gboolean is_cut; /* a limit was reached, so some are missing */
  GStringChunk *texts;
} TmSourceNames;

/* A `folder` of NULL is the current one. Files that cannot be read are passed over. Fails if it is
 * cancelled, or the folder itself cannot be read. Any thread may call this. */
TmSourceNames *tm_source_names_scan(const char *folder, TmProgress *progress, GError **error);
void tm_source_names_free(TmSourceNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSourceNames, tm_source_names_free)
