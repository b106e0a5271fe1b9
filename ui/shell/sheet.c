#include "ui/shell/sheet.h"

void tm_dialog_fit_parent(GtkWindow *dialog)
{
  GtkWidget *parent = GTK_WIDGET(gtk_window_get_transient_for(dialog));
  int width, height;
  gtk_window_get_default_size(dialog, &width, &height);
  if (gtk_widget_get_width(parent) > 0)
    gtk_window_set_default_size(dialog, MIN(width, gtk_widget_get_width(parent)),
                                MIN(height, gtk_widget_get_height(parent)));
}

AdwPreferencesPage *tm_sheet_present(GtkWidget *owner, const char *title)
{
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/org/tidemark/Tidemark/sheet.ui");
  GtkWindow *sheet = GTK_WINDOW(gtk_builder_get_object(builder, "sheet"));
  gtk_window_set_title(sheet, title);
  gtk_window_set_transient_for(sheet, GTK_WINDOW(gtk_widget_get_root(owner)));
  tm_dialog_fit_parent(sheet);
  gtk_window_present(sheet);
  return ADW_PREFERENCES_PAGE(gtk_builder_get_object(builder, "page"));
}

AdwPreferencesGroup *tm_sheet_add_group(AdwPreferencesPage *page, const char *title)
{
  AdwPreferencesGroup *group = ADW_PREFERENCES_GROUP(adw_preferences_group_new());
  g_autofree char *markup = g_markup_escape_text(title ? title : "", -1);
  adw_preferences_group_set_title(group, markup);
  adw_preferences_page_add(page, group);
  return group;
}

static GtkWidget *new_label(const char *text)
{
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                      "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "focusable", FALSE,
                      NULL);
}

void tm_sheet_add_row(AdwPreferencesGroup *group, const char *term, const char *text)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
  gtk_widget_add_css_class(box, "sheet-row");
  if (term) {
    GtkWidget *label = new_label(term);
    g_object_set(label, "width-chars", 16, "max-width-chars", 16, NULL);
    gtk_widget_add_css_class(label, "heading");
    gtk_box_append(GTK_BOX(box), label);
  }
  GtkWidget *label = new_label(text);
  g_object_set(label, "hexpand", TRUE, "max-width-chars", 1, NULL);
  gtk_box_append(GTK_BOX(box), label);

  GtkWidget *row = g_object_new(ADW_TYPE_PREFERENCES_ROW, "child", box, "activatable", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 term ? term : text, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 term ? text : "", -1);
  adw_preferences_group_add(group, row);
}
