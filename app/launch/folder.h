/* The private folder of one recording (see format/spool.h). Whoever has it open holds a lock on
 * it; one that nobody holds was abandoned, and has all that is needed to rebuild the session. */
#pragma once

#include "core/output-file.h"
#include "format/spool.h"
#include "launch/launch.h"

/* A signature, the SESSION frame, and the PAUSE frames. */
#define TM_HEAD_NAME "head"
#define TM_ABOUT_NAME "about"
#define TM_STANDBY_NAME "standby"   /* only in the folder of launch/standby.h */
#define TM_LEFT_OUT_NAME "left-out" /* the ids of processes that could not be attached to */
#define TM_OUTPUT_NAME "output"
/* A link to the session file, or a copy of what went to a pipe: the records that spools gave up. */
#define TM_WRITTEN_NAME "written"
#define TM_UNSAVED_NAME "session.tidemark"

typedef struct {
  char *path;
  int lock;
  TmControl *control;
  gint64 started_at; /* Unix time in microseconds; 0 in one that was claimed */
} TmFolder;

char *tm_folders_root(void);

TmFolder *tm_folder_create(const TmLaunch *launch, GError **error);

/* NULL if it is held, or is not a recording's folder. */
TmFolder *tm_folder_claim(const char *path);

char *tm_folder_file(const TmFolder *folder, const char *name);

/* Nanoseconds since the recording began. */
guint64 tm_folder_now(const TmFolder *folder);

void tm_folder_set_paused(TmFolder *folder, gboolean paused);

/* Deletes all but what an unsaved session needs. */
void tm_folder_trim(TmFolder *folder);

void tm_folder_delete(TmFolder *folder);
void tm_folder_free(TmFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFolder, tm_folder_free)

/* Takes the folder, and holds it until tm_unsaved_discard() is called on its session. */
void tm_unsaved_keep(TmFolder *folder);
