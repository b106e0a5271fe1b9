/* A session's heap snapshots, whose graphs are unpacked only when they are asked for. */
#pragma once

#include "core/heap-graph.h"
#include "core/progress.h"
#include "core/session.h"

#include <gio/gio.h>

typedef enum {
  TM_SNAPSHOT_ASKED_FOR,
  TM_SNAPSHOT_AUTOMATIC,
  TM_SNAPSHOT_AT_END,
  TM_SNAPSHOT_IMPORTED,
} TmHeapSnapshotReason;

/* The HEAP_PIECE frames of one snapshot. */
typedef struct {
  GInputStream *file; /* a reference to a GUnixInputStream, whose position is never used */
  goffset start, end;
  guint32 checksum; /* of the frames' own, which tells if the file has been written over */
} TmPackedPlace;

/* Adds a HEAP_PIECE frame, which begins at `header`, to a place's checksum. */
guint32 tm_packed_checksum(guint32 checksum, const guint8 *header);

/* A row of TmSession.heap_snapshots. Only whole ones are there; warnings tell of the others. */
typedef struct {
  double time; /* of an imported dump: its position among the files */
  guint32 process;
  TmHeapSnapshotReason reason;
  double objects, bytes; /* all that it holds */
  double pause;          /* seconds for which it stopped the program; NAN where unknown */
  char *name;            /* of an imported dump's file; else NULL */
  bool is_cut;           /* a dump that ends early */
  bool lacks_old;        /* a dump of the newer objects only, as `since:` makes */

  /* It owns one of these. */
  GPtrArray *pieces;    /* GBytes, which joined are the graph as the recorder packed it */
  TmPackedPlace *place; /* or where the session's file has them */
  TmHeapGraph *graph;
} TmHeapSnapshot;

/* The graph as the recorder packed it, for a snapshot that has no `graph`. From any thread. */
GBytes *tm_heap_snapshot_read_packed(const TmHeapSnapshot *snapshot, GError **error);

GArray *tm_heap_snapshots_new(void);

static inline TmHeapSnapshot *tm_session_heap_snapshot(const TmSession *session, guint32 row)
{
  return &g_array_index(session->heap_snapshots, TmHeapSnapshot, row);
}

static inline gboolean tm_heap_snapshot_is_whole(const TmHeapSnapshot *snapshot)
{
  return !snapshot->is_cut && !snapshot->lacks_old;
}

/* Unpacks the graph anew, or gives a reference to an imported dump's. Any thread may call it. */
TmHeapGraph *tm_heap_snapshot_load(const TmHeapSnapshot *snapshot, TmProgress *progress,
                                   GError **error);
