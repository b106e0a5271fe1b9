#pragma once

#include <glib.h>

typedef void TmTask(guint index, gpointer data);

/* Runs the tasks numbered 0 to `count` - 1, and returns when all are done. They are shared among a
 * few threads if they have enough `items` to go through between them to make that worthwhile. */
void tm_run_tasks(TmTask *task, guint count, gsize items, gpointer data);
