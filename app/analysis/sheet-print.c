#include "analysis/sheet.h"

#include "core/text.h"

#include <string.h>

#define LINE_WIDTH 100

/* Control characters in a name would be obeyed by a terminal. */
static char *make_printable(const char *text, gboolean keep_lines)
{
  GString *printable = g_string_new(NULL);
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    if (g_unichar_iscntrl(character) && !(keep_lines && character == '\n'))
      g_string_append_printf(printable, "\\x%02X", character);
    else
      g_string_append_unichar(printable, character);
  }
  return g_string_free(printable, FALSE);
}

/* Lines break before a space, and after a wide comma or full stop: Japanese has no spaces. */
static const char *next_break(const char *text)
{
  gunichar character;
  do {
    character = g_utf8_get_char(text);
    text = g_utf8_next_char(text);
  } while (*text && *text != ' ' && character != 0x3001 && character != 0x3002);
  return text;
}

static void print_wrapped(const char *text, FILE *stream)
{
  for (int used = 0; *text;) {
    const char *end = next_break(text);
    g_autofree char *piece = g_strndup(text, end - text);
    if (used && used + tm_text_columns(piece) > LINE_WIDTH) {
      fputc('\n', stream);
      used = 0;
      g_strchug(piece);
    }
    fputs(piece, stream);
    used += tm_text_columns(piece);
    text = end;
  }
  fputc('\n', stream);
}

static void print_text_table(const TmBlock *table, FILE *stream)
{
  gsize n_columns = strlen(table->columns);
  g_autofree int *widths = g_new0(int, n_columns);
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < table->cells->len; i++) {
    g_ptr_array_add(cells, make_printable(table->cells->pdata[i], FALSE));
    widths[i % n_columns] = MAX(widths[i % n_columns], tm_text_columns(cells->pdata[i]));
  }

  g_autoptr(GString) line = g_string_new(NULL);
  for (guint i = 0; i < cells->len; i++) {
    gsize column = i % n_columns;
    const char *cell = cells->pdata[i];
    int spare = widths[column] - tm_text_columns(cell);
    int before = table->columns[column] == 'r' ? spare : 0;
    g_string_append_printf(line, "  %*s%s%*s", before, "", cell, spare - before, "");
    if (column == n_columns - 1) {
      fprintf(stream, "%s\n", g_strchomp(line->str));
      g_string_truncate(line, 0);
    }
  }
}

/* Indentation marks code in Markdown too, and no content can end it as it could a fence. */
static void print_code(const char *code, FILE *stream)
{
  g_autofree char *printable = make_printable(code, TRUE);
  g_auto(GStrv) lines = g_strsplit(g_strchomp(printable), "\n", -1);
  for (char **line = lines; *line; line++)
    fprintf(stream, "%s%s\n", **line ? "    " : "", *line);
}

static void print_text_block(const TmBlock *block, FILE *stream)
{
  if (block->cells) {
    print_text_table(block, stream);
  } else if (block->kind == TM_BLOCK_CODE) {
    print_code(block->text, stream);
  } else {
    g_autofree char *text = make_printable(block->text, FALSE);
    print_wrapped(text, stream);
    if (block->kind == TM_BLOCK_HEADING) {
      g_autofree char *rule = g_strnfill(MIN(tm_text_columns(text), LINE_WIDTH), '-');
      fprintf(stream, "%s\n", rule);
    }
  }
}

void tm_sheet_print_text(const TmSheet *sheet, FILE *stream)
{
  const TmBlock *previous = NULL;
  for (guint i = 0; i < sheet->blocks->len; i++) {
    const TmBlock *block = sheet->blocks->pdata[i];
    if (previous && (previous->kind != TM_BLOCK_HEADING || block->kind == TM_BLOCK_HEADING))
      fputc('\n', stream);
    print_text_block(block, stream);
    previous = block;
  }
}

static void print_markdown_words(const char *text, FILE *stream)
{
  g_autofree char *printable = make_printable(text, FALSE);
  for (const char *at = printable; *at; at++) {
    if (strchr("\\`*_[]<>|&~#$", *at))
      fputc('\\', stream);
    fputc(*at, stream);
  }
}

static void print_markdown_row(const TmBlock *table, char *const *cells, FILE *stream)
{
  for (gsize i = 0; table->columns[i]; i++) {
    fputs("| ", stream);
    print_markdown_words(cells ? cells[i] : "", stream);
    fputc(' ', stream);
  }
  fputs("|\n", stream);
}

static void print_markdown_table(const TmBlock *table, FILE *stream)
{
  char *const *cells = (char **)table->cells->pdata;
  gsize n_columns = strlen(table->columns);
  print_markdown_row(table, table->has_titles ? cells : NULL, stream);
  for (gsize i = 0; i < n_columns; i++)
    fputs(table->columns[i] == 'r' ? "|---:" : "|---", stream);
  fputs("|\n", stream);
  for (gsize i = table->has_titles ? n_columns : 0; i < table->cells->len; i += n_columns)
    print_markdown_row(table, cells + i, stream);
}

void tm_sheet_print_markdown(const TmSheet *sheet, FILE *stream)
{
  for (guint i = 0; i < sheet->blocks->len; i++) {
    const TmBlock *block = sheet->blocks->pdata[i];
    if (i > 0)
      fputc('\n', stream);
    if (block->cells) {
      print_markdown_table(block, stream);
    } else if (block->kind == TM_BLOCK_CODE) {
      print_code(block->text, stream);
    } else {
      fputs(block->kind == TM_BLOCK_HEADING ? "### " : "", stream);
      print_markdown_words(block->text, stream);
      fputc('\n', stream);
    }
  }
}
