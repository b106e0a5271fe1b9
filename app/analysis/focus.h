/* The one thing in a session that the user has chosen to look at. */
#pragma once

#include "core/session.h"

typedef enum {
  TM_FOCUS_NONE,
  TM_FOCUS_GC,      /* the id is a row of TmSession.gcs */
  TM_FOCUS_REQUEST, /* the id is a row of the session's TM_SLICE_REQUEST */
} TmFocusKind;

/* The zero value is no focus. */
typedef struct {
  TmFocusKind kind;
  guint32 id;
} TmFocus;

/* An id of TM_NONE gives no focus. */
static inline TmFocus tm_focus_on(TmFocusKind kind, guint32 id)
{
  if (id == TM_NONE)
    return (TmFocus){0};
  return (TmFocus){kind, id};
}

/* TM_NONE unless the focus is of that kind. */
static inline guint32 tm_focus_id(TmFocus focus, TmFocusKind kind)
{
  return focus.kind == kind ? focus.id : TM_NONE;
}

static inline gboolean tm_focus_equal(TmFocus a, TmFocus b)
{
  return a.kind == b.kind && a.id == b.id;
}

/* The same thing in `to`, another reading of the recording `from`; no focus if it is not in both.
 * Either may be NULL. */
TmFocus tm_focus_carry(const TmSession *from, TmFocus focus, const TmSession *to);
