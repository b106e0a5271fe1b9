#include "ui/pages/memory/memory-page.h"

#include "analysis/memory/report.h"
#include "core/memory-import.h"
#include "ui/pages/memory/holders-view.h"
#include "ui/pages/memory/memory-plot.h"
#include "ui/pages/memory/objects-view.h"
#include "ui/pages/memory/pane.h"
#include "ui/pages/memory/view-source.h"
#include "ui/widgets/gc/scope-controls.h"
#include "ui/widgets/gc/tool-bar.h"
#include "ui/widgets/sheets/column.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

/* In a lower page, tables get the chart's room too. */
#define HEIGHT_FOR_BOTH 520
#define CHART_SHARE 0.32
#define SUMMARY_ROWS 4 /* of each list; the other tabs have the rest */

#define TM_TYPE_MEMORY_PAGE (tm_memory_page_get_type())
G_DECLARE_FINAL_TYPE(TmMemoryPage, tm_memory_page, TM, MEMORY_PAGE, GtkBox)

struct _TmMemoryPage {
  GtkBox parent_instance;
  GtkLabel *verdict;
  AdwBin *view_place;
  TmScopeControls *processes;
  GtkPaned *halves;
  TmMemoryPlot *plot;
  GtkToggleButton *summary_tab, *objects_tab, *flame_tab, *holders_tab;
  GtkWidget *snapshot_button, *heap_button, *copy_button;
  TmPane *summary_pane;
  TmSheetView *summary;
  TmObjectsView *objects;
  TmHoldersView *holders;

  TmWorkspace *workspace;
  TmMemoryReport *report;
  int height;
  guint refit; /* an idle */
};

G_DEFINE_FINAL_TYPE(TmMemoryPage, tm_memory_page, GTK_TYPE_BOX)

static gboolean prepare(gpointer page, TmQuestion *question)
{
  TmHeapPair *known = tm_holders_view_get_verdicts_pair(TM_MEMORY_PAGE(page)->holders);
  question->details = known ? tm_heap_pair_ref(known) : NULL;
  if (TM_MEMORY_PAGE(page)->report && question->session->growing)
    question->title = NULL; /* the bar would cover the verdict at each refresh */
  return TRUE;
}

static gpointer judge(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_memory_report_renew(question->session, &question->scope, question->details, progress,
                                error);
}

static TmSheet *new_summary(TmMemoryReport *report)
{
  report->rows_shown = SUMMARY_ROWS;
  TmSheet *sheet = tm_sheet_new();
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", report->text);
  tm_memory_report_describe(report, TM_MEMORY_SHOW_SITES | TM_MEMORY_SHOW_HOLDERS, sheet);
  tm_memory_report_describe(report, TM_MEMORY_SHOW_FIGURES | TM_MEMORY_SHOW_NOTES, sheet);
  return sheet;
}

static void show_report(gpointer page, gpointer result, const GError *error)
{
  TmMemoryPage *self = page;
  g_clear_pointer(&self->report, tm_memory_report_free);
  TmMemoryReport *report = self->report = result;
  tm_set_caption(self->verdict, report ? report->title : "");
  tm_sheet_view_take(self->summary, report ? new_summary(report) : NULL);
  tm_pane_show_error(self->summary_pane, error);
  gtk_widget_set_sensitive(self->copy_button, report != NULL);
  if (report)
    tm_holders_view_take_verdict(self->holders, report);
}

static const TmQuerySteps REPORT = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
    .on_change = TM_REFRESH_AT_ONCE,
    .title = N_("Analysing…"),
    .prepare = prepare,
    .work = judge,
    .show = show_report,
    .free_details = (GDestroyNotify)tm_heap_pair_unref,
    .free_result = (GDestroyNotify)tm_memory_report_free,
};

static void show_line(TmMemoryPage *self, guint location)
{
  tm_view_location(GTK_WIDGET(self), self->workspace, self->report->session, location);
}

static void copy_report(TmMemoryPage *self)
{
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  tm_memory_report_describe(self->report, TM_MEMORY_SHOW_ALL, sheet);
  tm_copy_sheet(GTK_WIDGET(self), sheet, tm_sheet_print_text);
  tm_workspace_toast(self->workspace, "%s", _("Copied as text"));
}

static void mark_snapshots(TmMemoryPage *self)
{
  TmSnapshotChooser *chooser = tm_holders_view_get_chooser(self->holders);
  if (gtk_toggle_button_get_active(self->holders_tab))
    tm_memory_plot_mark(self->plot, tm_snapshot_chooser_get_row(chooser, TM_OLDER),
                        tm_snapshot_chooser_get_row(chooser, TM_NEWER));
  else
    tm_memory_plot_mark(self->plot, TM_NONE, TM_NONE);
}

static void show_parts(TmMemoryPage *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gboolean has_summary = gtk_toggle_button_get_active(self->summary_tab);
  gboolean has_flame = gtk_toggle_button_get_active(self->flame_tab);
  gboolean has_objects = has_flame || gtk_toggle_button_get_active(self->objects_tab);
  gboolean has_chart = session && !tm_session_is_heap_dump(session) &&
                       (has_summary || self->height >= HEIGHT_FOR_BOTH);
  if (has_objects)
    tm_objects_view_set_flame(self->objects, has_flame);
  gtk_widget_set_visible(GTK_WIDGET(self->plot), has_chart);
  gtk_widget_set_visible(GTK_WIDGET(self->view_place), has_chart);
  gtk_widget_set_visible(GTK_WIDGET(self->summary_pane), has_summary);
  gtk_widget_set_visible(GTK_WIDGET(self->objects), has_objects);
  gtk_widget_set_visible(GTK_WIDGET(self->holders),
                         gtk_toggle_button_get_active(self->holders_tab));
  mark_snapshots(self);
}

static void on_tab_toggled(TmMemoryPage *self, GtkToggleButton *tab)
{
  if (self->workspace && gtk_toggle_button_get_active(tab))
    show_parts(self);
}

static void refit(gpointer page)
{
  TmMemoryPage *self = page;
  self->refit = 0;
  gtk_paned_set_position(self->halves, (int)(self->height * CHART_SHARE));
  show_parts(self);
}

/* No widget may change its size while sizes are being given out. */
static void on_resize(TmMemoryPage *self, int width, int height)
{
  if (height != self->height && !self->refit)
    self->refit = g_idle_add_once(refit, self);
  self->height = height;
}

static void show_snapshot(TmMemoryPage *self, guint row)
{
  tm_snapshot_chooser_choose(tm_holders_view_get_chooser(self->holders), row);
  gtk_toggle_button_set_active(self->holders_tab, TRUE);
}

static const TmSettings *get_settings(TmMemoryPage *self)
{
  return tm_settings_store_get(tm_workspace_get_store(self->workspace));
}

static void turn_on_heap(TmMemoryPage *self)
{
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  settings->heap = TRUE;
  tm_workspace_change_settings(self->workspace, settings,
                               _("The next run will record objects and their holders"));
}

static void offer_more(TmMemoryPage *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_widget_set_visible(self->snapshot_button,
                         tm_runner_is_running(tm_workspace_get_runner(self->workspace)));
  gtk_widget_set_visible(self->heap_button,
                         session && !session->follows_objects && !get_settings(self)->heap);
}

static void on_session_changed(TmMemoryPage *self, gboolean reloaded)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gboolean is_recorded = session && session->recorded;
  gboolean has_tabs = is_recorded || (session && session->heap_snapshots->len > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->objects_tab), is_recorded);
  gtk_widget_set_visible(GTK_WIDGET(self->flame_tab), is_recorded);
  gtk_widget_set_visible(GTK_WIDGET(self->holders_tab), has_tabs);
  if (!reloaded && !is_recorded)
    gtk_toggle_button_set_active(self->summary_tab, TRUE);
  offer_more(self);
  show_parts(self);
}

static void take_focus(GtkWidget *widget, const char *name, GVariant *parameter)
{
  TmMemoryPage *self = TM_MEMORY_PAGE(widget);
  gtk_widget_child_focus(GTK_WIDGET(self->halves), GTK_DIR_TAB_FORWARD);
}

GtkWidget *tm_memory_page_new(TmWorkspace *workspace)
{
  TmMemoryPage *self = g_object_new(TM_TYPE_MEMORY_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_scope_controls_offer_only_processes(self->processes);
  tm_scope_controls_set_workspace(self->processes, workspace);
  adw_bin_set_child(self->view_place, tm_memory_plot_follow(self->plot, workspace));
  tm_objects_view_follow(self->objects, workspace);
  tm_holders_view_follow(self->holders, workspace);
  g_signal_connect_object(tm_holders_view_get_chooser(self->holders), "changed",
                          G_CALLBACK(mark_snapshots), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(tm_workspace_get_runner(workspace), "changed", G_CALLBACK(offer_more),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tm_workspace_get_store(workspace), "changed", G_CALLBACK(offer_more),
                          self, G_CONNECT_SWAPPED);
  tm_pane_attach_query(self->summary_pane, GTK_WIDGET(self), workspace, &REPORT);
  return GTK_WIDGET(self);
}

static void tm_memory_page_dispose(GObject *object)
{
  g_clear_handle_id(&TM_MEMORY_PAGE(object)->refit, g_source_remove);
  G_OBJECT_CLASS(tm_memory_page_parent_class)->dispose(object);
}

static void tm_memory_page_finalize(GObject *object)
{
  g_clear_pointer(&TM_MEMORY_PAGE(object)->report, tm_memory_report_free);
  g_object_unref(TM_MEMORY_PAGE(object)->workspace);
  G_OBJECT_CLASS(tm_memory_page_parent_class)->finalize(object);
}

static void tm_memory_page_class_init(TmMemoryPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_memory_page_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_memory_page_finalize;
  const GType parts[] = {TM_TYPE_COLUMN,       TM_TYPE_HOLDERS_VIEW, TM_TYPE_MEMORY_PLOT,
                         TM_TYPE_OBJECTS_VIEW, TM_TYPE_PANE,         TM_TYPE_SCOPE_CONTROLS,
                         TM_TYPE_SHEET_VIEW,   TM_TYPE_TOOL_BAR};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    g_type_ensure(parts[i]);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/memory-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, verdict);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, view_place);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, processes);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, halves);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, plot);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, summary_tab);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, objects_tab);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, flame_tab);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, holders_tab);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, snapshot_button);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, heap_button);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, copy_button);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, summary_pane);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, summary);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, objects);
  gtk_widget_class_bind_template_child(widget_class, TmMemoryPage, holders);
  gtk_widget_class_bind_template_callback(widget_class, copy_report);
  gtk_widget_class_bind_template_callback(widget_class, on_resize);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_toggled);
  gtk_widget_class_bind_template_callback(widget_class, show_line);
  gtk_widget_class_bind_template_callback(widget_class, show_snapshot);
  gtk_widget_class_bind_template_callback(widget_class, turn_on_heap);
  gtk_widget_class_install_action(widget_class, "page.take-focus", NULL, take_focus);
}

static void tm_memory_page_init(TmMemoryPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
