#include "config.h"

#include "ui/shell/help.h"

#include "ui/shell/sheet.h"

#include <glib/gi18n.h>

typedef struct {
  const char *term; /* both untranslated; a row with no text is a heading */
  const char *text;
} Entry;

static const Entry HELP[] = {
    {N_("How Collectors Work")},
    {NULL, N_("While a collector’s method runs, collection is on (Collect) or off (Don't Collect) "
              "for that thread, including everything the method calls. When the method ends, in "
              "any way, the earlier state comes back. Collectors nest to any depth.")},
    {NULL, N_("The Enabled checkbox is not the status: a disabled row has no effect at all. If "
              "several rows match a method, the last one wins.")},
    {NULL, N_("A GC counts as collected if the thread that started it was ON. The others are "
              "stored too, and Show Uncollected GCs brings them into the results.")},
    {N_("Working with Rows")},
    {N_("Add and edit"), N_("Add (Alt+A) makes a row, ready for typing. Names are offered from the "
                            "working folder’s Ruby files and from the open session. Enter on a row "
                            "edits its name, and Tab leads to its status.")},
    {N_("Reorder"), N_("Drag a row by its handle, or press Alt+Up or Alt+Down. Put a broad name "
                       "above its exceptions, since the last match wins.")},
    {N_("Search"), N_("Ctrl+F hides the rows that lack your text. Hidden rows still apply to the "
                      "next session, and the buttons leave them alone.")},
    {N_("Sets"), N_("A set is a list of collectors with its initial state. The menu beside the "
                    "title (Alt+S) switches between sets, and makes, imports and exports them.")},
    {N_("Worked Examples")},
    {N_("Profile one method"),
     N_("Choose normally OFF, and add Report#build as Collect. Start-up and everything else stay "
        "out of the results.")},
    {N_("…but not its logging"),
     N_("Also add Logger#* as Don't Collect. Time spent in the logger is left out, even from the "
        "total of Report#build.")},
    {N_("Skip the set-up"),
     N_("Choose normally ON, and add Fixtures.load as Don't Collect. Add Cache#warm as Collect to "
        "see that one part of loading after all.")},
    {N_("Time web requests"),
     N_("Add *Controller#index as Collect. Each call counts as a request, and Findings shows how "
        "much of the slowest ones was spent stalled by GC.")},
    {N_("Profile one endpoint"),
     N_("Open a session with requests, and choose the endpoint under Collect Only. That adds its "
        "row, disables the other Collects, and makes collection normally OFF.")},
    {N_("Names")},
    {"Shop::Cart#total", N_("An instance method. If it is inherited, it matches only on instances "
                            "of Shop::Cart.")},
    {"Shop::Cart.find", N_("A singleton (class) method.")},
    {"Shop::Cart::total", N_("Either of the two.")},
    {"total", N_("Any method of that name.")},
    {"Shop::*#to_*", N_("A star stands for any text. Write \\* for the multiplication operator.")},
};

void tm_help_present(GtkWidget *owner)
{
  AdwPreferencesPage *page = tm_sheet_present(owner, _("Collectors Help"));
  AdwPreferencesGroup *group = NULL;
  for (const Entry *entry = HELP; entry < HELP + G_N_ELEMENTS(HELP); entry++) {
    const char *term = entry->term ? _(entry->term) : NULL;
    if (entry->text)
      tm_sheet_add_row(group, term, _(entry->text));
    else
      group = tm_sheet_add_group(page, term);
  }
}

void tm_about_present(GtkWindow *parent)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  adw_show_about_dialog(GTK_WIDGET(parent),
#else
  adw_show_about_window(parent,
#endif
                        "application-name", _("Tidemark"), "application-icon", TM_APP_ID, "version",
                        TM_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                        _("Find out whether garbage collection slows your Ruby program, which code "
                          "causes it, and whether your change helped."),
                        NULL);
}
