#include "ui/message-dialog.h"

#include <glib/gi18n.h>

void tm_ask(GtkWidget *owner, const char *heading, const char *body, const TmReply *replies,
            TmReplied *replied)
{
  g_autofree char *text = g_utf8_make_valid(body, -1);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(owner)), heading, text));
  adw_message_dialog_set_close_response(dialog, replies->id);
  adw_message_dialog_set_default_response(dialog, replies->id);
  for (const TmReply *reply = replies; reply->id; reply++) {
    adw_message_dialog_add_response(dialog, reply->id, reply->label);
    adw_message_dialog_set_response_appearance(dialog, reply->id, reply->appearance);
    if (reply->appearance == ADW_RESPONSE_SUGGESTED)
      adw_message_dialog_set_default_response(dialog, reply->id);
  }
  if (replied)
    g_signal_connect_object(dialog, "response", G_CALLBACK(replied), owner, G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

void tm_show_error(GtkWidget *owner, const char *heading, const GError *error)
{
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tm_ask(owner, heading, error->message, (TmReply[]){{"close", _("_Close")}, {NULL}}, NULL);
}
