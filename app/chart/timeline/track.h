/* The timeline is a list of tracks on one x axis. Their kinds are listed in track.c. */
#pragma once

#include "analysis/focus.h"
#include "chart/timeline/card.h"
#include "chart/timeline/timeline.h"

#define TM_MAX_TRACK_KINDS 16
/* The most rows of one track that an image grows for. */
#define TM_MAX_IMAGE_LANES 48
#define TM_MAX_IMAGE_HOSTS 100

/* What the user has chosen to see. */
typedef struct {
  TmInterval range; /* on the x axis */
  gboolean by_number;
  gboolean logarithmic;
  TmFocus focus;                        /* in the timeline's session */
  gboolean reveals_focus;               /* the next frame scrolls to its row */
  gboolean scrolls;                     /* if not, tracks are squeezed to fit */
  double scroll;                        /* pixels of the list that lie above the view */
  double rows_share;                    /* the most of the height that one track's rows may take */
  guint first_rows[TM_MAX_TRACK_KINDS]; /* by TmTrack.place, where not all rows fit */
} TmTimelineView;

/* The share of tracks that divide what all others leave. */
#define TM_SHARE_REST 1

typedef struct {
  double height; /* without its title; the least, if it has a share */
  double share;  /* of the height that titles and fixed tracks leave; 0 for a fixed track */
  double gutter; /* the room that it needs left of its plot */
  guint n_rows, n_rows_shown; /* for a track whose rows scroll within it; else 0 */
  gboolean yields; /* a fixed track that runs out of view rather than squeeze the others */
} TmTrackSize;

/* What lies under a point. */
typedef struct {
  TmFocus focus;    /* that a click chooses */
  guint32 process;  /* that a click shows alone, or TM_NONE */
  TmInterval times; /* that a click zooms to, unless they are empty */
  GArray *card;     /* TmCardLine: the details; empty if there are none */
} TmHit;

void tm_hit_clear(TmHit *hit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmHit, tm_hit_clear)

typedef struct TmTimelineFrame TmTimelineFrame;
typedef struct TmTrackKind TmTrackKind;

typedef struct {
  const TmTrackKind *kind;
  guint place;   /* of its kind, in the table */
  gpointer data; /* from the kind's `prepare`; the timeline owns it */

  /* Only in a frame. */
  TmTrackSize size;
  TmRect plot; /* with a line for its title above it */
  guint first_row;
} TmTrack;

/* All but the first three may be NULL. */
struct TmTrackKind {
  gboolean (*is_offered)(const TmTrackKind *kind, const TmTimeline *timeline);
  /* The frame has only its timeline, view, area and `is_low` so far. */
  TmTrackSize (*measure)(const TmTimelineFrame *frame, TmPainter *painter);
  void (*paint)(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter);
  /* For a point on the plot, left of it, or on the title beneath it. `hit` comes in empty. */
  void (*hit)(const TmTrack *track, const TmTimelineFrame *frame, double x, double y, TmHit *hit);
  /* Marks a focus, if it shows that. This is painted beneath the tracks. */
  void (*highlight)(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                    TmFocus focus, TmColor color);
  /* Translated sentences for a screen reader. There may be no frame yet. */
  char *(*describe)(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view);

  /* On a worker: whatever is too slow to work out for each frame. `older_data` is this kind's for
   * the session `older`, which may be an earlier snapshot; or both are NULL. Keep neither. */
  gpointer (*prepare)(const TmTimeline *timeline, const TmSession *older, gconstpointer older_data);
  GDestroyNotify free_data;

  /* Says over the tracks what a focus amounts to in this one. */
  void (*read_out)(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                   TmFocus focus);
  /* For a track of rows: the one that shows a focus, or TM_NONE. */
  guint32 (*find_row)(const TmTimeline *timeline, TmFocus focus);
  gboolean is_shaded; /* where time was not recorded */
  TmSeries series;    /* for kinds that share their functions */
};

/* The TmTracks that are offered. `older` may be NULL. */
GArray *tm_tracks_new(const TmTimeline *timeline, const TmTimeline *older);

/* The whole chart for a screen reader. */
char *tm_tracks_describe(const TmTimeline *timeline, const TmTimelineView *view);
