#include "core/memory-import.h"
#include "settings/settings-faults.h"
#include "ui/shell/details.h"
#include "ui/shell/window-private.h"

#include <glib/gi18n.h>

void tm_window_update_no_data_page(TmWindow *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  if (!session || tm_session_has_data(session))
    return;
  const char *hint = tm_memory_import_hint(session, TM_HINT_PAGE);
  g_autoptr(GString) reasons = g_string_new(hint);
  for (guint i = 0; !hint && i < session->warnings->len; i++)
    g_string_append_printf(reasons, i ? "\n%s" : "%s", (char *)session->warnings->pdata[i]);
  g_autofree char *markup = g_markup_escape_text(reasons->str, -1);
  adw_status_page_set_description(self->no_data, markup);
  adw_clamp_set_child(ADW_CLAMP(adw_status_page_get_child(self->no_data)),
                      session->snippet ? tm_snippet_new(self->workspace, session->snippet) : NULL);
}

static const char *choose_child(TmWindow *self, const TmSession *session)
{
  const char *children[] = {
      [TM_READY] = self->page->id,
      [TM_AWAITING_RECORDING] = "waiting",
      [TM_LACKS_SESSION] = "empty",
      [TM_LACKS_DATA] = "no-data",
  };
  return children[tm_subject_readiness(self->page->needs, session,
                                       tm_runner_is_running(self->runner))];
}

/* GTK 4.8 would let a screen reader wander into the pages behind. */
static void show_only(GtkStack *stack, const char *name)
{
  GtkWidget *shown = gtk_stack_get_child_by_name(stack, name);
  gboolean takes_focus =
      shown != gtk_stack_get_visible_child(stack) && gtk_widget_get_focus_child(GTK_WIDGET(stack));
  gtk_widget_set_visible(shown, TRUE);
  gtk_stack_set_visible_child(stack, shown);
  for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(stack)); page;
       page = gtk_widget_get_next_sibling(page))
    gtk_widget_set_visible(page, page == shown);
  /* The stack passes the keyboard to the first control, unless the page has a better place. */
  if (takes_focus)
    gtk_widget_activate_action(shown, "page.take-focus", NULL);
}

static void update_titles(TmWindow *self, const TmSession *session)
{
  const char *name = session ? tm_workspace_get_name(self->workspace) : _("Tidemark");
  const char *detail = session ? session->format : NULL;
  if (tm_runner_is_running(self->runner))
    detail = tm_runner_get_status(self->runner);
  else if (session && session->growing)
    detail = _("Following a recording that is still running");
  else if (adw_flap_get_folded(self->flap)) /* the sidebar is not there to say it */
    detail = tm_page_title(self->page);
  gtk_window_set_title(GTK_WINDOW(self), name);
  adw_window_title_set_title(self->title, name);
  adw_window_title_set_subtitle(self->title, detail ? detail : "");
}

static void update_setup_banners(TmWindow *self)
{
  TmSettingsStore *store = tm_workspace_get_store(self->workspace);
  const GError *problem = self->page->edits ? tm_settings_store_get_problem(store) : NULL;
  gboolean unusable = tm_settings_store_is_file_unusable(store);
  g_autofree char *text =
      problem ? g_strconcat(problem->message, "\n",
                            unusable ? _("The file is left as it is, and changes are not saved.")
                                     : _("Changes are not saved."),
                            NULL)
              : NULL;
  tm_banner_set_message(self->settings_banner, text);
  tm_banner_set_button(self->settings_banner, unusable ? _("Set It Aside") : NULL,
                       "win.replace-settings");

  gboolean concerned = (self->page->edits & (TM_SETUP_RECORD | TM_SETUP_COLLECTORS)) != 0;
  tm_banner_set_message(self->setup_banner,
                        concerned ? tm_settings_warning(tm_settings_store_get(store)) : NULL);
}

static void update_notes_banner(TmWindow *self, const TmSession *session)
{
  guint count = tm_subject_readiness(TM_SUBJECT_MEMORY, session, FALSE) == TM_READY
                    ? session->warnings->len
                    : 0;
  gboolean shown = count > 0 && self->page->follows_range && !self->notes_dismissed;
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  g_autofree char *label =
      count > 1 ? g_strdup_printf(ngettext("Show %s Note", "Show All %s Notes", count), number)
                : g_strdup(_("Details"));
  tm_banner_set_message(self->notes_banner, shown ? session->warnings->pdata[0] : NULL);
  tm_banner_set_button(self->notes_banner, label, "win.details");
}

static void update_header(TmWindow *self)
{
  gboolean has_no_file =
      tm_document_is_unsaved(self->document) || tm_document_is_kept(self->document);
  gtk_widget_set_visible(self->save_button, has_no_file && g_action_group_get_action_enabled(
                                                               G_ACTION_GROUP(self), "save"));
}

void tm_window_update_view(TmWindow *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const char *child = choose_child(self, session);
  show_only(self->pages, child);
  gtk_widget_set_visible(GTK_WIDGET(self->range), self->page->follows_range && session &&
                                                      g_str_equal(child, self->page->id));
  update_titles(self, session);
  update_setup_banners(self);
  update_notes_banner(self, session);
  tm_window_update_actions(self);
  update_header(self);
}
