/* What to run, the global collection flags, and how the run is going. */
#pragma once

#include "ui/widgets/runner.h"

#define TM_TYPE_RECORD_PAGE (tm_record_page_get_type())
G_DECLARE_FINAL_TYPE(TmRecordPage, tm_record_page, TM, RECORD_PAGE, AdwBin)

/* `state` remembers the last command, and may be NULL. */
GtkWidget *tm_record_page_new(TmWorkspace *workspace, TmRunner *runner, GSettings *state);

/* Whether the program can be started as typed. If not, it says why and focuses the field. */
gboolean tm_record_page_check(TmRecordPage *self);
