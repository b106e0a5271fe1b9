#include "ui/pages/record/program-output.h"

/* Laying out text is slow, and a long line slower still. */
enum {
  FLUSH_MS = 100,
  MAX_PENDING_BYTES = 64 * 1024,
  MAX_CHARACTERS = 400 * 1000,
  MAX_LINES = 5000,
  MAX_LINE_LENGTH = 1000,
};

typedef enum {
  IN_TEXT,
  AFTER_ESCAPE,
  IN_SEQUENCE,
} EscapeState;

struct _TmProgramOutput {
  AdwBin parent_instance;
  GtkTextView *view;
  GtkWidget *cut_note;
  GtkTextMark *end;
  GString *pending;
  gboolean overflowed; /* what is shown no longer leads up to `pending` */
  guint flush_source;
  guint column;
  EscapeState escape;
};

G_DEFINE_FINAL_TYPE(TmProgramOutput, tm_program_output, ADW_TYPE_BIN)

static void trim(TmProgramOutput *self, GtkTextBuffer *buffer)
{
  GtkTextIter start, by_lines, by_length;
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_text_buffer_get_iter_at_line(buffer, &by_lines,
                                   MAX(0, gtk_text_buffer_get_line_count(buffer) - MAX_LINES));
  gtk_text_buffer_get_iter_at_offset(
      buffer, &by_length, MAX(0, gtk_text_buffer_get_char_count(buffer) - MAX_CHARACTERS));
  gtk_text_iter_order(&by_lines, &by_length);
  if (self->overflowed || !gtk_text_iter_is_start(&by_length))
    gtk_widget_set_visible(self->cut_note, TRUE);
  gtk_text_buffer_delete(buffer, &start, &by_length);
}

static void flush(gpointer data)
{
  TmProgramOutput *self = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
  double page = gtk_adjustment_get_page_size(scroll);
  gboolean at_end = gtk_adjustment_get_value(scroll) + 2 * page >= gtk_adjustment_get_upper(scroll);
  if (self->overflowed)
    gtk_text_buffer_set_text(buffer, "", 0);

  GtkTextIter end;
  g_autofree char *text = g_utf8_make_valid(self->pending->str, self->pending->len);
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name(buffer, &end, text, -1, "verbatim", NULL);
  trim(self, buffer);
  if (at_end || self->overflowed || page == 0)
    gtk_text_view_scroll_to_mark(self->view, self->end, 0, FALSE, 0, 0);
  g_string_truncate(self->pending, 0);
  self->overflowed = FALSE;
  self->flush_source = 0;
}

/* Colour and cursor sequences may be split between two pieces of output. */
static gboolean is_control(TmProgramOutput *self, guchar byte)
{
  EscapeState state = self->escape;
  if (byte == '\033')
    self->escape = AFTER_ESCAPE;
  else if (state == AFTER_ESCAPE)
    self->escape = byte == '[' ? IN_SEQUENCE : IN_TEXT;
  else if (byte >= '@' || byte < ' ')
    self->escape = IN_TEXT;
  return state != IN_TEXT || (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r');
}

void tm_program_output_append(TmProgramOutput *self, const char *text)
{
  for (; *text; text++) {
    if (is_control(self, *text))
      continue;
    if (*text == '\n' || *text == '\r') {
      self->column = 0;
    } else if ((*text & 0xc0) != 0x80 && ++self->column > MAX_LINE_LENGTH) {
      g_string_append_c(self->pending, '\n');
      self->column = 1;
    }
    g_string_append_c(self->pending, *text);
  }
  if (self->pending->len > MAX_PENDING_BYTES) {
    const char *kept = self->pending->str + self->pending->len - MAX_PENDING_BYTES / 2;
    g_string_erase(self->pending, 0, kept + strcspn(kept, "\r\n") + 1 - self->pending->str);
    self->overflowed = TRUE;
  }
  if (!self->flush_source)
    self->flush_source = g_timeout_add_once(FLUSH_MS, flush, self);
}

void tm_program_output_clear(TmProgramOutput *self)
{
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->view), "", 0);
  gtk_widget_set_visible(self->cut_note, FALSE);
  g_string_truncate(self->pending, 0);
  self->overflowed = FALSE;
  self->column = 0;
  self->escape = IN_TEXT;
}

static void tm_program_output_finalize(GObject *object)
{
  TmProgramOutput *self = TM_PROGRAM_OUTPUT(object);
  g_clear_handle_id(&self->flush_source, g_source_remove);
  g_string_free(self->pending, TRUE);
  G_OBJECT_CLASS(tm_program_output_parent_class)->finalize(object);
}

static void tm_program_output_class_init(TmProgramOutputClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_program_output_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/program-output.ui");
  gtk_widget_class_bind_template_child(widget_class, TmProgramOutput, view);
  gtk_widget_class_bind_template_child(widget_class, TmProgramOutput, cut_note);
}

static void tm_program_output_init(TmProgramOutput *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  GtkTextIter end;
  gtk_text_buffer_set_enable_undo(buffer, FALSE);
  gtk_text_buffer_create_tag(buffer, "verbatim", "insert-hyphens", FALSE, NULL);
  gtk_text_buffer_get_end_iter(buffer, &end);
  self->end = gtk_text_buffer_create_mark(buffer, NULL, &end, FALSE);
  self->pending = g_string_new(NULL);
}
