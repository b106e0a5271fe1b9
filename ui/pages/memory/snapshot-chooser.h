/* Chooses a heap snapshot, and perhaps an earlier one to compare it with. Until the user does, the
 * choice is that of the verdict, or else the latest in the scope. */
#pragma once

#include "core/heap-snapshot.h"
#include "ui/widgets/workspace.h"

enum {
  TM_OLDER,
  TM_NEWER,
  TM_N_SIDES
};

/* Signal: "changed" (). */
#define TM_TYPE_SNAPSHOT_CHOOSER (tm_snapshot_chooser_get_type())
G_DECLARE_FINAL_TYPE(TmSnapshotChooser, tm_snapshot_chooser, TM, SNAPSHOT_CHOOSER, GtkBox)

/* The page keeps `workspace` alive. */
void tm_snapshot_chooser_follow(TmSnapshotChooser *self, TmWorkspace *workspace);

/* The verdict's, as rows of `session`, which may be an earlier snapshot. */
void tm_snapshot_chooser_suggest(TmSnapshotChooser *self, const TmSession *session, guint32 older,
                                 guint32 newer);

/* Does what choosing that row in the first list does. */
void tm_snapshot_chooser_choose(TmSnapshotChooser *self, guint32 row);

/* A row of the workspace's session, or TM_NONE. */
guint32 tm_snapshot_chooser_get_row(TmSnapshotChooser *self, int side);
