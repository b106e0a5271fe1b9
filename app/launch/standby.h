/* The launcher's side of format/standby.h. The file has a folder of its own, apart from those of
 * recordings, and a door that lasts as long as the program. */
#pragma once

#include <glib.h>

typedef struct TmStandby TmStandby;

TmStandby *tm_standby_new(GError **error);
void tm_standby_free(TmStandby *standby);

const char *tm_standby_get_folder(const TmStandby *standby);
const char *tm_standby_get_path(const TmStandby *standby);
const char *tm_standby_get_pass(const TmStandby *standby); /* NULL if it has no door */

/* Has the processes join the session in `folder`, and returns how many were asleep. `pass` is for
 * that folder's door, or NULL. Both must fit in a TmStandbyFile. */
guint tm_standby_open_session(TmStandby *standby, const char *folder, const char *pass);

/* No more processes join it. */
void tm_standby_close_session(TmStandby *standby);

/* Why a Ruby could not stand by, or NULL. */
GError *tm_standby_explain_refusal(const TmStandby *standby);

/* Deletes the folders of launchers that were killed. */
void tm_standby_sweep(void);
