#include "ui/widgets/rules/rule-list.h"

#include "core/method-name.h"

#include <glib/gi18n.h>

enum {
  ROWS_FILLED_AT_ONCE = 12, /* so that a short list never shows an empty row */
  MARGIN_ROWS = 3,          /* filled above and below those in sight */
  NARROW_WIDTH = 720,
};

/* In place of an id: whichever row has the focus by then, since keys may come faster than frames.
 */
#define FOCUSED_ROW G_MAXUINT

struct _TmRuleList {
  GtkWidget parent_instance;
  TmRuleContext *context;
  GtkWidget *scroller, *harmless;
  GtkListBox *box;
  GtkLabel *placeholder;
  GHashTable *rows;    /* from id to TmRuleRow */
  GHashTable *filled;  /* a set of TmRuleRow */
  char *search;        /* prepared; NULL for none */
  guint revealed;      /* the id of a row to scroll to, or 0 */
  gboolean can_reveal; /* that row has been laid out */
  guint idle;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(TmRuleList, tm_rule_list, GTK_TYPE_WIDGET)

static guint changed_signal;

static guint count_rules(TmRuleList *self)
{
  return tm_rule_count(tm_rule_context_settings(self->context), self->context->page);
}

static TmRule rule_at(TmRuleList *self, guint index)
{
  return tm_rule_get(tm_rule_context_settings(self->context), self->context->page, index);
}

static gpointer row_at(TmRuleList *self, int index)
{
  return gtk_list_box_get_row_at_index(self->box, index);
}

TmRuleRow *tm_rule_list_find(TmRuleList *self, guint id)
{
  return g_hash_table_lookup(self->rows, GUINT_TO_POINTER(id));
}

GtkListBox *tm_rule_list_get_box(TmRuleList *self)
{
  return self->box;
}

static GtkAdjustment *get_scrolling(TmRuleList *self)
{
  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
}

static void announce(TmRuleList *self)
{
  if (!self->updating)
    g_signal_emit(self, changed_signal, 0);
}

static void refresh_editors(TmRuleList *self)
{
  g_autoptr(GList) rows = g_hash_table_get_keys(self->filled);
  for (GList *row = rows; row; row = row->next)
    tm_rule_editor_refresh(tm_rule_row_fill(row->data), tm_rule_row_get_index(row->data));
}

/* Adds to `wanted` up to `count` shown rows, from `index` on in the direction of `step`. */
static void fill_rows(TmRuleList *self, GHashTable *wanted, int index, int step, int count)
{
  for (GtkWidget *row; count > 0 && index >= 0 && (row = row_at(self, index)); index += step) {
    if (!gtk_widget_get_visible(row))
      continue;
    tm_rule_row_fill(TM_RULE_ROW(row));
    g_hash_table_add(wanted, row);
    count--;
  }
}

static void fill_what_is_in_sight(TmRuleList *self)
{
  GtkAdjustment *scrolling = get_scrolling(self);
  GtkListBoxRow *top = gtk_list_box_get_row_at_y(self->box, gtk_adjustment_get_value(scrolling));
  int first = top ? gtk_list_box_row_get_index(top) : 0;
  int in_sight = gtk_adjustment_get_page_size(scrolling) / TM_RULE_ROW_HEIGHT + 2;
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  fill_rows(self, wanted, first - 1, -1, MARGIN_ROWS);
  fill_rows(self, wanted, first, 1, in_sight + MARGIN_ROWS);

  g_autoptr(GList) rows = g_hash_table_get_keys(self->filled);
  for (GList *row = rows; row; row = row->next)
    if (!g_hash_table_contains(wanted, row->data) && !tm_rule_row_holds_focus(row->data) &&
        tm_rule_row_get_index(row->data) >= ROWS_FILLED_AT_ONCE)
      tm_rule_row_empty(row->data);
}

static void scroll_to_revealed_row(TmRuleList *self)
{
  GtkWidget *row = self->revealed == FOCUSED_ROW
                       ? gtk_widget_get_focus_child(GTK_WIDGET(self->box))
                       : GTK_WIDGET(tm_rule_list_find(self, self->revealed));
  self->revealed = 0;
  self->can_reveal = FALSE;
  graphene_rect_t bounds;
  if (row && gtk_widget_compute_bounds(row, GTK_WIDGET(self->box), &bounds))
    gtk_adjustment_clamp_page(get_scrolling(self), bounds.origin.y,
                              bounds.origin.y + bounds.size.height);
}

/* Widgets must not come and go while GTK is laying them out. */
static gboolean follow_layout(gpointer data)
{
  TmRuleList *self = data;
  gboolean is_narrow = gtk_widget_get_width(GTK_WIDGET(self)) < NARROW_WIDTH;
  if (self->context->is_narrow != is_narrow) {
    self->context->is_narrow = is_narrow;
    refresh_editors(self);
    announce(self);
  }
  if (self->can_reveal)
    scroll_to_revealed_row(self);
  fill_what_is_in_sight(self);
  self->idle = 0;
  return G_SOURCE_REMOVE;
}

static void on_layout_changed(TmRuleList *self)
{
  if (!self->idle)
    self->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_layout, self, NULL);
}

void tm_rule_list_reveal(TmRuleList *self, guint id)
{
  self->revealed = id;
  self->can_reveal = FALSE;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static GArray *list_rows(TmRuleList *self, gboolean only_selected)
{
  GArray *indexes = g_array_new(FALSE, FALSE, sizeof(guint));
  GtkWidget *row;
  for (guint i = 0; (row = row_at(self, i)); i++)
    if (gtk_widget_get_visible(row) &&
        (!only_selected || gtk_list_box_row_is_selected(GTK_LIST_BOX_ROW(row))))
      g_array_append_val(indexes, i);
  return indexes;
}

GArray *tm_rule_list_get_shown(TmRuleList *self)
{
  return list_rows(self, FALSE);
}

GArray *tm_rule_list_get_selected(TmRuleList *self)
{
  return list_rows(self, TRUE);
}

TmRuleRow *tm_rule_list_focus_near(TmRuleList *self, guint index)
{
  g_autoptr(GArray) shown = tm_rule_list_get_shown(self);
  guint place = 0;
  while (place + 1 < shown->len && g_array_index(shown, guint, place) < index)
    place++;
  TmRuleRow *row = shown->len > 0 ? row_at(self, g_array_index(shown, guint, place)) : NULL;
  gtk_widget_grab_focus(row ? GTK_WIDGET(row) : self->harmless);
  tm_rule_list_reveal(self, FOCUSED_ROW);
  return row;
}

static const char *placeholder_text(TmRuleList *self)
{
  if (count_rules(self) > 0)
    return _("No row contains this text.");
  return self->context->page == TM_SETUP_FILTERS
             ? _("No filters. Add one to hide a class, method, file or gem.")
             : _("No collectors. Add one to name a method, such as Cart#total.");
}

static void apply_search(TmRuleList *self)
{
  for (guint i = 0, shown = 0; i < count_rules(self); i++) {
    TmRuleRow *row = row_at(self, i);
    gboolean visible =
        tm_rule_is_found(rule_at(self, i), self->search) || tm_rule_row_holds_focus(row);
    if (!visible && gtk_list_box_row_is_selected(GTK_LIST_BOX_ROW(row)))
      gtk_list_box_unselect_row(self->box, GTK_LIST_BOX_ROW(row));
    gtk_widget_set_visible(GTK_WIDGET(row), visible);
    if (visible && shown++ < ROWS_FILLED_AT_ONCE)
      tm_rule_row_fill(row);
  }
  gtk_label_set_text(self->placeholder, placeholder_text(self));
}

void tm_rule_list_search(TmRuleList *self, const char *text)
{
  g_autofree char *old = self->search;
  self->search = tm_search_prepare(text);
  if (g_strcmp0(old, self->search) == 0)
    return;
  self->updating = TRUE;
  apply_search(self);
  self->updating = FALSE;
  gtk_adjustment_set_value(get_scrolling(self), 0);
  announce(self);
}

gboolean tm_rule_list_is_searching(TmRuleList *self)
{
  return self->search != NULL;
}

/* A row stays with its rule, and so do the selection and an edit under way. Returns where the row
 * with the focus was, if it has gone, or -1. */
static int remove_stale_rows(TmRuleList *self)
{
  g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < count_rules(self); i++)
    g_hash_table_add(ids, GUINT_TO_POINTER(rule_at(self, i).id));
  int lost_focus = -1;
  TmRuleRow *row;
  for (guint i = 0; (row = row_at(self, i));) {
    gpointer id = GUINT_TO_POINTER(tm_rule_row_get_id(row));
    if (g_hash_table_contains(ids, id)) {
      i++;
      continue;
    }
    if (tm_rule_row_holds_focus(row)) {
      gtk_widget_grab_focus(self->harmless); /* or GTK would choose a place, a frame later */
      lost_focus = i;
    }
    g_hash_table_remove(self->rows, id);
    g_hash_table_remove(self->filled, row);
    gtk_list_box_remove(self->box, GTK_WIDGET(row));
  }
  return lost_focus;
}

static int compare_rows(GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return (int)tm_rule_row_get_index(TM_RULE_ROW(a)) - (int)tm_rule_row_get_index(TM_RULE_ROW(b));
}

static void arrange_rows(TmRuleList *self)
{
  gboolean in_order = TRUE;
  for (guint i = 0, place = 0; i < count_rules(self); i++) {
    TmRuleRow *row = tm_rule_list_find(self, rule_at(self, i).id);
    if (!row)
      continue;
    in_order = in_order && row == row_at(self, place++);
    tm_rule_row_set_index(row, i);
  }
  if (!in_order)
    gtk_list_box_invalidate_sort(self->box);
  for (guint i = 0; i < count_rules(self); i++) {
    guint id = rule_at(self, i).id;
    if (tm_rule_list_find(self, id))
      continue;
    TmRuleRow *row = tm_rule_row_new(self->context, id, self->filled);
    tm_rule_row_set_index(row, i);
    g_hash_table_insert(self->rows, GUINT_TO_POINTER(id), row);
    gtk_list_box_append(self->box, GTK_WIDGET(row));
  }
}

static void replace_index(GHashTable **index, const TmSettings *settings)
{
  g_clear_pointer(index, g_hash_table_unref);
  *index = tm_index_collectors(settings);
}

static void follow_settings(TmRuleList *self)
{
  gboolean has_collectors = self->context->page == TM_SETUP_COLLECTORS;
  replace_index(&self->context->collectors,
                has_collectors ? tm_rule_context_settings(self->context) : NULL);
  self->updating = TRUE;
  int lost_focus = remove_stale_rows(self);
  arrange_rows(self);
  refresh_editors(self);
  apply_search(self);
  if (lost_focus >= 0)
    tm_rule_list_focus_near(self, lost_focus);
  self->updating = FALSE;
  announce(self);
}

static void on_session_changed(TmRuleList *self)
{
  const TmSession *session = tm_rule_context_results(self->context);
  replace_index(&self->context->session_collectors, session ? session->settings : NULL);
  refresh_editors(self);
  announce(self);
}

void tm_rule_list_suggest_again(TmRuleList *self)
{
  GtkWidget *row = gtk_widget_get_focus_child(GTK_WIDGET(self->box));
  if (row)
    tm_rule_editor_suggest_again(tm_rule_row_fill(TM_RULE_ROW(row)));
}

void tm_rule_list_bind(TmRuleList *self, TmRuleContext *context, GtkWidget *harmless)
{
  self->context = context;
  self->harmless = harmless;
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(self->box), GTK_ACCESSIBLE_PROPERTY_LABEL,
      context->page == TM_SETUP_FILTERS ? _("Filter table") : _("Collector table"), -1);
  g_signal_connect_object(tm_rule_context_store(context), "changed", G_CALLBACK(follow_settings),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(context->workspace, "session-changed", G_CALLBACK(on_session_changed),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped(self->box, "selected-rows-changed", G_CALLBACK(announce), self);
  g_signal_connect_object(get_scrolling(self), "value-changed", G_CALLBACK(on_layout_changed), self,
                          G_CONNECT_SWAPPED);
  on_session_changed(self);
  follow_settings(self);
}

static void tm_rule_list_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                 int *minimum, int *natural, int *minimum_baseline,
                                 int *natural_baseline)
{
  gtk_widget_measure(TM_RULE_LIST(widget)->scroller, orientation, -1, minimum, natural, NULL, NULL);
}

static void tm_rule_list_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TmRuleList *self = TM_RULE_LIST(widget);
  gtk_widget_allocate(self->scroller, width, height, baseline, NULL);
  self->can_reveal = self->revealed != 0;
  on_layout_changed(self);
}

static void tm_rule_list_dispose(GObject *object)
{
  TmRuleList *self = TM_RULE_LIST(object);
  self->updating = TRUE; /* the box deselects as it empties */
  g_clear_pointer(&self->scroller, gtk_widget_unparent);
  g_clear_handle_id(&self->idle, g_source_remove);
  G_OBJECT_CLASS(tm_rule_list_parent_class)->dispose(object);
}

static void tm_rule_list_finalize(GObject *object)
{
  TmRuleList *self = TM_RULE_LIST(object);
  g_hash_table_unref(self->rows);
  g_hash_table_unref(self->filled);
  g_free(self->search);
  G_OBJECT_CLASS(tm_rule_list_parent_class)->finalize(object);
}

static void tm_rule_list_class_init(TmRuleListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_rule_list_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_rule_list_finalize;
  widget_class->measure = tm_rule_list_measure;
  widget_class->size_allocate = tm_rule_list_size_allocate;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/rule-list.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRuleList, scroller);
  gtk_widget_class_bind_template_child(widget_class, TmRuleList, box);
  gtk_widget_class_bind_template_child(widget_class, TmRuleList, placeholder);
  changed_signal = g_signal_new("changed", TM_TYPE_RULE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void tm_rule_list_init(TmRuleList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->rows = g_hash_table_new(NULL, NULL);
  self->filled = g_hash_table_new(NULL, NULL);
  gtk_list_box_set_sort_func(self->box, compare_rows, NULL, NULL);
}
