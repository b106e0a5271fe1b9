/* What a killed Tidemark's ring holds. Its chunks cannot be laid out anew, since what they take
 * from earlier ones is gone, so recovery keeps them as they are. */
#pragma once

#include "format/frame.h"

#include <glib.h>

typedef struct {
  guint64 image;
  char *name;
  guint64 taken; /* bytes of its records that the ring has passed */
} TmSalvagedSpool;

typedef struct {
  gsize start, end;   /* of the latest chunks, short of any ending */
  GHashTable *spools; /* image → TmSalvagedSpool */
  guint64 n_images;   /* in the recording so far */
} TmSalvage;

TmSalvage *tm_salvage_new(TmFields file);
void tm_salvage_free(TmSalvage *salvage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSalvage, tm_salvage_free)
