#include "ui/pages/runs/runs-page.h"

#include "launch/history/budget.h"
#include "launch/history/history.h"
#include "ui/pages/runs/run-row.h"
#include "ui/widgets/sheets/column.h"
#include "ui/widgets/window-state.h"

#include <glib/gi18n.h>

#define TM_TYPE_RUNS_PAGE (tm_runs_page_get_type())
G_DECLARE_FINAL_TYPE(TmRunsPage, tm_runs_page, TM, RUNS_PAGE, GtkBox)

enum {
  PAIR = 2
};

struct _TmRunsPage {
  GtkBox parent_instance;
  GtkWidget *tools, *compare, *hint, *column, *budget;
  GtkLabel *pair, *use;
  GtkListBox *list;

  TmWorkspace *workspace;
  GSettings *state;  /* may be NULL */
  GPtrArray *ticked; /* at most a pair of rows, in the order of their ticks */
};

G_DEFINE_FINAL_TYPE(TmRunsPage, tm_runs_page, GTK_TYPE_BOX)

static TmRunRow *row_at(TmRunsPage *self, int index)
{
  return TM_RUN_ROW(gtk_list_box_get_row_at_index(self->list, index));
}

/* The older run is the base. FALSE unless two are ticked. */
static gboolean get_pair(TmRunsPage *self, const TmKeptRun **base, const TmKeptRun **new)
{
  if (self->ticked->len < PAIR)
    return FALSE;
  GtkListBoxRow **rows = (GtkListBoxRow **)self->ticked->pdata;
  int older = gtk_list_box_row_get_index(rows[1]) > gtk_list_box_row_get_index(rows[0]);
  *base = tm_run_row_get(TM_RUN_ROW(rows[older]));
  *new = tm_run_row_get(TM_RUN_ROW(rows[!older]));
  return TRUE;
}

static void show_pair(TmRunsPage *self)
{
  const TmKeptRun *base, *new;
  gboolean has_pair = get_pair(self, &base, &new);
  g_autofree char *before = has_pair ? tm_kept_run_name(base) : NULL;
  g_autofree char *after = has_pair ? tm_kept_run_name(new) : NULL;
  g_autofree char *text =
      has_pair ? g_strdup_printf(_("%s as the base, and %s as the new run"), before, after) : NULL;
  gtk_label_set_text(self->pair, has_pair ? text : _("Tick two runs to compare them."));
  gtk_widget_set_sensitive(self->compare, has_pair);
}

static void compare(TmRunsPage *self)
{
  const TmKeptRun *base, *new;
  if (get_pair(self, &base, &new))
    tm_workspace_compare(self->workspace, base->path, new->path);
}

/* A third tick takes the place of the first. */
static void on_toggled(TmRunsPage *self, TmRunRow *row)
{
  g_ptr_array_remove(self->ticked, row);
  if (tm_run_row_is_ticked(row))
    g_ptr_array_add(self->ticked, row);
  if (self->ticked->len > PAIR)
    tm_run_row_set_ticked(self->ticked->pdata[0], FALSE);
  show_pair(self);
}

static void open_run(GtkWidget *self, TmRunRow *row)
{
  gtk_widget_activate_action(self, "win.open-path", "^ay", tm_run_row_get(row)->path);
}

static gboolean has_path(gconstpointer run, gconstpointer path)
{
  return g_str_equal(((const TmKeptRun *)run)->path, path);
}

static void remove_row(TmRunsPage *self, TmRunRow *row, int index)
{
  TmRunRow *neighbour = row_at(self, index + 1) ? row_at(self, index + 1) : row_at(self, index - 1);
  if (neighbour && gtk_widget_get_focus_child(GTK_WIDGET(self->list)) == GTK_WIDGET(row))
    gtk_widget_grab_focus(GTK_WIDGET(neighbour));
  tm_run_row_set_ticked(row, FALSE);
  gtk_list_box_remove(self->list, GTK_WIDGET(row));
}

/* Takes the items of `runs`. Rows stay with their runs, and so keep their ticks and the focus.
 * Returns whether there is a new run at the top. */
static gboolean update_rows(TmRunsPage *self, GPtrArray *runs)
{
  gboolean has_new = FALSE;
  for (int index = 0; runs->len > 0 || row_at(self, index);) {
    TmRunRow *row = row_at(self, index);
    guint place = 0;
    if (row &&
        !g_ptr_array_find_with_equal_func(runs, tm_run_row_get(row)->path, has_path, &place)) {
      remove_row(self, row, index);
      continue;
    }
    if (!row || place > 0) {
      row = tm_run_row_new(self->workspace);
      g_signal_connect_swapped(row, "toggled", G_CALLBACK(on_toggled), self);
      gtk_list_box_insert(self->list, GTK_WIDGET(row), index);
      has_new |= index == 0;
    }
    tm_run_row_take(row, g_ptr_array_steal_index(runs, 0));
    index++;
  }
  return has_new;
}

static void refresh(TmRunsPage *self)
{
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  g_autoptr(GPtrArray) runs = tm_history_list();
  g_autofree char *use = tm_history_describe_use(runs, tm_window_state_get_budget(self->state));
  gtk_label_set_text(self->use, use);
  gtk_widget_set_visible(self->hint, runs->len == 0);
  gtk_widget_set_visible(self->tools, runs->len > 0);
  gtk_widget_set_visible(self->column, runs->len > 0);
  if (update_rows(self, runs) && row_at(self, 1)) {
    while (self->ticked->len > 0)
      tm_run_row_set_ticked(self->ticked->pdata[0], FALSE);
    tm_run_row_set_ticked(row_at(self, 1), TRUE);
    tm_run_row_set_ticked(row_at(self, 0), TRUE);
  }
  show_pair(self);
}

static void on_session_changed(TmRunsPage *self, gboolean reloaded)
{
  if (!reloaded)
    refresh(self);
}

GtkWidget *tm_runs_page_new(TmWorkspace *workspace)
{
  TmRunsPage *self = g_object_new(TM_TYPE_RUNS_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  self->state = tm_window_state_new();
  gtk_widget_set_sensitive(self->budget, self->state != NULL);
  if (self->state) {
    g_settings_bind(self->state, "history-budget", self->budget, "value", G_SETTINGS_BIND_DEFAULT);
    g_signal_connect_object(self->state, "changed::history-budget", G_CALLBACK(refresh), self,
                            G_CONNECT_SWAPPED);
  }
  g_signal_connect_object(workspace, "history-changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_runs_page_finalize(GObject *object)
{
  TmRunsPage *self = TM_RUNS_PAGE(object);
  g_ptr_array_unref(self->ticked);
  g_clear_object(&self->state);
  g_object_unref(self->workspace);
  G_OBJECT_CLASS(tm_runs_page_parent_class)->finalize(object);
}

static void tm_runs_page_class_init(TmRunsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_runs_page_finalize;
  g_type_ensure(TM_TYPE_COLUMN);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/runs-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, tools);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, compare);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, hint);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, column);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, budget);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, pair);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, use);
  gtk_widget_class_bind_template_child(widget_class, TmRunsPage, list);
  gtk_widget_class_bind_template_callback(widget_class, compare);
  gtk_widget_class_bind_template_callback(widget_class, open_run);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
}

static void tm_runs_page_init(TmRunsPage *self)
{
  self->ticked = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
