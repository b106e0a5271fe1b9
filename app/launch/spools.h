/* Copies the spools in a recording's folder into chunks. What is safely written leaves the spool,
 * and the spool of a process image that has ended is deleted. */
#pragma once

#include "launch/chunks/chunks.h"
#include "launch/folder.h"
#include "launch/live/events.h"

typedef struct TmSpools TmSpools;
typedef struct TmSpool TmSpool;

/* Writes the chunks' output. Returns whether all of it so far could be recovered from there. */
typedef gboolean TmFlush(gpointer data);

/* `folder` and `chunks` must outlive them. */
TmSpools *tm_spools_new(TmFolder *folder, TmChunks *chunks, TmFlush *flush, gpointer data);
void tm_spools_free(TmSpools *spools);

/* Of the records that are passed on. The spools own it. */
TmEvents *tm_spools_get_events(TmSpools *spools);

/* Passes on what is new, from the oldest process to the newest. */
void tm_spools_drain(TmSpools *spools);

/* As of the last drain. */
gboolean tm_spools_any_running(const TmSpools *spools);

/* Records that each process that was running then still was. */
void tm_spools_mark_running(TmSpools *spools);

/* For recovery, before the first drain: a spool that may be gone by now, and its next records,
 * which it may have given up. Returns the length of those that were taken. */
TmSpool *tm_spools_add(TmSpools *spools, const char *name);
gsize tm_spools_pass_on(TmSpools *spools, TmSpool *spool, TmFields records);

/* Likewise, for a ring: a spool of which so many bytes of records are in the file already. */
void tm_spools_resume(TmSpools *spools, const char *name, guint64 image, guint64 taken);

/* Of records that were given up, and could not be had again. */
void tm_spools_note_loss(TmSpools *spools);
gboolean tm_spools_have_lost_records(const TmSpools *spools);
