/* Follows the spools in a recording's folder. Once a process image has ended, its records move to
 * one archive in that folder and its spool is deleted, so the folder still holds everything. */
#pragma once

#include "launch/folder.h"

typedef struct TmSpools TmSpools;

/* Takes as many whole records as it can, and returns their length. `image` starts as -1, and is
 * the sink's to number. */
typedef gsize TmRecordSink(gpointer data, int *image, const guint8 *bytes, gsize length);

/* `folder` must outlive them. */
TmSpools *tm_spools_new(TmFolder *folder, TmRecordSink *sink, gpointer data);
void tm_spools_free(TmSpools *spools);

/* Passes on what is new, from the oldest process to the newest. */
void tm_spools_drain(TmSpools *spools);

/* As of the last drain. */
gboolean tm_spools_any_running(const TmSpools *spools);

/* Passes on a record in the name of each process that was running then. */
void tm_spools_add_to_running(TmSpools *spools, const guint8 *record, gsize length);
