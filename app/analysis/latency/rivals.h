/* Which code ran on a process's other threads while some samples waited. */
#pragma once

#include "analysis/latency/own-lines.h"
#include "analysis/latency/tally.h"

/* The code of one label's requests, or one method outside any. */
typedef struct {
  guint32 location; /* its busiest line, as in TmOwnLine; TM_NONE if no method stands out */
  guint32 thread;   /* the one that mostly ran it, or TM_NONE */
  guint32 label;    /* of the requests, or TM_NONE */
  double share;     /* of the waiting */
} TmRival;

/* Follows a session's samples, which must be given to it in their order. */
typedef struct TmRivalry TmRivalry;

/* Borrows all three. `request_rows` is from tm_request_rows_by_id(). */
TmRivalry *tm_rivalry_new(const TmSession *session, const TmOwnLine *lines,
                          const GArray *request_rows);
void tm_rivalry_free(TmRivalry *rivalry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRivalry, tm_rivalry_free)

void tm_rivalry_add_run(TmRivalry *rivalry, const TmSample *sample);

/* What runs during this sample is added to that side of `tally`. */
void tm_rivalry_add_wait(TmRivalry *rivalry, const TmSample *sample, TmTally *tally, TmSide side);

/* The part of that side's `waited` seconds in which any rival ran; NAN without waiting. */
double tm_rivals_share(const TmTally *tally, TmSide side, double waited);

/* The greatest few TmRival of the slowest side, by share. */
GArray *tm_rivals_list(const TmTally *tally, double waited);

/* "Mailer#render (mailer.rb:7) on thread jobs" */
char *tm_name_rival(const TmSession *session, const TmRival *rival);
