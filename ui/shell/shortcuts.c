#include "ui/shell/shortcuts.h"

#include "ui/shell/pages.h"
#include "ui/shell/sheet.h"

#include <glib/gi18n.h>

typedef struct {
  const char *title;  /* untranslated */
  const char *keys;   /* separated by spaces; NULL for a heading */
  const char *action; /* NULL where a page handles the keys */
} Shortcut;

static const Shortcut SHORTCUTS[] = {
    {N_("Sessions")},
    {N_("Open a file"), "<Control>o", "win.open"},
    {N_("Open pasted GC data"), "<Control>v", "win.paste"},
    {N_("Save the session"), "<Control>s", "win.save"},
    {N_("Export"), "<Control>e", "win.export"},
    {N_("Session details"), "<Control>i", "win.details"},
    {N_("Recording")},
    {N_("Start recording"), "<Control>r", "win.start"},
    {N_("Pause or resume"), "<Control><Shift>p", "win.pause"},
    {N_("Take a heap snapshot"), "<Control><Shift>h", "win.heap-snapshot"},
    {N_("Stop"), "<Control>period", "win.stop"},
    {N_("Timeline Chart")},
    {N_("Zoom in or out"), "plus minus"},
    {N_("Show everything"), "0"},
    {N_("Zoom to the selected range"), "Return"},
    {N_("Zoom to the chosen GC or request"), "z"},
    {N_("Previous or next GC"), "Left Right"},
    {N_("First or last GC"), "Home End"},
    {N_("Longest GC in view"), "l"},
    {N_("Previous or next request"), "p n"},
    {N_("Slowest request in view"), "s"},
    {N_("Extend the selection"), "<Shift>Left <Shift>Right"},
    {N_("Select what is in view"), "<Control>a"},
    {N_("Clear the selection"), "Escape"},
    {N_("Pan"), "<Control>Left <Control>Right"},
    {N_("Scroll through the processes and threads"), "Page_Up Page_Down"},
    {N_("Range Above a Page")},
    {N_("Move the range"), "Left Right"},
    {N_("Move its end"), "<Shift>Left <Shift>Right"},
    {N_("Move its start"), "<Control>Left <Control>Right"},
    {N_("Clear the selection"), "Escape"},
    {N_("Requests")},
    {N_("Search the labels"), "<Control>f"},
    {N_("Earlier or later request in the plot"), "Left Right"},
    {N_("Slower or faster request"), "Up Down"},
    {N_("First or last request"), "Home End"},
    {N_("Slowest request"), "l"},
    {N_("Show the chosen request, then show it on the timeline"), "Return"},
    {N_("Choose no request"), "Escape"},
    {N_("Methods")},
    {N_("Search"), "<Control>f"},
    {N_("Next or previous match"), "<Control>g <Control><Shift>g"},
    {N_("Focus on the selected method"), "<Control><Shift>f"},
    {N_("Undo the last focus"), "<Alt>Left"},
    {N_("Fold or unfold libraries"), "<Control>l"},
    {N_("Enlarge or shrink the callers and callees"), "<Alt>Up <Alt>Down"},
    {N_("Collapse or expand a call"), "Left Right"},
    {N_("The method’s menu"), "Menu <Shift>F10"},
    {N_("Zoom the flame graph in or out"), "Return Escape"},
    {N_("Memory")},
    {N_("Values at an earlier or later time in the chart"), "p n"},
    {N_("Search"), "<Control>f"},
    {N_("Close or open a holder"), "Left Right"},
    {N_("View the line’s source"), "Return"},
    {N_("History of Runs")},
    {N_("Open the run"), "Return"},
    {N_("Tick it, to compare"), "space"},
    {N_("Name it"), "F2"},
    {N_("Delete it"), "Delete"},
    {N_("Tables")},
    {N_("Copy the selected rows"), "<Control>c"},
    {N_("Select all rows"), "<Control>a"},
    {N_("Remove the selected collectors or filters"), "Delete"},
    {N_("Search the collectors or filters"), "<Control>f"},
    {N_("Edit the name in a row"), "Return F2"},
    {N_("Move the selected collectors"), "<Alt>Up <Alt>Down"},
    {N_("Move them to the top or bottom"), "<Alt>Home <Alt>End"},
    {N_("Cancel the edit of a name"), "Escape"},
    {N_("Undo a removal, a move, a reset or a change of set"), "<Control>z", "win.undo"},
    {N_("General")},
    {N_("Show or hide the sidebar"), "F9", "win.sidebar"},
    {N_("Main menu"), "F10"},
    {N_("Collectors help"), "F1", "win.help"},
    {N_("Keyboard shortcuts"), "<Control>question", "win.shortcuts"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close the window"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
    {NULL},
};

static GtkShortcut *bind_keys(GtkEventController *controller, const char *keys, const char *action)
{
  GtkShortcut *shortcut =
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), gtk_named_action_new(action));
  gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
  return shortcut;
}

void tm_shortcuts_install(GtkWidget *window)
{
  GtkEventController *controller = gtk_shortcut_controller_new();
  for (const Shortcut *shortcut = SHORTCUTS; shortcut->title; shortcut++)
    if (shortcut->action)
      bind_keys(controller, shortcut->keys, shortcut->action);
  for (const TmPage *page = TM_PAGES; page->id; page++)
    if (page->keys)
      gtk_shortcut_set_arguments(bind_keys(controller, page->keys, "win.page"),
                                 g_variant_new_string(page->id));
  gtk_widget_add_controller(window, controller);
}

static void add_row(AdwPreferencesGroup *group, const char *title, const char *keys)
{
  g_auto(GStrv) labels = g_strsplit(keys, " ", -1);
  for (char **label = labels; *label; label++) {
    guint key;
    GdkModifierType modifiers;
    gtk_accelerator_parse(*label, &key, &modifiers);
    g_free(*label);
    *label = gtk_accelerator_get_label(key, modifiers);
  }
  g_autofree char *text = g_strjoinv(" / ", labels);
  tm_sheet_add_row(group, text, title);
}

void tm_shortcuts_present(GtkWidget *window)
{
  AdwPreferencesPage *sheet = tm_sheet_present(window, _("Keyboard Shortcuts"));
  AdwPreferencesGroup *group = NULL;
  for (const Shortcut *shortcut = SHORTCUTS; shortcut->title; shortcut++) {
    if (shortcut->keys)
      add_row(group, _(shortcut->title), shortcut->keys);
    else
      group = tm_sheet_add_group(sheet, _(shortcut->title));
  }
  group = tm_sheet_add_group(sheet, _("Pages"));
  for (const TmPage *page = TM_PAGES; page->id; page++)
    if (page->keys)
      add_row(group, tm_page_title(page), page->keys);
}
