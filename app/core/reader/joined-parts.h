/* Reads overlapping parts of one recording as the single part that they make together. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

typedef struct {
  const char *path;
  guint64 first_chunk;
} TmPart;

/* Each part must begin after the one before begins, in a chunk that that one has begun too. */
TmSession *tm_parts_read(const TmPart *parts, guint count, TmProgress *progress, GError **error);
