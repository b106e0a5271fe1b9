#include "ui/pages/timeline/timeline-page.h"

#include "chart/timeline/wording.h"
#include "ui/pages/timeline/legend.h"
#include "ui/widgets/gc/collection-details.h"
#include "ui/widgets/gc/range-figures.h"
#include "ui/widgets/gc/scope-controls.h"
#include "ui/widgets/gc/tool-bar.h"

#define TM_TYPE_TIMELINE_PAGE (tm_timeline_page_get_type())
G_DECLARE_FINAL_TYPE(TmTimelinePage, tm_timeline_page, TM, TIMELINE_PAGE, AdwBin)

struct _TmTimelinePage {
  AdwBin parent_instance;
  GtkStack *states;
  TmTimelineChart *chart;
  GtkWidget *layout_choice, *x_choice;
  TmLegend *legend;
  GtkScrollbar *scrollbar, *track_scrollbar;
  GtkWidget *notes_row, *record;
  GtkLabel *notes;
  TmScopeControls *scope_controls;
  TmRangeFigures *figures;
  TmCollectionDetails *details;
};

G_DEFINE_FINAL_TYPE(TmTimelinePage, tm_timeline_page, ADW_TYPE_BIN)

static void on_indexed(TmTimelinePage *self)
{
  const TmTimeline *timeline = tm_timeline_chart_get_timeline(self->chart);
  g_auto(GStrv) notes = timeline ? tm_timeline_notes(timeline) : NULL;
  g_autofree char *text = notes ? g_strjoinv(" ", notes) : g_strdup("");
  gtk_label_set_text(self->notes, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->notes), text);
  gtk_widget_set_visible(self->notes_row, *text != '\0');
  gtk_widget_set_visible(self->record, timeline && tm_timeline_lacks_wall(timeline));
  if (timeline)
    gtk_widget_set_visible(self->layout_choice, timeline->map.has_phases);
}

static void on_session_changed(TmTimelinePage *self, gboolean reloaded, TmWorkspace *workspace)
{
  const TmSession *session = tm_workspace_get_session(workspace);
  gtk_stack_set_visible_child_name(self->states,
                                   session && !session->has_gc_data ? "no-data" : "chart");
  gtk_widget_set_visible(self->x_choice, !session || session->clock != TM_CLOCK_ORDER);
}

static void on_stacked_toggled(TmTimelinePage *self, GtkToggleButton *button)
{
  tm_timeline_chart_set_layout(self->chart, gtk_toggle_button_get_active(button) ? TM_LAYOUT_STACKED
                                                                                 : TM_LAYOUT_LANES);
}

static void on_numbers_toggled(TmTimelinePage *self, GtkToggleButton *button)
{
  tm_timeline_chart_set_by_number(self->chart, gtk_toggle_button_get_active(button));
}

static void on_log_toggled(TmTimelinePage *self, GtkToggleButton *button)
{
  tm_timeline_chart_set_logarithmic(self->chart, gtk_toggle_button_get_active(button));
}

/* The bar keeps its room while unneeded, so that zooming does not move the chart. */
static void on_range_changed(TmTimelinePage *self, GtkAdjustment *adjustment)
{
  gboolean needed = gtk_adjustment_get_page_size(adjustment) < 1;
  gtk_widget_set_opacity(GTK_WIDGET(self->scrollbar), needed);
  gtk_widget_set_sensitive(GTK_WIDGET(self->scrollbar), needed);
}

static void on_tracks_changed(TmTimelinePage *self, GtkAdjustment *adjustment)
{
  gtk_widget_set_visible(GTK_WIDGET(self->track_scrollbar),
                         gtk_adjustment_get_page_size(adjustment) <
                             gtk_adjustment_get_upper(adjustment));
}

static void on_zoom_to_chosen(TmTimelinePage *self)
{
  g_action_group_activate_action(tm_timeline_chart_get_actions(self->chart), "zoom-chosen", NULL);
}

static void on_details_closed(TmTimelinePage *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->chart));
}

static void take_focus(GtkWidget *page, const char *action, GVariant *parameter)
{
  TmTimelinePage *self = TM_TIMELINE_PAGE(page);
  if (gtk_widget_get_mapped(GTK_WIDGET(self->chart)))
    gtk_widget_grab_focus(GTK_WIDGET(self->chart));
}

GtkWidget *tm_timeline_page_new(TmWorkspace *workspace)
{
  TmTimelinePage *self = g_object_new(TM_TYPE_TIMELINE_PAGE, NULL);
  tm_timeline_chart_set_workspace(self->chart, workspace);
  tm_scope_controls_set_workspace(self->scope_controls, workspace);
  tm_range_figures_set_workspace(self->figures, workspace, FALSE);
  tm_collection_details_set_workspace(self->details, workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_timeline_page_class_init(TmTimelinePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_install_action(widget_class, "page.take-focus", NULL, take_focus);
  g_type_ensure(TM_TYPE_TIMELINE_CHART);
  g_type_ensure(TM_TYPE_LEGEND);
  g_type_ensure(TM_TYPE_TOOL_BAR);
  g_type_ensure(TM_TYPE_SCOPE_CONTROLS);
  g_type_ensure(TM_TYPE_RANGE_FIGURES);
  g_type_ensure(TM_TYPE_COLLECTION_DETAILS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/timeline-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, states);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, chart);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, x_choice);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, layout_choice);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, notes_row);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, record);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, legend);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, scrollbar);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, track_scrollbar);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, notes);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, scope_controls);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, figures);
  gtk_widget_class_bind_template_child(widget_class, TmTimelinePage, details);
  gtk_widget_class_bind_template_callback(widget_class, on_indexed);
  gtk_widget_class_bind_template_callback(widget_class, on_stacked_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_numbers_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_log_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom_to_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_details_closed);
}

static void tm_timeline_page_init(TmTimelinePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "timeline",
                                 tm_timeline_chart_get_actions(self->chart));
  tm_legend_set_chart(self->legend, self->chart);

  GtkAdjustment *adjustment = tm_timeline_chart_get_adjustment(self->chart);
  gtk_scrollbar_set_adjustment(self->scrollbar, adjustment);
  g_signal_connect_object(adjustment, "changed", G_CALLBACK(on_range_changed), self,
                          G_CONNECT_SWAPPED);
  on_range_changed(self, adjustment);

  GtkAdjustment *tracks = tm_timeline_chart_get_track_adjustment(self->chart);
  gtk_scrollbar_set_adjustment(self->track_scrollbar, tracks);
  g_signal_connect_object(tracks, "changed", G_CALLBACK(on_tracks_changed), self,
                          G_CONNECT_SWAPPED);
}
