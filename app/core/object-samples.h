/* Objects that the recorder chose at random as they were made, each standing for others like it. */
#pragma once

#include <glib.h>

typedef struct {
  double born;
  /* When a GC freed it, or a heap snapshot did not reach it. INFINITY if neither had happened by
   * its process's `followed_until`, and NAN where objects were not followed. */
  double freed;
  float weight;       /* the objects that it stands for: 1 over its chance of being chosen */
  float bytes;        /* its slot and what it owns, as first measured; NAN if it never was */
  guint32 node;       /* in TmSession.stacks, with lines; its root tells the thread */
  guint32 class_name; /* in TmSession.strings */
  guint32 request;    /* the id of the innermost one that made it; 0 for none */
  guint32 id;         /* by which its process's heap snapshots know it; 0 if it is not followed */
} TmObjectSample;

/* A sampled object was found to have another size, as an Array has when it grows. */
typedef struct {
  double time;
  guint32 sample; /* its row in TmSession.object_samples */
  float change;   /* bytes since it was last measured */
} TmObjectResize;
