#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *owner;
  TmReplied *replied;
  char *reply;
} Answer;

static gboolean deliver(gpointer data)
{
  Answer *answer = data;
  answer->replied(answer->owner, answer->reply);
  g_object_unref(answer->owner);
  g_free(answer->reply);
  g_free(answer);
  return G_SOURCE_REMOVE;
}

/* Waits until the dialog has finished closing, since the reply may destroy the window under it. */
static void on_response(GtkWidget *owner, const char *reply, GObject *dialog)
{
  Answer answer = {g_object_ref(owner), g_object_get_data(dialog, "tm-replied"), g_strdup(reply)};
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, g_memdup2(&answer, sizeof answer), NULL);
}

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
  g_object_set_data(G_OBJECT(dialog), "tm-replied", replied);
  if (replied)
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), owner, G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

void tm_show_error(GtkWidget *owner, const char *heading, const GError *error)
{
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tm_ask(owner, heading, error->message, (TmReply[]){{"close", _("_Close")}, {NULL}}, NULL);
}
