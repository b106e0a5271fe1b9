#include "ui/pages/collectors/label-menu.h"

#include "core/method-name.h"
#include "settings/collect-only.h"
#include "ui/widgets/query.h"
#include "ui/widgets/request-actions.h"

#include <glib/gi18n.h>

enum {
  MAX_ITEMS = 15, /* the rest are offered while typing a name */
  MAX_LENGTH = 64,
};

struct _TmLabelMenu {
  AdwBin parent_instance;
  GtkMenuButton *button;
  TmWorkspace *workspace; /* the query keeps it alive */
  TmRuleTable *table;
  GStrv names;
};

G_DEFINE_FINAL_TYPE(TmLabelMenu, tm_label_menu, ADW_TYPE_BIN)

static GMenuItem *new_item(const char *name)
{
  g_autofree char *text = tm_printable_text(tm_label_of_collector(name));
  g_autoptr(GString) label = g_string_new(text);
  if (g_utf8_strlen(text, -1) > MAX_LENGTH) {
    g_string_truncate(label, g_utf8_offset_to_pointer(text, MAX_LENGTH) - text);
    g_string_append(label, "…");
  }
  g_string_replace(label, "_", "__", 0);
  GMenuItem *item = g_menu_item_new(label->str, NULL);
  g_menu_item_set_action_and_target(item, "labels.collect-only", "s", name);
  return item;
}

/* Only now, so that a growing session never moves an item from under the pointer. */
static void before_popup(GtkMenuButton *button, gpointer data)
{
  const TmLabelMenu *self = data;
  g_autoptr(GMenu) menu = g_menu_new();
  guint count = self->names ? g_strv_length(self->names) : 0;
  for (guint i = 0; i < MIN(count, MAX_ITEMS); i++) {
    g_autoptr(GMenuItem) item = new_item(self->names[i]);
    g_menu_append_item(menu, item);
  }
  if (count > MAX_ITEMS)
    g_menu_append(menu, _("For the others, add a row and type a part of the label"), "labels.none");
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static gpointer list_labels(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_list_label_collectors(question->session);
}

static void take_labels(gpointer widget, gpointer names, const GError *error)
{
  TmLabelMenu *self = widget;
  g_strfreev(self->names);
  self->names = names;
  tm_rule_table_suggest_labels(self->table, self->names);
  gtk_widget_set_visible(GTK_WIDGET(self->button), self->names && self->names[0]);
}

static const TmQuerySteps LABELS = {
    .watched = TM_WATCH_SESSION,
    .work = list_labels,
    .show = take_labels,
    .free_result = (GDestroyNotify)g_strfreev,
};

void tm_label_menu_bind(TmLabelMenu *self, TmWorkspace *workspace, TmRuleTable *table)
{
  self->workspace = workspace;
  self->table = table;
  tm_query_attach(GTK_WIDGET(self), workspace, NULL, &LABELS);
}

static void collect_only(GtkWidget *widget, const char *action, GVariant *name)
{
  tm_collect_only(TM_LABEL_MENU(widget)->workspace, g_variant_get_string(name, NULL));
}

static void tm_label_menu_finalize(GObject *object)
{
  g_strfreev(TM_LABEL_MENU(object)->names);
  G_OBJECT_CLASS(tm_label_menu_parent_class)->finalize(object);
}

static void tm_label_menu_class_init(TmLabelMenuClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_label_menu_finalize;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "labels.collect-only", "s",
                                  collect_only);
}

static void tm_label_menu_init(TmLabelMenu *self)
{
  self->button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("_Collect Only"), "use-underline", TRUE,
                   "tooltip-text", _("Collect Only One Endpoint or Job of the Open Session"),
                   "valign", GTK_ALIGN_CENTER, "margin-start", 12, "visible", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Collect Only"), -1);
  gtk_menu_button_set_create_popup_func(self->button, before_popup, self, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->button));
}
