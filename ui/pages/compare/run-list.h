/* The runs on one side of a comparison, with the means to add and remove them. */
#pragma once

#include "ui/widgets/job.h"
#include "ui/widgets/workspace.h"

typedef struct {
  char *name;
  char *path; /* NULL if it has no file */
  TmSession *session;
} TmListedRun;

/* Signals: "changed" (), and before that "edited" () if the user made the change here. */
#define TM_TYPE_RUN_LIST (tm_run_list_get_type())
G_DECLARE_FINAL_TYPE(TmRunList, tm_run_list, TM, RUN_LIST, GtkBox)

/* `add_name` is the Add button's accessible name. */
void tm_run_list_set_up(TmRunList *self, TmWorkspace *workspace, const char *title,
                        const char *add_name);

/* Empties the list, and opens that file into it. */
void tm_run_list_show_file(TmRunList *self, const char *path);

gboolean tm_run_list_is_loading(TmRunList *self);

/* A new array of references to TmListedRun, which any thread may read and release. */
GPtrArray *tm_run_list_copy(TmRunList *self);

/* Takes over such an array. */
void tm_run_list_replace(TmRunList *self, GPtrArray *runs);
