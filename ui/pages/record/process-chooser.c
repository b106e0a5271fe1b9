#include "ui/pages/record/process-chooser.h"

#include "ui/pages/record/ruby-summary.h"
#include "ui/pages/record/ruby-watch.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define CHOICE_KEY "tm-choice"

#define TM_TYPE_PROCESS_CHOOSER (tm_process_chooser_get_type())
G_DECLARE_FINAL_TYPE(TmProcessChooser, tm_process_chooser, TM, PROCESS_CHOOSER, AdwWindow)

struct _TmProcessChooser {
  AdwWindow parent_instance;
  GtkEditable *search;
  GtkListBox *list;
  GtkLabel *placeholder;
  GPtrArray *rubies; /* as last listed; NULL at first */
  GtkWidget *owner;  /* this goes with its window */
  TmProcessChosen *chosen;
};

G_DEFINE_FINAL_TYPE(TmProcessChooser, tm_process_chooser, ADW_TYPE_WINDOW)

static TmRubySummary *summary_of(GtkListBoxRow *row)
{
  return TM_RUBY_SUMMARY(gtk_list_box_row_get_child(row));
}

static const TmRunningRuby *ruby_of(TmProcessChooser *self, GtkListBoxRow *row)
{
  const TmRubyChoice *choice = g_object_get_data(G_OBJECT(row), CHOICE_KEY);
  return tm_ruby_choice_find(*choice, self->rubies);
}

/* Returns how many rows are left. */
static guint apply_search(TmProcessChooser *self)
{
  guint n_shown = 0;
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
    g_autofree char *text = tm_ruby_summary_read(summary_of(row));
    gboolean matches = tm_text_has_words(text, gtk_editable_get_text(self->search));
    gtk_widget_set_visible(GTK_WIDGET(row), matches);
    n_shown += matches;
  }
  if (self->rubies)
    gtk_label_set_text(self->placeholder, self->rubies->len > 0
                                              ? _("No program matches the search.")
                                              : _("No Ruby program is running."));
  gtk_widget_set_visible(GTK_WIDGET(self->list), n_shown > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->placeholder), n_shown == 0);
  return n_shown;
}

static void fill_row(GtkListBoxRow *row, const TmRunningRuby *ruby)
{
  tm_ruby_summary_show(summary_of(row), ruby);
  g_autofree char *name = tm_ruby_summary_read(summary_of(row));
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void add_row(TmProcessChooser *self, const TmRunningRuby *ruby)
{
  TmRubyChoice choice = tm_ruby_choice_of(ruby);
  GtkWidget *row =
      g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", g_object_new(TM_TYPE_RUBY_SUMMARY, NULL), NULL);
  g_object_set_data_full(G_OBJECT(row), CHOICE_KEY, g_memdup2(&choice, sizeof choice), g_free);
  fill_row(GTK_LIST_BOX_ROW(row), ruby);
  gtk_list_box_append(self->list, row);
}

/* Newcomers go last, and a row that has ended stays, so that none moves under the pointer. */
static void on_listed(gpointer widget, GPtrArray *rubies)
{
  TmProcessChooser *self = widget;
  g_clear_pointer(&self->rubies, g_ptr_array_unref);
  self->rubies = g_ptr_array_ref(rubies);
  g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
    const TmRunningRuby *ruby = ruby_of(self, row);
    gtk_list_box_row_set_activatable(row, ruby != NULL);
    if (ruby) {
      fill_row(row, ruby);
      g_hash_table_add(shown, (gpointer)ruby);
    } else {
      tm_ruby_summary_show_ended(summary_of(row));
    }
  }
  for (guint i = 0; i < rubies->len; i++)
    if (!g_hash_table_contains(shown, rubies->pdata[i]))
      add_row(self, rubies->pdata[i]);
  apply_search(self);
}

static void choose(TmProcessChooser *self, GtkListBoxRow *row)
{
  const TmRunningRuby *ruby = ruby_of(self, row);
  if (!ruby)
    return;
  self->chosen(self->owner, ruby);
  gtk_window_close(GTK_WINDOW(self));
}

static void on_searched(TmProcessChooser *self)
{
  apply_search(self);
}

/* Enter must not pick a server that the user has not singled out. */
static void on_search_activated(TmProcessChooser *self)
{
  if (apply_search(self) != 1) {
    gtk_widget_child_focus(GTK_WIDGET(self->list), GTK_DIR_TAB_FORWARD);
    return;
  }
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
    if (gtk_widget_get_visible(GTK_WIDGET(row))) {
      choose(self, row);
      return;
    }
  }
}

void tm_choose_process(GtkWidget *owner, TmProcessChosen *chosen)
{
  TmProcessChooser *self =
      g_object_new(TM_TYPE_PROCESS_CHOOSER, "transient-for", gtk_widget_get_root(owner), NULL);
  self->owner = owner;
  self->chosen = chosen;
  gtk_widget_grab_focus(GTK_WIDGET(self->search));
  gtk_window_present(GTK_WINDOW(self));
  // cppcheck-suppress memleak ; GTK owns its windows
}

static void tm_process_chooser_finalize(GObject *object)
{
  g_clear_pointer(&TM_PROCESS_CHOOSER(object)->rubies, g_ptr_array_unref);
  G_OBJECT_CLASS(tm_process_chooser_parent_class)->finalize(object);
}

static void tm_process_chooser_class_init(TmProcessChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_process_chooser_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/process-chooser.ui");
  gtk_widget_class_bind_template_child(widget_class, TmProcessChooser, search);
  gtk_widget_class_bind_template_child(widget_class, TmProcessChooser, list);
  gtk_widget_class_bind_template_child(widget_class, TmProcessChooser, placeholder);
  gtk_widget_class_bind_template_callback(widget_class, choose);
  gtk_widget_class_bind_template_callback(widget_class, on_searched);
  gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback(widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void tm_process_chooser_init(TmProcessChooser *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tm_watch_rubies(GTK_WIDGET(self), on_listed);
}
