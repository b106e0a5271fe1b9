#include "ui/pages/memory/pane.h"

#include <glib/gi18n.h>

struct _TmPane {
  AdwBin parent_instance;
  GtkOverlay *overlay;
  GtkWidget *notice, *again, *job;
  GtkLabel *message;
  TmQuery *query;
};

static void add_child(GtkBuildable *pane, GtkBuilder *builder, GObject *child, const char *type)
{
  gtk_overlay_set_child(TM_PANE(pane)->overlay, GTK_WIDGET(child));
}

static void init_buildable(GtkBuildableIface *interface)
{
  interface->add_child = add_child;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TmPane, tm_pane, ADW_TYPE_BIN,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, init_buildable))

TmQuery *tm_pane_attach_query(TmPane *self, GtkWidget *widget, TmWorkspace *workspace,
                              const TmQuerySteps *steps)
{
  return self->query = tm_query_attach(widget, workspace, TM_JOB(self->job), steps);
}

void tm_pane_say(TmPane *self, const char *message)
{
  gtk_label_set_text(self->message, message ? message : "");
  gtk_widget_set_visible(self->again, FALSE);
  gtk_widget_set_visible(self->notice, message != NULL);
  gtk_widget_set_visible(gtk_overlay_get_child(self->overlay), message == NULL);
}

void tm_pane_show_error(TmPane *self, const GError *error)
{
  gboolean is_cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  tm_pane_say(self, is_cancelled ? "" : error ? error->message : NULL);
  gtk_widget_set_visible(self->again, is_cancelled);
}

void tm_set_caption(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), text);
}

static void start_afresh(TmPane *self)
{
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static void tm_pane_class_init(TmPaneClass *class)
{
}

static void tm_pane_init(TmPane *self)
{
  self->message = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                               "width-chars", 40, "max-width-chars", 70, NULL);
  self->again =
      g_object_new(GTK_TYPE_BUTTON, "label", _("Analyse Again"), "halign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class(self->again, "pill");
  g_signal_connect_swapped(self->again, "clicked", G_CALLBACK(start_afresh), self);
  self->notice = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "halign",
                              GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "visible", FALSE, NULL);
  gtk_box_append(GTK_BOX(self->notice), GTK_WIDGET(self->message));
  gtk_box_append(GTK_BOX(self->notice), self->again);
  self->job = g_object_new(TM_TYPE_JOB, "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class(self->job, "background");

  self->overlay = g_object_new(GTK_TYPE_OVERLAY, "vexpand", TRUE, NULL);
  gtk_overlay_add_overlay(self->overlay, self->notice);
  gtk_overlay_add_overlay(self->overlay, self->job);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->overlay));
}
