#include "analysis/sheet.h"

#include <glib/gi18n.h>

static void free_block(gpointer data)
{
  TmBlock *block = data;
  g_free(block->text);
  g_clear_pointer(&block->cells, g_ptr_array_unref);
  g_clear_pointer(&block->links, g_array_unref);
  g_clear_pointer(&block->locations, g_array_unref);
  g_clear_pointer(&block->tones, g_array_unref);
  g_free(block->chart);
  g_free(block);
}

TmSheet *tm_sheet_new(void)
{
  TmSheet *sheet = g_new(TmSheet, 1);
  sheet->blocks = g_ptr_array_new_with_free_func(free_block);
  return sheet;
}

void tm_sheet_free(TmSheet *sheet)
{
  g_ptr_array_unref(sheet->blocks);
  g_free(sheet);
}

static TmBlock *add_block(TmSheet *sheet, TmBlockKind kind)
{
  TmBlock *block = g_new0(TmBlock, 1);
  block->kind = kind;
  g_ptr_array_add(sheet->blocks, block);
  return block;
}

void tm_sheet_add(TmSheet *sheet, TmBlockKind kind, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  add_block(sheet, kind)->text = g_utf8_make_valid(text, -1);
}

void tm_sheet_add_notes(TmSheet *sheet, const GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", (const char *)sentences->pdata[i]);
}

TmBlock *tm_sheet_add_table(TmSheet *sheet, const char *columns, const char *const *titles)
{
  TmBlock *table = add_block(sheet, TM_BLOCK_TABLE);
  table->columns = columns;
  table->has_titles = titles != NULL;
  table->cells = g_ptr_array_new_with_free_func(g_free);
  for (gsize i = 0; titles && columns[i]; i++)
    tm_table_add_text(table, titles[i]);
  return table;
}

void tm_table_add_text(TmBlock *table, const char *text)
{
  tm_table_take_text(table, g_utf8_make_valid(text, -1));
}

void tm_table_take_text(TmBlock *table, char *text)
{
  g_ptr_array_add(table->cells, text);
}

void tm_table_add_value(TmBlock *table, double value, TmUnit unit)
{
  tm_table_take_text(table, tm_format_value(value, unit));
}

void tm_table_mark_cell(TmBlock *table, TmTone tone)
{
  if (!table->tones)
    table->tones = g_array_new(FALSE, TRUE, sizeof(TmTone));
  g_array_set_size(table->tones, table->cells->len);
  g_array_index(table->tones, TmTone, table->cells->len - 1) = tone;
}

TmTone tm_table_get_tone(const TmBlock *table, guint cell)
{
  return table->tones && cell < table->tones->len ? g_array_index(table->tones, TmTone, cell)
                                                  : TM_TONE_PLAIN;
}

TmBlock *tm_sheet_add_times_table(TmSheet *sheet, const char *first_title)
{
  const char *titles[] = {first_title, _("Count"), _("Total"), "p50", "p95", "p99", _("Max")};
  return tm_sheet_add_table(sheet, "lrrrrrr", titles);
}

void tm_table_add_times(TmBlock *table, const char *label, const TmDistribution *seconds)
{
  const double times[] = {seconds->total, seconds->p50, seconds->p95, seconds->p99, seconds->max};
  tm_table_add_text(table, label);
  tm_table_add_value(table, (double)seconds->count, TM_UNIT_COUNT);
  for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
    tm_table_add_value(table, times[i], TM_UNIT_DURATION);
}

void tm_table_link_row(TmBlock *table, double start, double end)
{
  if (!table->links)
    table->links = g_array_new(FALSE, FALSE, sizeof(TmInterval));
  g_array_append_vals(table->links, &(TmInterval){start, end}, 1);
}

void tm_table_link_location(TmBlock *table, guint32 location)
{
  if (!table->locations)
    table->locations = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_array_append_val(table->locations, location);
}

/* Anything above zero gets a mark: the rare long pause is what the reader is looking for. */
static char *draw_bar(double fraction)
{
  GString *bar = g_string_new(NULL);
  for (int i = 0; i < ceil(fraction * 30); i++)
    g_string_append(bar, "▇");
  return g_string_free(bar, FALSE);
}

void tm_sheet_add_histogram(TmSheet *sheet, const TmHistogramChart *chart)
{
  gboolean two = chart->n_series == 2;
  const char *titles[] = {chart->title, chart->labels[0], two ? chart->labels[1] : "", ""};
  TmBlock *table = tm_sheet_add_table(sheet, two ? "lrrl" : "lrl", titles);
  table->kind = TM_BLOCK_HISTOGRAM;
  table->chart = g_memdup2(chart, sizeof *chart);

  TmHistogram sum = tm_histogram_chart_sum(chart);
  TmHistogramExtent extent = tm_histogram_extent(&sum);
  for (guint bin = extent.first; bin < extent.end; bin++) {
    tm_table_take_text(table, tm_histogram_name_bin(bin));
    for (guint i = 0; i < chart->n_series; i++)
      tm_table_add_value(table, chart->series[i].counts[bin], TM_UNIT_COUNT);
    tm_table_take_text(table, draw_bar(sum.counts[bin] / extent.largest));
  }
}
