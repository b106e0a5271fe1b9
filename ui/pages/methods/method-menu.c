#include "ui/pages/methods/method-menu.h"

#include "core/method-name.h"
#include "core/template-name.h"
#include "ui/widgets/source-window.h"

#include <glib/gi18n.h>

struct TmMethodMenu {
  GtkWidget *widget;
  TmWorkspace *workspace;
  GSimpleActionGroup *actions;
  TmSession *session;
  guint32 method;
};

static const TmMethod *get_method(const TmMethodMenu *menu)
{
  return tm_session_method(menu->session, menu->method);
}

static TmSettings *copy_settings(const TmMethodMenu *menu)
{
  return tm_settings_copy(tm_settings_store_get(tm_workspace_get_store(menu->workspace)));
}

static void on_focus(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TmMethodMenu *menu = data;
  g_autofree char *name = tm_printable_text(get_method(menu)->name);
  gtk_widget_activate_action(menu->widget, "methods.focus", "(ts)", tm_method_key(get_method(menu)),
                             name);
}

static void add_collector(TmMethodMenu *menu, TmStatus status)
{
  g_autofree char *name = tm_method_to_collector(get_method(menu));
  g_autoptr(TmSettings) settings = copy_settings(menu);
  tm_settings_put_collector(settings, name, status);
  tm_settings_store_set(tm_workspace_get_store(menu->workspace), settings);
  tm_workspace_toast(menu->workspace,
                     status == TM_STATUS_COLLECT ? _("%s is a Collect from the next session")
                                                 : _("%s is a Don't Collect from the next session"),
                     name);
}

static void on_collect(GSimpleAction *action, GVariant *parameter, gpointer menu)
{
  add_collector(menu, TM_STATUS_COLLECT);
}

static void on_dont_collect(GSimpleAction *action, GVariant *parameter, gpointer menu)
{
  add_collector(menu, TM_STATUS_DONT_COLLECT);
}

static void on_hide(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TmMethodMenu *menu = data;
  TmFilterKind kind;
  g_autofree char *name = tm_method_to_filter(get_method(menu), &kind);
  g_autoptr(TmSettings) settings = copy_settings(menu);
  tm_settings_put_filter(settings, name, kind);
  tm_settings_store_set(tm_workspace_get_store(menu->workspace), settings);
  tm_workspace_toast(menu->workspace, _("Added %s to the Filters page"), name);
}

static void on_source(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TmMethodMenu *menu = data;
  TmSourceTarget target = {menu->session, menu->method,
                           .shape = tm_workspace_get_method_view(menu->workspace)->shape};
  tm_source_window_present(menu->widget, menu->workspace, &target);
}

static void on_copy_name(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TmMethodMenu *menu = data;
  gdk_clipboard_set_text(gtk_widget_get_clipboard(menu->widget), get_method(menu)->name);
}

static void free_menu(gpointer data)
{
  TmMethodMenu *menu = data;
  g_clear_pointer(&menu->session, tm_session_unref);
  g_object_unref(menu->workspace);
  g_object_unref(menu->actions);
  g_free(menu);
}

TmMethodMenu *tm_method_menu_attach(GtkWidget *widget, TmWorkspace *workspace)
{
  static const GActionEntry entries[] = {
      {"collect", on_collect}, {"dont-collect", on_dont_collect}, {"hide", on_hide},
      {"source", on_source},   {"copy-name", on_copy_name},       {"focus", on_focus},
  };
  TmMethodMenu *menu = g_new(TmMethodMenu, 1);
  *menu = (TmMethodMenu){widget, g_object_ref(workspace), g_simple_action_group_new()};
  g_action_map_add_action_entries(G_ACTION_MAP(menu->actions), entries, G_N_ELEMENTS(entries),
                                  menu);
  gtk_widget_insert_action_group(widget, "method", G_ACTION_GROUP(menu->actions));
  g_object_set_data_full(G_OBJECT(widget), "tm-method-menu", menu, free_menu);
  tm_method_menu_set_method(menu, NULL, 0);
  return menu;
}

static void enable(TmMethodMenu *menu, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(menu->actions), name)), enabled);
}

void tm_method_menu_set_method(TmMethodMenu *menu, TmSession *session, guint32 method)
{
  g_autoptr(TmSession) previous = menu->session;
  menu->session = session ? tm_session_ref(session) : NULL;
  menu->method = method;
  g_autofree char *pattern = session ? tm_method_to_collector(get_method(menu)) : NULL;
  gboolean has_stacks = session && session->profile != TM_PROFILE_PAIRS;
  TmFilterKind kind;
  g_autofree char *filter = has_stacks ? tm_method_to_filter(get_method(menu), &kind) : NULL;
  enable(menu, "focus", has_stacks && method != TM_METHOD_TOP);
  enable(menu, "collect", pattern != NULL);
  enable(menu, "dont-collect", pattern != NULL);
  enable(menu, "hide", filter != NULL);
  enable(menu, "source", session && get_method(menu)->file);
  enable(menu, "copy-name", session != NULL);
}

void tm_method_menu_expire(TmMethodMenu *menu)
{
  GtkWidget *popover = gtk_widget_get_last_child(menu->widget);
  if (!GTK_IS_POPOVER(popover) || !gtk_widget_get_visible(popover))
    tm_method_menu_set_method(menu, NULL, 0);
}

GMenu *tm_method_menu_new_model(void)
{
  g_autoptr(GMenu) viewing = g_menu_new();
  g_menu_append(viewing, _("_Focus on This Method"), "method.focus");
  g_autoptr(GMenu) setup = g_menu_new();
  g_menu_append(setup, _("Add as _Collect"), "method.collect");
  g_menu_append(setup, _("Add as _Don't Collect"), "method.dont-collect");
  g_menu_append(setup, _("_Hide with a Filter"), "method.hide");
  g_autoptr(GMenu) reading = g_menu_new();
  g_menu_append(reading, _("View _Source"), "method.source");
  g_menu_append(reading, _("Copy _Name"), "method.copy-name");

  GMenu *model = g_menu_new();
  g_menu_append_section(model, NULL, G_MENU_MODEL(viewing));
  g_menu_append_section(model, NULL, G_MENU_MODEL(setup));
  g_menu_append_section(model, NULL, G_MENU_MODEL(reading));
  return model;
}

/* The popover is made on first use, and stays with its parent. */