#include "ui/pages/requests/label-view.h"

#include "analysis/common.h"
#include "analysis/latency/columns.h"
#include "analysis/latency/describe.h"
#include "core/method-name.h"
#include "ui/pages/requests/plot-view.h"
#include "ui/pages/requests/request-view.h"
#include "ui/pages/requests/sheet-links.h"
#include "ui/pages/requests/slowest-table.h"
#include "ui/widgets/request-actions.h"
#include "ui/widgets/sheets/column.h"

#include <glib/gi18n.h>

typedef enum {
  VIEW_LATENCY, /* in a wide window it is always there, beside one of the others */
  VIEW_CONTRAST,
  VIEW_REQUEST,
  N_VIEWS,
} View;

struct _TmLabelView {
  GtkBox parent_instance;
  GtkLabel *name;
  GtkWidget *latency_tab, *contrast_tab, *request_tab, *methods_button, *collect_button;
  AdwLeaflet *halves;
  GtkWidget *latency_half, *sheets_half, *contrast_column;
  TmPlotView *plot;
  TmSlowestTable *slowest;
  TmSheetView *contrast;
  TmRequestView *request;

  TmWorkspace *workspace; /* the page keeps it alive */
  const TmRequestsAnswer *answer;
  TmRequestChoice subject; /* its label */
  View view;
  guint fold_idle;
  gboolean choosing; /* the request is being chosen here */
};

G_DEFINE_FINAL_TYPE(TmLabelView, tm_label_view, GTK_TYPE_BOX)

static const TmRequestGroup *group_of(TmLabelView *self)
{
  return self->answer && self->answer->contrast ? self->answer->contrast->group : NULL;
}

static gboolean has_request(TmLabelView *self)
{
  return tm_workspace_get_focus(self->workspace).kind == TM_FOCUS_REQUEST;
}

static void arrange(TmLabelView *self)
{
  gboolean folded = adw_leaflet_get_folded(self->halves);
  if (self->view == VIEW_REQUEST && !has_request(self))
    self->view = VIEW_LATENCY;
  View shown = self->view == VIEW_LATENCY && !folded ? VIEW_CONTRAST : self->view;
  GtkWidget *tabs[N_VIEWS] = {self->latency_tab, self->contrast_tab, self->request_tab};
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(tabs[shown]), TRUE);
  gtk_widget_set_visible(self->latency_tab, folded);
  gtk_widget_set_sensitive(self->request_tab, has_request(self));
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self->latency_half),
                                 folded ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
  gtk_widget_set_visible(self->contrast_column, shown == VIEW_CONTRAST);
  gtk_widget_set_visible(GTK_WIDGET(self->request), shown == VIEW_REQUEST);
  if (folded) /* it also moves the keyboard there */
    adw_leaflet_set_visible_child(self->halves, self->view == VIEW_LATENCY ? self->latency_half
                                                                           : self->sheets_half);
}

static void arrange_after_fold(gpointer view)
{
  TM_LABEL_VIEW(view)->fold_idle = 0;
  arrange(view);
}

/* This comes in the middle of a layout, which must not be disturbed. */
static void on_folded(TmLabelView *self)
{
  if (!self->fold_idle)
    self->fold_idle = g_idle_add_once(arrange_after_fold, self);
}

static void switch_to(TmLabelView *self, View view)
{
  self->view = view;
  arrange(self);
}

static void on_tab_clicked(TmLabelView *self, GtkWidget *tab)
{
  switch_to(self, tab == self->latency_tab    ? VIEW_LATENCY
                  : tab == self->contrast_tab ? VIEW_CONTRAST
                                              : VIEW_REQUEST);
}

/* Laid out only once it is looked at. */
static void fill_contrast(TmLabelView *self)
{
  if (!group_of(self) || tm_sheet_view_get(self->contrast) ||
      !gtk_widget_get_mapped(GTK_WIDGET(self->contrast)))
    return;
  const TmContrast *contrast = self->answer->contrast;
  TmSheet *sheet = tm_sheet_new();
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", contrast->title);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", contrast->text);
  tm_contrast_describe(contrast, sheet);
  tm_sheet_add_notes(sheet, self->answer->groups->notes);
  tm_sheet_view_take(self->contrast, sheet);
}

static void mark_chosen(TmLabelView *self, gboolean reveal)
{
  const TmLatencyPlot *plot = self->answer ? self->answer->plot : NULL;
  TmFocus focus =
      tm_focus_carry(tm_workspace_get_session(self->workspace),
                     tm_workspace_get_focus(self->workspace), plot ? plot->groups->session : NULL);
  guint32 row = tm_focus_id(focus, TM_FOCUS_REQUEST);
  guint rank = plot ? tm_latency_plot_rank(plot, row) : TM_NONE;
  tm_plot_view_show(self->plot, plot, rank == TM_NONE ? TM_NONE : row);
  tm_slowest_table_show(self->slowest, plot, rank, reveal);
}

static void on_focus_changed(TmLabelView *self)
{
  gboolean would_hide_plot = self->choosing && adw_leaflet_get_folded(self->halves);
  if (!has_request(self) && gtk_widget_get_focus_child(GTK_WIDGET(self->request)))
    gtk_widget_grab_focus(self->contrast_tab);
  switch_to(self, has_request(self) && !would_hide_plot ? VIEW_REQUEST : self->view);
  mark_chosen(self, TRUE);
}

static char *collector_of(const TmRequestGroup *group)
{
  return group ? tm_request_collector_name(group->name, group->kind) : NULL;
}

void tm_label_view_show(TmLabelView *self, const TmRequestsAnswer *answer)
{
  self->answer = answer;
  const TmRequestGroup *group = group_of(self);
  g_autofree char *name = tm_printable_text(group ? group->name : "");
  g_autofree char *collector = collector_of(group);
  gboolean is_other = !g_str_equal(name, gtk_label_get_text(self->name));
  gtk_label_set_text(self->name, name);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), name);
  gtk_widget_set_sensitive(self->collect_button, collector != NULL);
  if (group) {
    self->subject = (TmRequestChoice){TRUE, group->label};
    tm_offer_methods(self->methods_button, answer->groups->session);
  }
  tm_sheet_view_take(self->contrast, NULL);
  fill_contrast(self);
  mark_chosen(self, is_other);
}

void tm_label_view_focus(TmLabelView *self)
{
  switch_to(self, VIEW_LATENCY);
  gtk_widget_grab_focus(GTK_WIDGET(self->plot));
}

static void on_request_chosen(TmLabelView *self, guint row)
{
  self->choosing = TRUE;
  tm_choose_request(self->workspace, self->answer ? self->answer->groups->session : NULL, row);
  self->choosing = FALSE;
}

static void on_request_activated(TmLabelView *self)
{
  if (!has_request(self))
    return;
  if (self->view == VIEW_REQUEST) {
    tm_request_view_show_on_timeline(self->request);
    return;
  }
  switch_to(self, VIEW_REQUEST);
  gtk_widget_child_focus(GTK_WIDGET(self->request), GTK_DIR_TAB_FORWARD);
}

static void show_methods(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmLabelView *self = TM_LABEL_VIEW(widget);
  const TmRequestGroup *group = group_of(self);
  if (!group)
    return;
  double slowest = g_str_has_suffix(action, "slowest") ? tm_round_slowest_share(group) : 0;
  tm_choose_requests(self->workspace, (TmRequestChoice){TRUE, group->label, slowest});
  tm_workspace_show_page(self->workspace, "methods");
}

static void collect_only(TmLabelView *self)
{
  g_autofree char *collector = collector_of(group_of(self));
  if (collector)
    tm_collect_only(self->workspace, collector);
}

void tm_label_view_follow(TmLabelView *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  tm_request_view_follow(self->request, workspace);
  tm_sheet_links_attach(self->contrast, workspace, &self->subject);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(on_focus_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(arrange), self,
                          G_CONNECT_SWAPPED);
  arrange(self);
}

static void tm_label_view_dispose(GObject *object)
{
  TmLabelView *self = TM_LABEL_VIEW(object);
  g_clear_handle_id(&self->fold_idle, g_source_remove);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->workspace), self);
  G_OBJECT_CLASS(tm_label_view_parent_class)->dispose(object);
}

static void tm_label_view_class_init(TmLabelViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_label_view_dispose;
  g_type_ensure(TM_TYPE_COLUMN);
  g_type_ensure(TM_TYPE_PLOT_VIEW);
  g_type_ensure(TM_TYPE_REQUEST_VIEW);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  g_type_ensure(TM_TYPE_SLOWEST_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/label-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, name);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, latency_tab);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, contrast_tab);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, request_tab);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, methods_button);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, collect_button);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, halves);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, latency_half);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, sheets_half);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, contrast_column);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, plot);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, slowest);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, contrast);
  gtk_widget_class_bind_template_child(widget_class, TmLabelView, request);
  gtk_widget_class_bind_template_callback(widget_class, on_folded);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_clicked);
  gtk_widget_class_bind_template_callback(widget_class, fill_contrast);
  gtk_widget_class_bind_template_callback(widget_class, on_request_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_request_activated);
  gtk_widget_class_bind_template_callback(widget_class, collect_only);
  gtk_widget_class_install_action(widget_class, "label.methods", NULL, show_methods);
  gtk_widget_class_install_action(widget_class, "label.methods-of-slowest", NULL, show_methods);
}

static void tm_label_view_init(TmLabelView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
