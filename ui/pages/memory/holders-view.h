/* Who holds the objects of one heap snapshot, or those that it gained over another. */
#pragma once

#include "analysis/memory/report.h"
#include "ui/pages/memory/snapshot-chooser.h"

#define TM_TYPE_HOLDERS_VIEW (tm_holders_view_get_type())
G_DECLARE_FINAL_TYPE(TmHoldersView, tm_holders_view, TM, HOLDERS_VIEW, GtkBox)

/* The page keeps `workspace` alive. */
void tm_holders_view_follow(TmHoldersView *self, TmWorkspace *workspace);

/* Offers the report's snapshots, and keeps what it has unpacked until another session opens. */
void tm_holders_view_take_verdict(TmHoldersView *self, const TmMemoryReport *report);

/* That, borrowed; or NULL. */
TmHeapPair *tm_holders_view_get_verdicts_pair(TmHoldersView *self);

TmSnapshotChooser *tm_holders_view_get_chooser(TmHoldersView *self);
