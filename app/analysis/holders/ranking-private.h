/* What a ranking keeps to answer later questions. */
#pragma once

#include "analysis/holders/contents.h"

struct TmRankingDetail {
  TmPathChanges changes;
  TmHeapContents contents;
  guint32 *rank_of; /* as in TmHolderPlaces */
};
