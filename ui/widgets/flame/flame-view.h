/* The flame graph, with its pointer and keyboard handling. */
#pragma once

#include "chart/flame/flame.h"
#include "ui/widgets/matches.h"

#include <gtk/gtk.h>

/* Signals: "method-selected" (guint method), "matches-changed" (), "emptied" (), and
 * "menu-wanted" (TmSession *, guint method, double x, double y). */
#define TM_TYPE_FLAME_VIEW (tm_flame_view_get_type())
G_DECLARE_FINAL_TYPE(TmFlameView, tm_flame_view, TM, FLAME_VIEW, GtkWidget)

/* A `profile` of NULL empties it, but keeps the zoom. `search` is from tm_search_prepare(). */
void tm_flame_view_show(TmFlameView *self, TmProfile *profile, const char *search);

/* Shows it in other colours. Their data is borrowed until the view shows something else. */
void tm_flame_view_show_colored(TmFlameView *self, TmProfile *profile, TmFlameColors colors);

/* Selects a node of the profile's tree, and brings it into sight. */
void tm_flame_view_reveal(TmFlameView *self, guint32 node);

TmMatches tm_flame_view_get_matches(TmFlameView *self);
/* Selects and shows the next match, or with a `step` of -1 the previous. */
void tm_flame_view_step(TmFlameView *self, int step);

/* Empties it and forgets the zoom. */
void tm_flame_view_reset(TmFlameView *self);
