#include "ui/shell/sidebar.h"

#include "ui/shell/pages.h"

#include <glib/gi18n.h>

static const char *const HEADINGS[] = {
    [TM_SECTION_SETUP] = N_("Set-up"),
    [TM_SECTION_RESULTS] = N_("Results"),
};

static void update_heading(GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  const TmPage *page = &TM_PAGES[gtk_list_box_row_get_index(row)];
  if (gtk_list_box_row_get_header(row) || (before && page[-1].section == page->section))
    return;
  GtkWidget *heading = gtk_label_new(_(HEADINGS[page->section]));
  gtk_label_set_xalign(GTK_LABEL(heading), 0);
  gtk_widget_set_css_classes(
      heading, (const char *[]){"sidebar-heading", "caption-heading", "dim-label", NULL});
  gtk_list_box_row_set_header(row, heading);
}

static GtkWidget *new_row(const TmPage *page)
{
  const char *title = tm_page_title(page);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_IMAGE, "icon-name", page->icon, "accessible-role",
                              GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append(GTK_BOX(box), gtk_label_new(title));

  GtkWidget *row = gtk_list_box_row_new();
  gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(row), box);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  return row;
}

static void on_row_selected(GtkWidget *list, GtkListBoxRow *row)
{
  if (row)
    gtk_widget_activate_action(list, "win.page", "s", TM_PAGES[gtk_list_box_row_get_index(row)].id);
}

void tm_sidebar_fill(GtkListBox *list)
{
  for (const TmPage *page = TM_PAGES; page->id; page++)
    gtk_list_box_append(list, new_row(page));
  gtk_list_box_set_header_func(list, update_heading, NULL, NULL);
  g_signal_connect(list, "row-selected", G_CALLBACK(on_row_selected), NULL);
}

static void close_if_folded(AdwFlap *flap)
{
  if (!adw_flap_get_folded(flap))
    return;
  adw_flap_set_reveal_flap(flap, FALSE);
  gtk_widget_child_focus(adw_flap_get_content(flap), GTK_DIR_TAB_FORWARD);
}

/* GTK 4.8 would let a screen reader into a sidebar that is folded away. */
static void on_revealed(GtkListBox *list, GParamSpec *property, AdwFlap *flap)
{
  gboolean revealed = adw_flap_get_reveal_flap(flap);
  GtkListBoxRow *row = gtk_list_box_get_selected_row(list);
  gtk_accessible_update_state(GTK_ACCESSIBLE(adw_flap_get_flap(flap)), GTK_ACCESSIBLE_STATE_HIDDEN,
                              !revealed, -1);
  if (revealed && row && adw_flap_get_folded(flap))
    gtk_widget_grab_focus(GTK_WIDGET(row));
}

void tm_sidebar_fold_with(GtkListBox *list, AdwFlap *flap)
{
  g_signal_connect_object(list, "row-activated", G_CALLBACK(close_if_folded), flap,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(flap, "notify::reveal-flap", G_CALLBACK(on_revealed), list,
                          G_CONNECT_SWAPPED);
}

static gboolean focus_last_in(GtkWidget *list, GVariant *arguments, gpointer target)
{
  return gtk_widget_child_focus(target, GTK_DIR_TAB_BACKWARD);
}

static gboolean focus_first_in(GtkWidget *list, GVariant *arguments, gpointer target)
{
  return gtk_widget_child_focus(target, GTK_DIR_TAB_FORWARD);
}

void tm_sidebar_pass_focus(GtkListBox *list, GtkWidget *previous, GtkWidget *next)
{
  GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
  gtk_shortcut_controller_add_shortcut(
      keys, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Tab, GDK_SHIFT_MASK),
                             gtk_callback_action_new(focus_last_in, previous, NULL)));
  gtk_shortcut_controller_add_shortcut(
      keys, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Tab, 0),
                             gtk_callback_action_new(focus_first_in, next, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(list), GTK_EVENT_CONTROLLER(keys));
}
