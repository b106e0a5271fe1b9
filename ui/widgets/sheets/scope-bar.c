#include "ui/widgets/sheets/scope-bar.h"

#include "analysis/common.h"
#include "ui/widgets/check-box.h"

#include <glib/gi18n.h>

struct _TmScopeBar {
  GtkBox parent_instance;
  GtkLabel *label;
  GtkCheckButton *include_all;
  GtkWidget *widen;
  TmWorkspace *workspace; /* the page keeps it alive */
  gboolean by_process;
  gboolean has_uncollected;
};

G_DEFINE_FINAL_TYPE(TmScopeBar, tm_scope_bar, GTK_TYPE_BOX)

static void update(TmScopeBar *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmScope *scope = tm_workspace_get_scope(self->workspace);
  g_autoptr(TmWords) words = tm_words_new();
  g_autoptr(GString) text = g_string_new(NULL);
  if (session && self->by_process && scope->process < session->processes->len)
    tm_say(text, _("Only process %s."),
           tm_words_take(words, tm_name_process(session, scope->process)));

  gboolean offer_all = self->has_uncollected || scope->all_collections;
  gtk_label_set_text(self->label, text->str);
  gtk_check_button_set_active(self->include_all, scope->all_collections);
  gtk_widget_set_visible(GTK_WIDGET(self->include_all), offer_all);
  gtk_widget_set_visible(self->widen, text->len > 0);
  gtk_widget_set_visible(GTK_WIDGET(self), text->len > 0 || offer_all);
}

static void widen(TmScopeBar *self)
{
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  scope.process = scope.thread = TM_NONE;
  tm_workspace_set_scope(self->workspace, &scope);
}

static void on_include_all_toggled(TmScopeBar *self)
{
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  if (scope.all_collections == gtk_check_button_get_active(self->include_all))
    return;
  scope.all_collections = !scope.all_collections;
  tm_workspace_set_scope(self->workspace, &scope);
}

void tm_scope_bar_follow(TmScopeBar *self, TmWorkspace *workspace, gboolean by_process)
{
  self->workspace = workspace;
  self->by_process = by_process;
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(update), self,
                          G_CONNECT_SWAPPED);
  update(self);
}

void tm_scope_bar_speak_of_requests(TmScopeBar *self)
{
  g_object_set(self->include_all, "label", _("Show Uncollected Requests"), "tooltip-text",
               _("Also count the requests and GCs that ran while collection was OFF"), NULL);
}

void tm_scope_bar_set_has_uncollected(TmScopeBar *self, gboolean has_uncollected)
{
  self->has_uncollected = has_uncollected;
  update(self);
}

static void tm_scope_bar_class_init(TmScopeBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_CHECK_BOX);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/scope-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, TmScopeBar, label);
  gtk_widget_class_bind_template_child(widget_class, TmScopeBar, include_all);
  gtk_widget_class_bind_template_child(widget_class, TmScopeBar, widen);
  gtk_widget_class_bind_template_callback(widget_class, widen);
  gtk_widget_class_bind_template_callback(widget_class, on_include_all_toggled);
}

static void tm_scope_bar_init(TmScopeBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
