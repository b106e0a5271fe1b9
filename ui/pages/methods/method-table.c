#include "ui/pages/methods/method-table.h"

#include "core/method-name.h"
#include "ui/pages/methods/list-scrolling.h"
#include "ui/pages/methods/method-cell.h"
#include "ui/pages/methods/method-columns.h"
#include "ui/pages/methods/method-menu.h"
#include "ui/widgets/job.h"

#include <glib/gi18n.h>

struct _TmMethodTable {
  GtkWidget parent_instance;
  GtkColumnView *view;
  GtkLabel *placeholder;
  TmJob *job;
  TmMethodRows *rows;
  TmMethodMenu *menu;
  TmListQuery query;         /* owns its profile, search and folds */
  guint64 selected_key;      /* 0 for none */
  gboolean restoring;        /* the selection is not the user's doing */
  guint32 selected_position; /* where it was; it tells apart methods that share a key */
  gboolean should_reveal;
  gboolean should_seek; /* the listing under way is for a new search */
};

G_DEFINE_FINAL_TYPE(TmMethodTable, tm_method_table, GTK_TYPE_WIDGET)

static guint selected_signal, activated_signal, matches_signal, sorted_signal;

static void go_to_match(TmMethodTable *self, guint match);

static void clear_query(TmListQuery *query)
{
  g_clear_pointer(&query->profile, tm_profile_unref);
  g_free((char *)query->search);
  g_array_unref((GArray *)query->folds);
}

static void free_query(gpointer query)
{
  clear_query(query);
  g_free(query);
}

static gpointer list_lines(gpointer query, TmProgress *progress, GError **error)
{
  return tm_listing_new(query, progress, error);
}

static const char *say_why_empty(const TmListQuery *query)
{
  if (query->kind == TM_LIST_CALLERS)
    return _("No callers");
  return query->kind == TM_LIST_CALLEES ? _("No callees") : _("No method matches the search");
}

static void show_listing(gpointer owner, gpointer listing, const GError *error)
{
  TmMethodTable *self = owner;
  if (listing)
    tm_method_columns_fit(self->view, tm_listing_get_profile(listing), self->query.kind);
  tm_method_rows_set_listing(self->rows, listing);
  tm_method_menu_expire(self->menu);
  gtk_label_set_text(self->placeholder, error ? _("Cancelled") : say_why_empty(&self->query));
  gtk_widget_set_visible(GTK_WIDGET(self->placeholder),
                         error || (listing && tm_listing_length(listing) == 0));
  if (listing && self->should_seek && tm_listing_count_found(listing) > 0)
    go_to_match(self, 0);
  self->should_seek = FALSE;
}

static void list_again(TmMethodTable *self)
{
  static const TmJobSteps steps = {list_lines, show_listing, free_query,
                                   (GDestroyNotify)tm_listing_free};
  if (!self->query.profile)
    return;
  TmListQuery *query = g_memdup2(&self->query, sizeof self->query);
  tm_profile_ref(query->profile);
  query->search = g_strdup(query->search);
  query->folds = g_array_copy((GArray *)query->folds);
  tm_method_columns_read_order(self->view, query);
  tm_job_run(self->job, _("Listing methods…"), &steps, query, self);
}

static void empty(TmMethodTable *self)
{
  g_clear_pointer(&self->query.profile, tm_profile_unref);
  tm_job_abandon(self->job);
  show_listing(self, NULL, NULL);
  self->should_reveal = TRUE;
}

void tm_method_table_reset(TmMethodTable *self)
{
  empty(self);
  g_array_set_size((GArray *)self->query.folds, 0);
  self->selected_key = 0;
}

void tm_method_table_show(TmMethodTable *self, TmProfile *profile, guint32 row, const char *search)
{
  if (!profile) {
    empty(self);
    return;
  }
  gboolean same_question = row == self->query.row && g_strcmp0(search, self->query.search) == 0;
  if (profile == self->query.profile && same_question)
    return;
  if (!same_question)
    tm_column_view_scroll_to(self->view, 0);
  self->should_seek |= !same_question;
  TmListQuery old = self->query;
  self->query.profile = tm_profile_ref(profile);
  self->query.row = row;
  self->query.search = g_strdup(search);
  self->query.folds =
      same_question ? g_array_ref((GArray *)old.folds) : g_array_new(FALSE, FALSE, sizeof(TmFold));
  clear_query(&old);
  list_again(self);
}

static guint32 find_selected(TmMethodTable *self)
{
  TmListing *listing = tm_method_rows_get_listing(self->rows);
  TmLine line;
  if (tm_method_rows_get_line(self->rows, self->selected_position, &line) &&
      line.key == self->selected_key)
    return self->selected_position;
  return listing ? tm_listing_find(listing, self->selected_key) : TM_NONE;
}

static void restore_selection(TmMethodTable *self)
{
  TmListing *listing = tm_method_rows_get_listing(self->rows);
  guint32 position = self->selected_position = find_selected(self);
  GtkSelectionModel *selection = GTK_SELECTION_MODEL(self->rows);
  self->restoring = TRUE;
  if (position < g_list_model_get_n_items(G_LIST_MODEL(self->rows)))
    gtk_selection_model_select_item(selection, position, TRUE);
  else
    gtk_selection_model_unselect_all(selection);
  self->restoring = FALSE;

  if (listing && self->should_reveal &&
      tm_position_model_is_settled(TM_POSITION_MODEL(self->rows))) {
    self->should_reveal = FALSE;
    tm_column_view_reveal(self->view, position);
  }
  g_signal_emit(self, matches_signal, 0);
}

void tm_method_table_select(TmMethodTable *self, const TmMethod *method)
{
  if (self->selected_key == tm_method_key(method))
    return;
  self->selected_key = tm_method_key(method);
  self->should_reveal = TRUE;
  restore_selection(self);
}

static TmProfile *get_shown_profile(TmMethodTable *self)
{
  return tm_listing_get_profile(tm_method_rows_get_listing(self->rows));
}

/* Lines of an earlier profile stay on show while the next are listed, but mean nothing to others.
 */
static void emit_method(TmMethodTable *self, guint signal, const TmLine *line)
{
  if (get_shown_profile(self)->view->session == self->query.profile->view->session)
    g_signal_emit(self, signal, 0, line->method);
}

static void on_selection_changed(TmMethodTable *self)
{
  TmLine line;
  if (self->restoring ||
      !tm_method_rows_get_line(self->rows, tm_method_rows_get_current(self->rows), &line))
    return;
  self->selected_key = line.key;
  self->selected_position = tm_method_rows_get_current(self->rows);
  emit_method(self, selected_signal, &line);
  g_signal_emit(self, matches_signal, 0);
}

TmMatches tm_method_table_get_matches(TmMethodTable *self)
{
  TmListing *listing = tm_method_rows_get_listing(self->rows);
  if (!listing)
    return (TmMatches){0};
  guint32 position = self->selected_position;
  return (TmMatches){
      tm_listing_count_found(listing), tm_listing_count_found_before(listing, position),
      position < tm_listing_length(listing) && tm_listing_line(listing, position).is_found};
}

static void go_to_match(TmMethodTable *self, guint match)
{
  TmListing *listing = tm_method_rows_get_listing(self->rows);
  self->selected_position = tm_listing_nth_found(listing, match);
  TmLine line = tm_listing_line(listing, self->selected_position);
  self->selected_key = line.key;
  self->should_reveal = TRUE;
  restore_selection(self);
  emit_method(self, selected_signal, &line);
}

void tm_method_table_step(TmMethodTable *self, int step)
{
  TmMatches matches = tm_method_table_get_matches(self);
  if (!self->should_seek && matches.count > 0)
    go_to_match(self, tm_matches_step(matches, step));
}

void tm_method_table_scroll_to_top(TmMethodTable *self)
{
  tm_column_view_scroll_to(self->view, 0);
}

TmMeasure tm_method_table_get_order(TmMethodTable *self)
{
  TmListQuery query = {0};
  tm_method_columns_read_order(self->view, &query);
  return query.order;
}

static void on_sorted(TmMethodTable *self)
{
  list_again(self);
  g_signal_emit(self, sorted_signal, 0);
}

static void set_open(TmMethodTable *self, guint position, const TmLine *line, gboolean open)
{
  g_array_append_vals((GArray *)self->query.folds, &(TmFold){line->key, open}, 1);
  gboolean is_quick =
      !open || tm_listing_is_quick_to_open(tm_method_rows_get_listing(self->rows), position);
  if (is_quick)
    tm_method_rows_set_open(self->rows, position, open);
  /* A listing under way was asked for without this fold. */
  if (!is_quick || tm_job_is_running(self->job))
    list_again(self);
}

static void on_activate(TmMethodTable *self, guint position)
{
  TmLine line;
  if (!tm_method_rows_get_line(self->rows, position, &line))
    return;
  if (line.can_open)
    set_open(self, position, &line, !line.is_open);
  else
    emit_method(self, activated_signal, &line);
}

static void show_menu(TmMethodTable *self, guint position, double x, double y)
{
  TmLine line;
  if (!tm_method_rows_get_line(self->rows, position, &line))
    return;
  if (!gtk_selection_model_is_selected(GTK_SELECTION_MODEL(self->rows), position))
    gtk_selection_model_select_item(GTK_SELECTION_MODEL(self->rows), position, TRUE);
  tm_method_menu_set_method(self->menu, get_shown_profile(self)->view->session, line.method);

  g_autoptr(GMenu) model = tm_method_menu_new_model();
  g_autoptr(GMenu) orders = tm_method_columns_new_sort_menu("table.sort");
  g_autoptr(GMenu) table = g_menu_new();
  g_menu_append(table, _("Copy Selected _Rows"), "table.copy");
  g_menu_append_submenu(table, _("Sort _By"), G_MENU_MODEL(orders));
  g_menu_append_section(model, NULL, G_MENU_MODEL(table));
  tm_popup_menu(GTK_WIDGET(self), G_MENU_MODEL(model), x, y);
}

static void on_pressed(GtkGestureClick *gesture, int presses, double x, double y,
                       TmMethodTable *self)
{
  GtkWidget *picked = gtk_widget_pick(GTK_WIDGET(self->view), x, y, GTK_PICK_DEFAULT);
  if (picked && TM_IS_METHOD_CELL(gtk_widget_get_first_child(picked)))
    picked = gtk_widget_get_first_child(picked);
  graphene_point_t inside;
  if (!TM_IS_METHOD_CELL(picked) || !gtk_widget_compute_point(GTK_WIDGET(self->view), picked,
                                                              &GRAPHENE_POINT_INIT(x, y), &inside))
    return;
  guint position = tm_method_cell_get_position(TM_METHOD_CELL(picked));
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY)
    show_menu(self, position, x, y);
  else if (tm_method_cell_has_expander_at(TM_METHOD_CELL(picked), inside.x))
    on_activate(self, position);
  else
    return;
  gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

static void move_to(TmMethodTable *self, guint32 position)
{
  if (position == TM_NONE)
    return;
  gtk_selection_model_select_item(GTK_SELECTION_MODEL(self->rows), position, TRUE);
  tm_column_view_scroll_to(self->view, position);
  for (GtkWidget *row = gtk_widget_get_first_child(tm_column_view_get_list(self->view)); row;
       row = gtk_widget_get_next_sibling(row))
    if (tm_method_row_get_position(row) == position)
      gtk_widget_grab_focus(row);
}

static gboolean on_key(TmMethodTable *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkWidget *row = gtk_widget_get_focus_child(tm_column_view_get_list(self->view));
  guint32 position = tm_method_row_get_position(row);
  TmLine line;
  graphene_rect_t bounds;
  if (modifiers & GDK_ALT_MASK || !tm_method_rows_get_line(self->rows, position, &line) ||
      !gtk_widget_compute_bounds(row, GTK_WIDGET(self), &bounds))
    return FALSE;

  gboolean is_tree = self->query.kind == TM_LIST_TOP_DOWN || self->query.kind == TM_LIST_INVERTED;
  gboolean opens = key == GDK_KEY_Right || key == GDK_KEY_plus;
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu(self, position, bounds.size.height, bounds.origin.y + bounds.size.height);
  else if (!is_tree || !(opens || key == GDK_KEY_Left || key == GDK_KEY_minus))
    return FALSE;
  else if (line.can_open && line.is_open != opens)
    set_open(self, position, &line, opens);
  else if (key == GDK_KEY_Left)
    move_to(self, tm_listing_parent(tm_method_rows_get_listing(self->rows), position));
  else if (key == GDK_KEY_Right && line.is_open)
    move_to(self, position + 1);
  return TRUE;
}

static void on_sort(GtkWidget *self, const char *action, GVariant *measure)
{
  tm_method_columns_sort_by(TM_METHOD_TABLE(self)->view, g_variant_get_int32(measure));
}

static void on_copy(GtkWidget *self, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action(GTK_WIDGET(TM_METHOD_TABLE(self)->view), "rows.copy", NULL);
}

void tm_method_table_set_up(TmMethodTable *self, TmWorkspace *workspace, TmListKind kind,
                            const char *title)
{
  self->query.kind = kind;
  self->menu = tm_method_menu_attach(GTK_WIDGET(self), workspace);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                 -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(tm_column_view_get_list(self->view)),
                                 GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  tm_method_columns_add(self->view, self->rows, kind);
  gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->rows));
  g_signal_connect_object(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(on_sorted),
                          self, G_CONNECT_SWAPPED);
}

static void tm_method_table_dispose(GObject *object)
{
  TmMethodTable *self = TM_METHOD_TABLE(object);
  g_clear_pointer(&self->query.profile, tm_profile_unref);
  tm_unparent_children(GTK_WIDGET(self));
  g_clear_object(&self->rows);
  G_OBJECT_CLASS(tm_method_table_parent_class)->dispose(object);
}

static void tm_method_table_finalize(GObject *object)
{
  clear_query(&TM_METHOD_TABLE(object)->query);
  G_OBJECT_CLASS(tm_method_table_parent_class)->finalize(object);
}

static void tm_method_table_class_init(TmMethodTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_method_table_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_method_table_finalize;
  selected_signal = g_signal_new("method-selected", TM_TYPE_METHOD_TABLE, G_SIGNAL_RUN_LAST, 0,
                                 NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  activated_signal = g_signal_new("method-activated", TM_TYPE_METHOD_TABLE, G_SIGNAL_RUN_LAST, 0,
                                  NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  matches_signal = g_signal_new("matches-changed", TM_TYPE_METHOD_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
  sorted_signal = g_signal_new("sorted", TM_TYPE_METHOD_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action(widget_class, "table.sort", "i", on_sort);
  gtk_widget_class_install_action(widget_class, "table.copy", NULL, on_copy);

  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/method-table.ui");
  gtk_widget_class_bind_template_child(widget_class, TmMethodTable, view);
  gtk_widget_class_bind_template_child(widget_class, TmMethodTable, placeholder);
  gtk_widget_class_bind_template_child(widget_class, TmMethodTable, job);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void tm_method_table_init(TmMethodTable *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->query.folds = g_array_new(FALSE, FALSE, sizeof(TmFold));
  self->rows = tm_method_rows_new();
  g_signal_connect_object(self->rows, "selection-changed", G_CALLBACK(on_selection_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->rows, "lines-changed", G_CALLBACK(restore_selection), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->rows, "settled", G_CALLBACK(restore_selection), self,
                          G_CONNECT_SWAPPED);
}
