#include "ui/widgets/rules/rule-drag.h"

#include "ui/widgets/rules/rule-actions.h"

enum {
  EDGE = 24, /* pixels from the top or bottom, within which the list scrolls */
  SCROLL_MS = 30,
};

/* The controllers are the list's and not the rows', which come and go as it scrolls. */
typedef struct {
  TmRuleList *list;
  const TmRuleContext *context;
  guint dragged;     /* the rule's id */
  GtkWidget *marked; /* weak; the row that shows where the drop would go */
  double y;          /* of the pointer, in the list */
  guint timer;
} Drag;

static GtkAdjustment *get_scrolling(Drag *self)
{
  GtkWidget *viewport = gtk_widget_get_parent(GTK_WIDGET(tm_rule_list_get_box(self->list)));
  return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(viewport));
}

static GdkContentProvider *prepare(Drag *self, double x, double y)
{
  GtkWidget *picked = gtk_widget_pick(GTK_WIDGET(self->list), x, y, GTK_PICK_DEFAULT);
  GtkWidget *row = picked ? gtk_widget_get_ancestor(picked, TM_TYPE_RULE_ROW) : NULL;
  if (!row || picked != tm_rule_editor_get_handle(tm_rule_row_fill(TM_RULE_ROW(row))))
    return NULL;
  self->dragged = tm_rule_row_get_id(TM_RULE_ROW(row));
  return gdk_content_provider_new_typed(G_TYPE_UINT, self->dragged);
}

static void begin(Drag *self, GdkDrag *drag)
{
  guint index = tm_rule_row_get_index(tm_rule_list_find(self->list, self->dragged));
  TmRule rule = tm_rule_get(tm_rule_context_settings(self->context), self->context->page, index);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", rule.text, "ellipsize",
                                  PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 40, NULL);
  gtk_widget_set_css_classes(label, (const char *[]){"monospace", "rule-drag-icon", NULL});
  gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), label);
  gdk_drag_set_hotspot(drag, -12, -12);
}

/* The row at the pointer, or the last one if it is beneath them all. */
static GtkWidget *find_target(Drag *self, gboolean *goes_below)
{
  GtkListBox *box = tm_rule_list_get_box(self->list);
  double y = self->y + gtk_adjustment_get_value(get_scrolling(self));
  GtkWidget *row = GTK_WIDGET(gtk_list_box_get_row_at_y(box, y));
  graphene_rect_t bounds;
  *goes_below = TRUE;
  if (row && gtk_widget_compute_bounds(row, GTK_WIDGET(box), &bounds)) {
    *goes_below = y > bounds.origin.y + bounds.size.height / 2;
    return row;
  }
  g_autoptr(GArray) shown = tm_rule_list_get_shown(self->list);
  int last = shown->len > 0 ? (int)g_array_index(shown, guint, shown->len - 1) : -1;
  return GTK_WIDGET(gtk_list_box_get_row_at_index(box, last));
}

static void mark(Drag *self, GtkWidget *row, gboolean below)
{
  if (self->marked) {
    gtk_widget_remove_css_class(self->marked, "drop-above");
    gtk_widget_remove_css_class(self->marked, "drop-below");
  }
  g_set_weak_pointer(&self->marked, row);
  if (row)
    gtk_widget_add_css_class(row, below ? "drop-below" : "drop-above");
}

static void mark_target(Drag *self)
{
  gboolean below;
  GtkWidget *row = find_target(self, &below);
  mark(self, row, below);
}

static gboolean scroll_at_edges(gpointer data)
{
  Drag *self = data;
  double height = gtk_widget_get_height(GTK_WIDGET(self->list));
  double step = MIN(self->y - EDGE, 0) + MAX(self->y - (height - EDGE), 0);
  if (step != 0) {
    GtkAdjustment *scrolling = get_scrolling(self);
    gtk_adjustment_set_value(scrolling, gtk_adjustment_get_value(scrolling) + step);
    mark_target(self);
  }
  return G_SOURCE_CONTINUE;
}

static GdkDragAction on_motion(Drag *self, double x, double y)
{
  self->y = y;
  mark_target(self);
  if (!self->timer)
    self->timer = g_timeout_add(SCROLL_MS, scroll_at_edges, self);
  return GDK_ACTION_MOVE;
}

static void on_leave(Drag *self)
{
  g_clear_handle_id(&self->timer, g_source_remove);
  mark(self, NULL, FALSE);
}

static gboolean on_drop(Drag *self, const GValue *id, double x, double y)
{
  on_leave(self);
  self->y = y;
  gboolean below;
  GtkWidget *target = find_target(self, &below);
  TmRuleRow *row = tm_rule_list_find(self->list, g_value_get_uint(id));
  if (!target || !row)
    return FALSE;
  g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(guint));
  g_array_append_vals(indexes, &(guint){tm_rule_row_get_index(row)}, 1);
  tm_rules_move(self->list, self->context, indexes,
                tm_rule_row_get_index(TM_RULE_ROW(target)) + below);
  return TRUE;
}

void tm_rule_drag_attach(TmRuleList *list, const TmRuleContext *context)
{
  Drag *self = g_memdup2(&(Drag){list, context}, sizeof *self);
  g_object_set_data_full(G_OBJECT(list), "tm-rule-drag", self, g_free);
  g_signal_connect_swapped(list, "unmap", G_CALLBACK(on_leave), self);

  GtkDragSource *source = gtk_drag_source_new();
  gtk_drag_source_set_actions(source, GDK_ACTION_MOVE);
  g_signal_connect_swapped(source, "prepare", G_CALLBACK(prepare), self);
  g_signal_connect_swapped(source, "drag-begin", G_CALLBACK(begin), self);
  gtk_widget_add_controller(GTK_WIDGET(list), GTK_EVENT_CONTROLLER(source));

  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_UINT, GDK_ACTION_MOVE);
  g_signal_connect_swapped(target, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(target, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(list), GTK_EVENT_CONTROLLER(target));
}
