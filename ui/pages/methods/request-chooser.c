#include "ui/pages/methods/request-chooser.h"

#include "analysis/profile/request-set.h"
#include "core/method-name.h"
#include "ui/widgets/choice-list.h"
#include "ui/widgets/query.h"
#include "ui/widgets/request-actions.h"

#include <glib/gi18n.h>

#define TM_TYPE_REQUEST_CHOOSER (tm_request_chooser_get_type())
G_DECLARE_FINAL_TYPE(TmRequestChooser, tm_request_chooser, TM, REQUEST_CHOOSER, AdwBin)

struct _TmRequestChooser {
  AdwBin parent_instance;
  TmWorkspace *workspace;
  GtkDropDown *list;
  GPtrArray *labels; /* of the items after the first, as in the session; or NULL */
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(TmRequestChooser, tm_request_chooser, ADW_TYPE_BIN)

typedef struct {
  GPtrArray *labels; /* from A to Z, so that a growing recording does not shuffle them */
  guint chosen;      /* an item of the list */
} Labels;

static void free_labels(gpointer labels)
{
  g_ptr_array_unref(((Labels *)labels)->labels);
  g_free(labels);
}

static gint compare_texts(gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

static gpointer list_labels(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const TmSession *session = question->session;
  Labels *found = g_new0(Labels, 1);
  found->labels = g_ptr_array_new_with_free_func(g_free);
  if (!tm_session_check_request_stacks(session, NULL))
    return found;
  g_autoptr(GArray) totals = tm_session_list_labels(session);
  for (guint i = 0; i < totals->len; i++) {
    guint32 label = g_array_index(totals, TmLabelTotal, i).label;
    g_ptr_array_add(found->labels, g_strdup(tm_string_table_text(&session->strings, label)));
  }
  g_ptr_array_sort(found->labels, compare_texts);
  const char *chosen = tm_request_choice_label(&question->scope.requests, session);
  if (chosen &&
      g_ptr_array_find_with_equal_func(found->labels, chosen, g_str_equal, &found->chosen))
    found->chosen++;
  return found;
}

static void show_labels(gpointer chooser, gpointer result, const GError *error)
{
  TmRequestChooser *self = chooser;
  g_autofree Labels *found = result;
  g_clear_pointer(&self->labels, g_ptr_array_unref);
  self->labels = found ? found->labels : NULL;
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(items, g_strdup(_("Any Label")));
  for (guint i = 0; found && i < found->labels->len; i++)
    g_ptr_array_add(items, tm_printable_text(found->labels->pdata[i]));
  self->filling = TRUE;
  tm_choice_list_fill(self->list, items, found ? found->chosen : 0, 2);
  self->filling = FALSE;
}

static void on_chosen(TmRequestChooser *self)
{
  guint item = gtk_drop_down_get_selected(self->list);
  if (self->filling || !self->labels || item > self->labels->len)
    return;
  const TmSession *session = tm_workspace_get_session(self->workspace);
  guint32 label =
      item > 0 ? tm_string_table_find(&session->strings, self->labels->pdata[item - 1]) : TM_NONE;
  tm_choose_request(self->workspace, NULL, TM_NONE);
  if (label != TM_NONE)
    tm_choose_requests(self->workspace, (TmRequestChoice){TRUE, label});
}

GtkWidget *tm_request_chooser_new(TmWorkspace *workspace)
{
  static const TmQuerySteps steps = {
      .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
      .on_change = TM_REFRESH_AT_ONCE,
      .work = list_labels,
      .show = show_labels,
      .free_result = free_labels,
  };
  TmRequestChooser *self = g_object_new(TM_TYPE_REQUEST_CHOOSER, NULL);
  self->workspace = g_object_ref(workspace);
  tm_query_attach(GTK_WIDGET(self), workspace, NULL, &steps);
  return GTK_WIDGET(self);
}

static void tm_request_chooser_dispose(GObject *object)
{
  TmRequestChooser *self = TM_REQUEST_CHOOSER(object);
  g_clear_pointer(&self->labels, g_ptr_array_unref);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_request_chooser_parent_class)->dispose(object);
}

static void tm_request_chooser_class_init(TmRequestChooserClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_request_chooser_dispose;
}

static void tm_request_chooser_init(TmRequestChooser *self)
{
  self->list = tm_choice_list_new(_("Request label"));
  g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_chosen), self);
  gtk_widget_set_visible(GTK_WIDGET(self->list), FALSE);
  gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
  gtk_widget_set_halign(GTK_WIDGET(self->list), GTK_ALIGN_END);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));
}
