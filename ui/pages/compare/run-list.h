/* The runs on one side of a comparison, with the means to add and remove them. */
#pragma once

#include "ui/widgets/job.h"
#include "ui/widgets/workspace.h"

typedef struct {
  char *name;
  char *path; /* NULL if it has no file */
  TmSession *session;
} TmListedRun;

/* Signal: "changed" () */
#define TM_TYPE_RUN_LIST (tm_run_list_get_type())
G_DECLARE_FINAL_TYPE(TmRunList, tm_run_list, TM, RUN_LIST, GtkBox)

/* Its words are translated, and live for ever. */
typedef struct {
  const char *title, *add_files, *add_session;
} TmRunListWords;

void tm_run_list_set_up(TmRunList *self, TmWorkspace *workspace, TmRunListWords words);

/* A new array of references to TmListedRun, which any thread may read and release. */
GPtrArray *tm_run_list_copy(TmRunList *self);

/* Takes over such an array. */
void tm_run_list_replace(TmRunList *self, GPtrArray *runs);
