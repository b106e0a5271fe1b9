#include "analysis/profile/source-margin.h"

#include "analysis/profile/wording.h"
#include "core/text.h"

#include <glib/gi18n.h>

enum {
  TOTAL,
  SELF,
  ALLOCATIONS,
  N_COLUMNS,

  NARROWEST = 9,
};

/* For each of the source's lines, its row or NULL. */
static const TmLineRow **find_rows(const TmSourceFile *source, const TmLineProfile *profile,
                                   const char *file)
{
  const TmLineRow **rows = g_new0(const TmLineRow *, source->lines->len + 1);
  guint32 first = source->lines->len ? g_array_index(source->lines, TmSourceLine, 0).number : 1;
  for (guint i = 0; i < profile->rows->len; i++) {
    const TmLineRow *row = tm_line_row(profile, i);
    if (row->line - first < source->lines->len &&
        g_strcmp0(tm_session_method(profile->view->session, row->method)->file, file) == 0)
      rows[row->line - first] = row;
  }
  return rows;
}

static char *format_cell(const TmSession *session, const TmLineRow *row, int column)
{
  if (column == ALLOCATIONS)
    return row && row->figures.total_allocations > 0
               ? tm_format_value(row->figures.total_allocations, TM_UNIT_COUNT)
               : g_strdup("");
  double weight = !row ? 0 : column == TOTAL ? row->figures.total : row->figures.self;
  return weight > 0 ? tm_format_weight(session, weight) : g_strdup("");
}

static void append_cell(GString *text, const char *cell, int width)
{
  g_string_append_printf(text, " %*s%s", width - tm_text_columns(cell), "", cell);
}

/* Returns a margin for each row, and last the heading. */
static GPtrArray *lay_out(const TmStackView *view, const TmLineRow **rows, guint n_rows)
{
  const char *const titles[N_COLUMNS] = {_("Total"), _("Self"), _("Allocations")};
  GPtrArray *margins = g_ptr_array_new();
  for (guint i = 0; i <= n_rows; i++)
    g_ptr_array_add(margins, g_string_new(NULL));
  for (int column = 0; column < (view->has_allocations ? N_COLUMNS : ALLOCATIONS); column++) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    int width = NARROWEST;
    for (guint i = 0; i <= n_rows; i++) {
      g_ptr_array_add(cells, i < n_rows ? format_cell(view->session, rows[i], column)
                                        : g_strdup(titles[column]));
      width = MAX(width, tm_text_columns(cells->pdata[i]));
    }
    for (guint i = 0; i <= n_rows; i++)
      append_cell(margins->pdata[i], cells->pdata[i], width);
  }
  return margins;
}

void tm_source_add_margin(TmSourceFile *source, GPtrArray *texts, const TmLineProfile *profile,
                          const char *file)
{
  guint count = source->lines->len;
  g_autofree const TmLineRow **rows = find_rows(source, profile, file);
  g_autoptr(GPtrArray) margins = lay_out(profile->view, rows, count);
  source->heading = g_string_free(margins->pdata[count], FALSE);
  source->n_figure_characters = tm_text_columns(source->heading);

  double most = 0;
  for (guint i = 0; i < count; i++)
    most = MAX(most, rows[i] ? rows[i]->figures.total : 0);
  for (guint i = 0; i < count; i++) {
    g_autofree char *code = texts->pdata[i];
    texts->pdata[i] = g_string_free(g_string_append(margins->pdata[i], code), FALSE);
    if (!rows[i])
      continue;
    TmSourceLine *line = &g_array_index(source->lines, TmSourceLine, i);
    line->heat = most > 0 ? (int)ceil(TM_MAX_HEAT * (rows[i]->figures.total / most)) : 0;
    line->figures =
        tm_describe_figures(profile->view, profile->thread, rows[i]->method, &rows[i]->figures);
  }
}
