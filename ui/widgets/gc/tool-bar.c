#include "ui/widgets/gc/tool-bar.h"

#include <glib/gi18n.h>

#define SPACING 8

typedef struct {
  GtkWidget *widget; /* owned */
  gboolean at_end;
  gboolean fits; /* at the latest allocation */
} Item;

struct _TmToolBar {
  GtkWidget parent_instance;
  GArray *items;
  GtkWidget *more, *overflow; /* the menu button, and the box in its popover */
  guint move;                 /* an idle source */
};

static void init_buildable(GtkBuildableIface *iface);
G_DEFINE_FINAL_TYPE_WITH_CODE(TmToolBar, tm_tool_bar, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, init_buildable))

static Item *item_at(TmToolBar *self, guint index)
{
  return &g_array_index(self->items, Item, index);
}

/* With the space after it, unless it is hidden or empty. */
static int room_for(GtkWidget *widget)
{
  int width = 0;
  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &width, NULL, NULL);
  return width > 0 ? width + SPACING : 0;
}

static int room_for_all(TmToolBar *self)
{
  int room = 0;
  for (guint i = 0; i < self->items->len; i++)
    room += room_for(item_at(self, i)->widget);
  return room;
}

static gboolean is_in_row(TmToolBar *self, const Item *item)
{
  return gtk_widget_get_parent(item->widget) == GTK_WIDGET(self);
}

/* No widget may change its parent while sizes are being allocated. */
static void move_items(gpointer data)
{
  TmToolBar *self = data;
  GtkWidget *last_in_row = NULL, *last_in_popover = NULL;
  self->move = 0;
  for (guint i = 0; i < self->items->len; i++) {
    const Item *item = item_at(self, i);
    if (item->fits && !is_in_row(self, item)) {
      gtk_box_remove(GTK_BOX(self->overflow), item->widget);
      gtk_widget_insert_after(item->widget, GTK_WIDGET(self), last_in_row);
    } else if (!item->fits && is_in_row(self, item)) {
      gtk_widget_unparent(item->widget);
      gtk_box_insert_child_after(GTK_BOX(self->overflow), item->widget, last_in_popover);
    }
    *(item->fits ? &last_in_row : &last_in_popover) = item->widget;
  }
  gtk_widget_set_visible(self->more, last_in_popover != NULL);
}

/* Returns the room that is left. */
static int choose_items(TmToolBar *self, int room)
{
  if (room_for_all(self) > room)
    room -= room_for(self->more);
  for (guint i = 0; i < self->items->len; i++) {
    Item *item = item_at(self, i);
    int needed = room_for(item->widget);
    item->fits = needed <= MAX(room, 0);
    room -= item->fits ? needed : 0;
    if (item->fits != is_in_row(self, item) && !self->move)
      self->move = g_idle_add_once(move_items, self);
  }
  return room;
}

static void place(TmToolBar *self, GtkWidget *widget, int x, int height)
{
  int width = MAX(room_for(widget) - SPACING, 0);
  if (gtk_widget_get_direction(GTK_WIDGET(self)) == GTK_TEXT_DIR_RTL)
    x = gtk_widget_get_width(GTK_WIDGET(self)) - x - width;
  gtk_widget_size_allocate(widget, &(GtkAllocation){x, 0, width, height}, -1);
}

/* Returns where they end. */
static int place_side(TmToolBar *self, gboolean at_end, int x, int height)
{
  for (guint i = 0; i < self->items->len; i++) {
    const Item *item = item_at(self, i);
    if (item->at_end != at_end || !is_in_row(self, item))
      continue;
    gtk_widget_set_child_visible(item->widget, item->fits);
    if (item->fits) {
      place(self, item->widget, x, height);
      x += room_for(item->widget);
    }
  }
  return x;
}

static void tm_tool_bar_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TmToolBar *self = TM_TOOL_BAR(widget);
  int spare = choose_items(self, width + SPACING);
  place_side(self, TRUE, place_side(self, FALSE, 0, height) + spare, height);
  place(self, self->more, width + SPACING - room_for(self->more), height);
}

static void tm_tool_bar_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                int *minimum, int *natural, int *minimum_baseline,
                                int *natural_baseline)
{
  TmToolBar *self = TM_TOOL_BAR(widget);
  gtk_widget_measure(self->more, orientation, -1, NULL, minimum, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL) {
    *natural = MAX(*minimum, room_for_all(self) - SPACING);
    return;
  }
  for (guint i = 0; i < self->items->len; i++) {
    int height = 0;
    gtk_widget_measure(item_at(self, i)->widget, orientation, -1, NULL, &height, NULL, NULL);
    *minimum = MAX(*minimum, height);
  }
  *natural = *minimum;
}

static void add_child(GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                      const char *type)
{
  TmToolBar *self = TM_TOOL_BAR(buildable);
  GtkWidget *widget = GTK_WIDGET(g_object_ref_sink(child));
  Item item = {widget, gtk_widget_get_halign(widget) == GTK_ALIGN_END, TRUE};
  gtk_widget_set_halign(widget, GTK_ALIGN_START);
  gtk_widget_insert_before(widget, GTK_WIDGET(self), self->more);
  g_array_append_val(self->items, item);
}

static void init_buildable(GtkBuildableIface *iface)
{
  iface->add_child = add_child;
}

static void clear_item(gpointer item)
{
  g_object_unref(((Item *)item)->widget);
}

static void tm_tool_bar_dispose(GObject *object)
{
  TmToolBar *self = TM_TOOL_BAR(object);
  g_clear_handle_id(&self->move, g_source_remove);
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
    gtk_widget_unparent(child);
  g_clear_pointer(&self->items, g_array_unref);
  G_OBJECT_CLASS(tm_tool_bar_parent_class)->dispose(object);
}

static void tm_tool_bar_class_init(TmToolBarClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_tool_bar_dispose;
  GTK_WIDGET_CLASS(class)->measure = tm_tool_bar_measure;
  GTK_WIDGET_CLASS(class)->size_allocate = tm_tool_bar_size_allocate;
}

static void tm_tool_bar_init(TmToolBar *self)
{
  self->items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_array_set_clear_func(self->items, clear_item);
  self->overflow = gtk_box_new(GTK_ORIENTATION_VERTICAL, SPACING);
  gtk_widget_add_css_class(self->overflow, "more-tools");
  self->more = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "visible",
                            FALSE, "tooltip-text", _("More Controls"), "popover",
                            g_object_new(GTK_TYPE_POPOVER, "child", self->overflow, NULL), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->more), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("More Controls"), -1);
  gtk_widget_set_parent(self->more, GTK_WIDGET(self));
}
