#include "ui/widgets/sheets/sheet-view.h"

#include "chart/analysis/histogram-chart.h"
#include "ui/widgets/sheets/cell-row.h"
#include "ui/widgets/sheets/chart-card.h"

#include <glib/gi18n.h>

enum {
  ROWS_PER_FRAME = 24,
  NAME_WIDTH = 12, /* the fewest characters to which a name is shortened */
};

struct _TmSheetView {
  GtkBox parent_instance;
  TmSheet *sheet;
  const char *link_tip; /* NULL for the usual one */
};

G_DEFINE_FINAL_TYPE(TmSheetView, tm_sheet_view, GTK_TYPE_BOX)

static guint row_chosen_signal, line_chosen_signal;

GtkWidget *tm_paragraph_new(const char *text, const char *style)
{
  gboolean is_heading = g_strcmp0(style, "heading") == 0;
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "accessible-role",
                   is_heading ? GTK_ACCESSIBLE_ROLE_HEADING : GTK_ACCESSIBLE_ROLE_LABEL, "label",
                   text, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  /* Or GTK would try it at one letter a line, which takes tens of milliseconds. */
  gtk_label_set_width_chars(GTK_LABEL(label), 20);
  if (style)
    gtk_widget_add_css_class(label, style);
  return label;
}

static void copy_code(GtkWidget *button, GtkLabel *label)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(button), gtk_label_get_text(label));
}

GtkWidget *tm_code_box_new(const char *code)
{
  GtkWidget *label = tm_paragraph_new(code, "monospace");
  gtk_widget_set_hexpand(label, TRUE);
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "tooltip-text",
                   _("Copy Lines"), "valign", GTK_ALIGN_START, "has-frame", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Copy Lines"), -1);
  g_signal_connect(button, "clicked", G_CALLBACK(copy_code), label);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_widget_add_css_class(box, "code-box");
  gtk_box_append(GTK_BOX(box), label);
  gtk_box_append(GTK_BOX(box), button);
  return box;
}

void tm_box_clear(GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
    gtk_box_remove(box, child);
}

void tm_copy_sheet(GtkWidget *widget, const TmSheet *sheet, void (*print)(const TmSheet *, FILE *))
{
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  if (!stream)
    return;
  print(sheet, stream);
  if (fclose(stream) == 0)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  free(text);
}

/* Words give way to figures, which are never cut. */
static GtkWidget *new_cell(const char *text, char kind, gboolean is_title)
{
  int length = (int)g_utf8_strlen(text, -1);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", kind == 'r' ? 1.0 : 0.0,
                                  "hexpand", TRUE, NULL);
  if (kind == 'r') {
    g_object_set(label, "wrap", TRUE, "justify", GTK_JUSTIFY_RIGHT, NULL);
    gtk_widget_add_css_class(label, "numeric");
    if (is_title)
      g_object_set(label, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", MIN(length, 8),
                   "max-width-chars", 24, NULL);
  } else if (kind == 'w') {
    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 34,
                 "width-chars", 16, NULL);
  } else {
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_MIDDLE);
    gtk_label_set_width_chars(GTK_LABEL(label), MIN(length, NAME_WIDTH));
    gtk_widget_set_tooltip_text(label, length > NAME_WIDTH ? text : NULL);
  }
  if (is_title)
    gtk_widget_add_css_class(label, "caption-heading");
  return label;
}

/* By shape as well as by colour. Less is better in every figure. */
static void mark_cell(GtkLabel *cell, TmTone tone)
{
  if (tone == TM_TONE_PLAIN)
    return;
  g_autofree char *text =
      g_strconcat(tone == TM_TONE_BETTER ? "▼ " : "▲ ", gtk_label_get_text(cell), NULL);
  g_object_set(cell, "label", text, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(cell), tone == TM_TONE_BETTER ? "better" : "worse");
}

static guint32 location_of(const TmBlock *table, guint index)
{
  return table->locations ? g_array_index(table->locations, guint32, index - table->has_titles)
                          : TM_NONE;
}

/* Says where a row leads; NULL if nowhere, or if nobody would take the user there. */
static const char *destination_of(TmSheetView *self, const TmBlock *table, guint index)
{
  if (table->has_titles && index == 0)
    return NULL;
  if (table->links)
    return self->link_tip ? self->link_tip : _("Show on Timeline");
  gboolean shows_source = g_signal_has_handler_pending(self, line_chosen_signal, 0, FALSE);
  return shows_source && location_of(table, index) != TM_NONE ? _("View Source") : NULL;
}

static GtkWidget *new_row(TmSheetView *self, const TmBlock *table, guint index, GtkBox *first)
{
  guint n_columns = strlen(table->columns);
  char **titles = (char **)table->cells->pdata;
  char **cells = titles + (gsize)index * n_columns;
  gboolean is_title = table->has_titles && index == 0;
  GtkWidget *box = GTK_WIDGET(tm_cell_row_new(first));
  g_autoptr(GString) spoken = g_string_new(NULL);
  for (guint i = 0; i < n_columns; i++) {
    GtkWidget *cell = new_cell(cells[i], table->columns[i], is_title);
    mark_cell(GTK_LABEL(cell), tm_table_get_tone(table, index * n_columns + i));
    if (g_str_has_suffix(table->columns, "w")) /* the spare width saves lines there */
      gtk_widget_set_hexpand(cell, table->columns[i] == 'w');
    if (i > 0 && table->columns[i] == 'l')
      gtk_widget_set_margin_start(cell, 10);
    gtk_box_append(GTK_BOX(box), cell);
    gboolean titled = table->has_titles && !is_title && i > 0;
    if (*cells[i])
      g_string_append_printf(spoken, "%s%s%s%s", i ? ", " : "", titled ? titles[i] : "",
                             titled ? " " : "", cells[i]);
  }
  const char *destination = destination_of(self, table, index);
  if (table->links || table->locations)
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                "icon-name", destination ? "go-next-symbolic" : NULL, NULL));

  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                destination != NULL, "tooltip-text", destination, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str,
                                 -1);
  return row;
}

static void on_row_activated(GtkListBox *list, GtkListBoxRow *row, const TmBlock *table)
{
  GtkWidget *view = gtk_widget_get_parent(GTK_WIDGET(list));
  guint index = gtk_list_box_row_get_index(row);
  if (!table->links) {
    g_signal_emit(view, line_chosen_signal, 0, location_of(table, index));
    return;
  }
  const TmInterval *link = &g_array_index(table->links, TmInterval, index - table->has_titles);
  g_signal_emit(view, row_chosen_signal, 0, link->start, link->end);
}

/* A long table comes over several frames. Returns whether there are more rows. */
static gboolean add_rows(TmSheetView *self, GtkListBox *list, const TmBlock *table)
{
  guint n_rows = table->cells->len / strlen(table->columns);
  GtkWidget *last = gtk_widget_get_last_child(GTK_WIDGET(list));
  guint from = last ? gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(last)) + 1 : 0;
  for (guint i = from; i < MIN(n_rows, from + ROWS_PER_FRAME); i++) {
    GtkListBoxRow *first = gtk_list_box_get_row_at_index(list, 0);
    gtk_list_box_append(
        list, new_row(self, table, i, first ? GTK_BOX(gtk_list_box_row_get_child(first)) : NULL));
  }
  return from + ROWS_PER_FRAME < n_rows;
}

static gboolean add_more_rows(GtkWidget *list, GdkFrameClock *clock, gpointer table)
{
  return add_rows(TM_SHEET_VIEW(gtk_widget_get_parent(list)), GTK_LIST_BOX(list), table);
}

static GtkWidget *new_table(TmSheetView *self, TmBlock *table)
{
  GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class(list, "boxed-list");
  if (add_rows(self, GTK_LIST_BOX(list), table))
    gtk_widget_add_tick_callback(list, add_more_rows, table, NULL);
  if (table->links || table->locations)
    g_signal_connect(list, "row-activated", G_CALLBACK(on_row_activated), table);
  return list;
}

static void draw_histogram(TmPainter *painter, TmRect area, gpointer chart)
{
  tm_histogram_chart_draw(painter, area, chart);
}

static GtkWidget *new_block(TmSheetView *self, TmBlock *block)
{
  g_autofree char *figures = block->chart ? tm_histogram_chart_describe(block->chart) : NULL;
  switch (block->kind) {
  case TM_BLOCK_HEADING:
    return tm_paragraph_new(block->text, "heading");
  case TM_BLOCK_NOTE:
    return tm_paragraph_new(block->text, "dim-label");
  case TM_BLOCK_CODE:
    return tm_code_box_new(block->text);
  case TM_BLOCK_TABLE:
    return new_table(self, block);
  case TM_BLOCK_HISTOGRAM:
    return tm_chart_card_new(block->chart->title, figures, draw_histogram, block->chart);
  case TM_BLOCK_TEXT:
    break;
  }
  return tm_paragraph_new(block->text, NULL);
}

void tm_sheet_view_take(TmSheetView *self, TmSheet *sheet)
{
  tm_box_clear(GTK_BOX(self));
  g_clear_pointer(&self->sheet, tm_sheet_free);
  self->sheet = sheet;
  for (guint i = 0; sheet && i < sheet->blocks->len; i++)
    gtk_box_append(GTK_BOX(self), new_block(self, sheet->blocks->pdata[i]));
}

void tm_sheet_view_set_link_tip(TmSheetView *self, const char *tip)
{
  self->link_tip = tip;
}

const TmSheet *tm_sheet_view_get(TmSheetView *self)
{
  return self->sheet;
}

static void tm_sheet_view_dispose(GObject *object)
{
  tm_sheet_view_take(TM_SHEET_VIEW(object), NULL);
  G_OBJECT_CLASS(tm_sheet_view_parent_class)->dispose(object);
}

static void tm_sheet_view_class_init(TmSheetViewClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_sheet_view_dispose;
  row_chosen_signal = g_signal_new("row-chosen", TM_TYPE_SHEET_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  line_chosen_signal = g_signal_new("line-chosen", TM_TYPE_SHEET_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tm_sheet_view_init(TmSheetView *self)
{
  g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 9, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "sheet-view");
}
