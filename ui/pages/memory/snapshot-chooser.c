#include "ui/pages/memory/snapshot-chooser.h"

#include "analysis/common.h"
#include "core/method-name.h"
#include "ui/widgets/choice-list.h"

#include <glib/gi18n.h>

/* Stands for a heap snapshot across reloads, in which its row may change. */
typedef struct {
  double time;
  guint32 process; /* TM_NONE for no snapshot */
} Key;

struct _TmSnapshotChooser {
  GtkBox parent_instance;
  GtkDropDown *lists[TM_N_SIDES]; /* the older's first item is for none */
  GtkWidget *since;
  TmWorkspace *workspace;
  Key keys[TM_N_SIDES];
  gboolean is_users; /* until the scope changes */
  gboolean filling;  /* the lists are being set, not used */
};

G_DEFINE_FINAL_TYPE(TmSnapshotChooser, tm_snapshot_chooser, GTK_TYPE_BOX)

static gboolean is_same(Key a, Key b)
{
  return a.process == b.process && a.time == b.time;
}

static Key key_of(const TmSession *session, guint32 row)
{
  if (row == TM_NONE)
    return (Key){0, TM_NONE};
  const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
  return (Key){snapshot->time, snapshot->process};
}

static guint32 row_of(Key key, const TmSession *session)
{
  for (guint32 row = 0; session && row < session->heap_snapshots->len; row++)
    if (is_same(key, key_of(session, row)))
      return row;
  return TM_NONE;
}

static char *name_snapshot(const TmSession *session, guint32 row)
{
  const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
  if (snapshot->name)
    return tm_printable_text(snapshot->name);
  g_autoptr(TmWords) words = tm_words_new();
  const char *time = tm_words_value(words, snapshot->time, TM_UNIT_INSTANT);
  if (session->processes->len == 1)
    return g_strdup(time);
  return g_strdup_printf("%s (%s)", time,
                         tm_words_take(words, tm_name_process(session, snapshot->process)));
}

static void fill_lists(TmSnapshotChooser *self, const TmSession *session, const guint32 *rows)
{
  self->filling = TRUE;
  for (int side = 0; side < TM_N_SIDES; side++) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (side == TM_OLDER)
      g_ptr_array_add(names, g_strdup(C_("no heap snapshot", "None")));
    guint first = names->len;
    for (guint32 row = 0; session && row < session->heap_snapshots->len; row++)
      g_ptr_array_add(names, name_snapshot(session, row));
    tm_choice_list_fill(self->lists[side], names, rows[side] == TM_NONE ? 0 : first + rows[side],
                        side == TM_OLDER ? 3 : 1);
  }
  gtk_widget_set_visible(self->since, gtk_widget_get_visible(GTK_WIDGET(self->lists[TM_OLDER])));
  self->filling = FALSE;
}

static void set_rows(TmSnapshotChooser *self, guint32 older, guint32 newer)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const guint32 rows[TM_N_SIDES] = {older == newer ? TM_NONE : older, newer};
  gboolean changed = FALSE;
  for (int side = 0; side < TM_N_SIDES; side++) {
    Key key = key_of(session, rows[side]);
    changed |= !is_same(key, self->keys[side]);
    self->keys[side] = key;
  }
  fill_lists(self, session, rows);
  if (changed)
    g_signal_emit_by_name(self, "changed");
}

/* The first of its process, from `from` on; itself if there is no other. */
static guint32 find_first(const TmSession *session, guint32 newer, double from)
{
  const TmHeapSnapshot *last = tm_session_heap_snapshot(session, newer);
  for (guint32 row = 0; row < newer; row++) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    if (snapshot->process == last->process && snapshot->time >= from)
      return row;
  }
  return newer;
}

/* Of the scope's process: the last before the range ends, or else the first. */
static guint32 find_latest(const TmSession *session, const TmScope *scope)
{
  guint32 latest = TM_NONE;
  for (guint32 row = 0; session && row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    if ((scope->process == TM_NONE || scope->process == snapshot->process) &&
        (latest == TM_NONE || snapshot->time <= scope->to))
      latest = row;
  }
  return latest;
}

static void choose_latest(TmSnapshotChooser *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmScope *scope = tm_workspace_get_scope(self->workspace);
  guint32 latest = find_latest(session, scope);
  set_rows(self, latest == TM_NONE ? TM_NONE : find_first(session, latest, scope->from), latest);
}

/* A new verdict follows. */
static void on_scope_changed(TmSnapshotChooser *self)
{
  self->is_users = FALSE;
}

static void on_session_changed(TmSnapshotChooser *self, gboolean reloaded)
{
  self->is_users &= reloaded;
  if (reloaded)
    set_rows(self, tm_snapshot_chooser_get_row(self, TM_OLDER),
             tm_snapshot_chooser_get_row(self, TM_NEWER));
  else
    choose_latest(self);
}

void tm_snapshot_chooser_suggest(TmSnapshotChooser *self, const TmSession *session, guint32 older,
                                 guint32 newer)
{
  const TmSession *shown = tm_workspace_get_session(self->workspace);
  if (self->is_users)
    return;
  if (newer == TM_NONE)
    choose_latest(self);
  else
    set_rows(self, row_of(key_of(session, older), shown), row_of(key_of(session, newer), shown));
}

void tm_snapshot_chooser_choose(TmSnapshotChooser *self, guint32 row)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  if (row >= session->heap_snapshots->len)
    return;
  guint32 older = row_of(self->keys[TM_OLDER], session);
  if (older != TM_NONE &&
      (older >= row || self->keys[TM_OLDER].process != key_of(session, row).process))
    older = find_first(session, row, -INFINITY);
  self->is_users = TRUE;
  set_rows(self, older, row);
}

static void on_chosen(TmSnapshotChooser *self, GParamSpec *property, GtkDropDown *list)
{
  if (self->filling)
    return;
  guint selected = gtk_drop_down_get_selected(list);
  self->is_users = TRUE;
  if (list == self->lists[TM_NEWER])
    tm_snapshot_chooser_choose(self, selected);
  else if (selected != GTK_INVALID_LIST_POSITION)
    set_rows(self, selected == 0 ? TM_NONE : selected - 1,
             gtk_drop_down_get_selected(self->lists[TM_NEWER]));
}

guint32 tm_snapshot_chooser_get_row(TmSnapshotChooser *self, int side)
{
  return row_of(self->keys[side], tm_workspace_get_session(self->workspace));
}

void tm_snapshot_chooser_follow(TmSnapshotChooser *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
}

static void tm_snapshot_chooser_class_init(TmSnapshotChooserClass *class)
{
  g_signal_new("changed", TM_TYPE_SNAPSHOT_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_snapshot_chooser_init(TmSnapshotChooser *self)
{
  self->lists[TM_NEWER] = tm_choice_list_new(_("Heap Snapshot"));
  self->lists[TM_OLDER] = tm_choice_list_new(_("Earlier Heap Snapshot"));
  /* Translators: between two heap snapshots, the second of which is the earlier. */
  self->since = gtk_label_new(_("against"));
  gtk_box_set_spacing(GTK_BOX(self), 6);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->lists[TM_NEWER]));
  gtk_box_append(GTK_BOX(self), self->since);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->lists[TM_OLDER]));
  for (int side = 0; side < TM_N_SIDES; side++) {
    self->keys[side].process = TM_NONE;
    g_signal_connect_swapped(self->lists[side], "notify::selected", G_CALLBACK(on_chosen), self);
  }
}
