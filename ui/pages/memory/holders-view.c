#include "ui/pages/memory/holders-view.h"

#include "ui/pages/memory/heap-list.h"
#include "ui/pages/memory/pane.h"
#include "ui/pages/memory/view-source.h"
#include "ui/widgets/choice-list.h"
#include "ui/widgets/gc/tool-bar.h"

#include <glib/gi18n.h>

struct _TmHoldersView {
  GtkBox parent_instance;
  GtkWidget *tools;
  TmSnapshotChooser *chooser;
  AdwBin *grouping_place;
  GtkDropDown *groupings;
  GtkEditable *search;
  GtkMenuButton *sort;
  TmPane *pane;
  TmHeapList *list;
  GtkLabel *caption;

  TmWorkspace *workspace;
  TmQuery *query;
  /* These are kept while the view is hidden, since they are dear and hold no session. */
  TmHeapPair *answer, *verdicts;
  gboolean is_shown; /* `answer` is of the chosen snapshots, and listed */
};

G_DEFINE_FINAL_TYPE(TmHoldersView, tm_holders_view, GTK_TYPE_BOX)

static void follow_selection(TmHoldersView *self)
{
  const TmHeapLine *line = tm_heap_list_get_selected(self->list);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "holders.source", line && line->file);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "holders.copy-path", line && line->path);
  g_autofree char *sum = self->is_shown ? tm_heap_ranking_sum_up(self->answer->ranking) : NULL;
  g_autofree char *about = line ? tm_heap_line_explain(line) : NULL;
  g_autofree char *caption = g_strjoin("  ", sum, about, NULL);
  tm_set_caption(self->caption, caption);
  gtk_widget_set_visible(GTK_WIDGET(self->caption), self->is_shown);
}

static const char *explain_no_lines(TmHoldersView *self, TmHeapGrouping grouping)
{
  if (grouping == TM_HEAP_BY_SITE && self->answer->ranking->sites->len == 0)
    return _("This heap does not say which lines made its objects. A recording does with the Heap "
             "flag, and a heap dump after ObjectSpace.trace_object_allocations_start.");
  if (*gtk_editable_get_text(self->search))
    return _("No row matches.");
  return self->answer->ranking->is_comparison ? _("No holder grew between these two.")
                                              : _("Nothing here says what holds the objects.");
}

static void fill(TmHoldersView *self)
{
  TmHeapGrouping grouping = gtk_drop_down_get_selected(self->groupings);
  guint n_lines = tm_heap_list_show(self->list, self->is_shown ? self->answer->ranking : NULL,
                                    grouping, gtk_editable_get_text(self->search));
  gtk_widget_set_sensitive(GTK_WIDGET(self->search), grouping != TM_HEAP_BY_PATH);
  if (self->is_shown)
    tm_pane_say(self->pane, n_lines == 0 ? explain_no_lines(self, grouping) : NULL);
}

static void set_shown(TmHoldersView *self, gboolean is_shown)
{
  if (self->is_shown == is_shown && is_shown)
    return;
  self->is_shown = is_shown;
  tm_pane_say(self->pane, NULL);
  fill(self);
}

static const char *explain_no_snapshot(TmHoldersView *self, const TmSession *session)
{
  if (session->heap_snapshots->len > 0)
    return _("This process has no heap snapshot.");
  if (tm_runner_is_running(tm_workspace_get_runner(self->workspace)))
    return _("There is no heap snapshot yet. Press Take Heap Snapshot now, and again once memory "
             "has grown, to see what holds the new objects.");
  return _("This session has no heap snapshot. Record with the Heap flag, or press Take Heap "
           "Snapshot while recording, to see what holds the objects.");
}

static void show_answer(gpointer view, gpointer result, const GError *error)
{
  TmHoldersView *self = view;
  set_shown(self, FALSE);
  if (error)
    tm_pane_show_error(self->pane, error);
  if (!result)
    return;
  g_clear_pointer(&self->answer, tm_heap_pair_unref);
  self->answer = result;
  set_shown(self, TRUE);
}

static gboolean make_wish(gpointer view, TmQuestion *question)
{
  TmHoldersView *self = view;
  const TmSession *session = question->session;
  guint32 older = tm_snapshot_chooser_get_row(self->chooser, TM_OLDER);
  guint32 newer = tm_snapshot_chooser_get_row(self->chooser, TM_NEWER);
  gtk_widget_set_visible(self->tools, session->heap_snapshots->len > 0);
  if (newer == TM_NONE) {
    set_shown(self, FALSE);
    tm_pane_say(self->pane, explain_no_snapshot(self, session));
    return FALSE;
  }
  if (tm_heap_pair_is_of(self->verdicts, session, older, newer) &&
      !tm_heap_pair_is_of(self->answer, session, older, newer))
    show_answer(self, tm_heap_pair_ref(self->verdicts), NULL);
  set_shown(self, tm_heap_pair_is_of(self->answer, session, older, newer));
  if (!self->is_shown)
    question->details = g_memdup2((guint32[TM_N_SIDES]){older, newer}, sizeof(guint32[TM_N_SIDES]));
  return !self->is_shown;
}

static gpointer work(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const guint32 *rows = question->details;
  return tm_heap_pair_get(question->session, rows[TM_OLDER], rows[TM_NEWER], NULL, progress, error);
}

static const TmQuerySteps HOLDERS = {
    .watched = TM_WATCH_SESSION,
    .title = N_("Finding holders…"),
    .prepare = make_wish,
    .work = work,
    .show = show_answer,
    .free_details = g_free,
    .free_result = (GDestroyNotify)tm_heap_pair_unref,
};

static void on_snapshots_chosen(TmHoldersView *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static void end_search(TmHoldersView *self)
{
  gtk_editable_set_text(self->search, "");
}

static void on_session_changed(TmHoldersView *self, gboolean reloaded)
{
  if (reloaded)
    return;
  set_shown(self, FALSE);
  g_clear_pointer(&self->answer, tm_heap_pair_unref);
  g_clear_pointer(&self->verdicts, tm_heap_pair_unref);
  tm_heap_list_reset(self->list);
  end_search(self);
}

static void view_source(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmHoldersView *self = TM_HOLDERS_VIEW(widget);
  const TmHeapLine *line = tm_heap_list_get_selected(self->list);
  tm_view_file_line(widget, self->workspace, line->file, line->line);
}

static void copy_path(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget),
                         tm_heap_list_get_selected(TM_HOLDERS_VIEW(widget)->list)->path);
}

static void start_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(TM_HOLDERS_VIEW(widget)->search));
}

void tm_holders_view_follow(TmHoldersView *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  tm_snapshot_chooser_follow(self->chooser, workspace);
  self->query = tm_pane_attach_query(self->pane, GTK_WIDGET(self), workspace, &HOLDERS);
}

void tm_holders_view_take_verdict(TmHoldersView *self, const TmMemoryReport *report)
{
  if (report->heaps) {
    g_clear_pointer(&self->verdicts, tm_heap_pair_unref);
    self->verdicts = tm_heap_pair_ref(report->heaps);
  }
  tm_snapshot_chooser_suggest(self->chooser, report->session, report->older, report->newer);
}

TmHeapPair *tm_holders_view_get_verdicts_pair(TmHoldersView *self)
{
  return self->verdicts;
}

TmSnapshotChooser *tm_holders_view_get_chooser(TmHoldersView *self)
{
  return self->chooser;
}

static void tm_holders_view_finalize(GObject *object)
{
  g_clear_pointer(&TM_HOLDERS_VIEW(object)->answer, tm_heap_pair_unref);
  g_clear_pointer(&TM_HOLDERS_VIEW(object)->verdicts, tm_heap_pair_unref);
  G_OBJECT_CLASS(tm_holders_view_parent_class)->finalize(object);
}

static void tm_holders_view_class_init(TmHoldersViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_holders_view_finalize;
  g_type_ensure(TM_TYPE_HEAP_LIST);
  g_type_ensure(TM_TYPE_PANE);
  g_type_ensure(TM_TYPE_SNAPSHOT_CHOOSER);
  g_type_ensure(TM_TYPE_TOOL_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/holders-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, tools);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, chooser);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, grouping_place);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, search);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, sort);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, pane);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, list);
  gtk_widget_class_bind_template_child(widget_class, TmHoldersView, caption);
  gtk_widget_class_bind_template_callback(widget_class, fill);
  gtk_widget_class_bind_template_callback(widget_class, end_search);
  gtk_widget_class_bind_template_callback(widget_class, follow_selection);
  gtk_widget_class_bind_template_callback(widget_class, on_snapshots_chosen);
  gtk_widget_class_install_action(widget_class, "holders.source", NULL, view_source);
  gtk_widget_class_install_action(widget_class, "holders.copy-path", NULL, copy_path);
  gtk_widget_class_install_action(widget_class, "holders.search", NULL, start_search);
}

static void tm_holders_view_init(TmHoldersView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->groupings = tm_choice_list_new(_("Group By"));
  g_autoptr(GPtrArray) titles = g_ptr_array_new();
  for (TmHeapGrouping grouping = 0; grouping < TM_N_HEAP_GROUPINGS; grouping++)
    g_ptr_array_add(titles, (gpointer)tm_heap_grouping_title(grouping));
  tm_choice_list_fill(self->groupings, titles, TM_HEAP_BY_HOLDER, 0);
  g_signal_connect_swapped(self->groupings, "notify::selected", G_CALLBACK(fill), self);
  adw_bin_set_child(self->grouping_place, GTK_WIDGET(self->groupings));
  tm_heap_list_offer_order(self->list, self->sort);
  follow_selection(self);
}
