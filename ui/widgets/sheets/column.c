#include "ui/widgets/sheets/column.h"

#define MAX_WIDTH 920

struct _TmColumn {
  AdwBin parent_instance;
  AdwClamp *clamp;
};

static void add_child(GtkBuildable *column, GtkBuilder *builder, GObject *child, const char *type)
{
  adw_clamp_set_child(TM_COLUMN(column)->clamp, GTK_WIDGET(child));
  gtk_widget_add_css_class(GTK_WIDGET(child), "column-content");
}

static void init_buildable(GtkBuildableIface *interface)
{
  interface->add_child = add_child;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TmColumn, tm_column, ADW_TYPE_BIN,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, init_buildable))

static void tm_column_class_init(TmColumnClass *class)
{
}

static void tm_column_init(TmColumn *self)
{
  self->clamp = g_object_new(ADW_TYPE_CLAMP, "maximum-size", MAX_WIDTH, "tightening-threshold",
                             MAX_WIDTH, NULL);
  GtkWidget *viewport =
      g_object_new(GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", self->clamp, NULL);
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "child",
                                                viewport, NULL));
}
