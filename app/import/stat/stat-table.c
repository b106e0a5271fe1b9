#include "import/stat/stat-table.h"

#include "import/gc/csv-cells.h"

#include <math.h>
#include <string.h>

#define LONGEST_TITLES 4096

struct TmStatTable {
  GArray *columns; /* TmStatKey; empty until there are titles */
  char separator;
  guint prefixed; /* the cell that begins with the end of a log's prefix, or G_MAXUINT */
  GString *copy;
  GPtrArray *cells; /* within `copy` */
};

TmStatTable *tm_stat_table_new(void)
{
  TmStatTable *table = g_new0(TmStatTable, 1);
  table->columns = g_array_new(FALSE, FALSE, sizeof(TmStatKey));
  table->copy = g_string_new(NULL);
  table->cells = g_ptr_array_new();
  return table;
}

void tm_stat_table_free(TmStatTable *table)
{
  g_array_unref(table->columns);
  g_string_free(table->copy, TRUE);
  g_ptr_array_unref(table->cells);
  g_free(table);
}

static void split(TmStatTable *table, const char *line, char separator)
{
  tm_csv_split(g_string_assign(table->copy, line)->str, separator, table->cells);
  guint kept = 0;
  for (guint i = 0; i < table->cells->len; i++)
    if (separator != ' ' || *(char *)table->cells->pdata[i])
      table->cells->pdata[kept++] = table->cells->pdata[i];
  g_ptr_array_set_size(table->cells, (gint)kept);
}

/* "gc.count" and "RSS (MB)" too. */
static TmStatKey read_title(const char *title)
{
  g_autofree char *name = tm_csv_simplify_title(title);
  TmStatKey key = tm_stat_key_find(name, strlen(name));
  const char *dot = strrchr(title, '.');
  return !key.kind && dot ? tm_stat_key_find(dot + 1, strlen(dot + 1)) : key;
}

static gboolean try_titles(TmStatTable *table, const char *line, char separator)
{
  split(table, line, separator);
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(TmStatKey));
  guint prefixed = G_MAXUINT, known = 0;
  guint64 seen = 0;
  gboolean has_own = FALSE;
  for (guint i = 0; i < table->cells->len; i++) {
    const char *title = table->cells->pdata[i], *last_word = strrchr(title, ' ');
    TmStatKey key = read_title(title);
    if (!key.kind && !known && last_word && last_word > title && strchr(":|]", last_word[-1])) {
      key = read_title(last_word + 1);
      prefixed = i;
    }
    /* The second "time" is GC.stat's own. */
    if (key.kind && key.id != TM_STAT_RSS && seen >> key.id & 1)
      key = (TmStatKey){0};
    seen |= (guint64)(key.kind != TM_STAT_KEY_NONE) << key.id;
    known += key.kind != TM_STAT_KEY_NONE;
    has_own |= key.is_own;
    g_array_append_val(columns, key);
  }
  gboolean has_count_and_rss = seen >> TM_STAT_COUNT & seen >> TM_STAT_RSS & 1;
  /* Prose has spaces too. */
  if (!(has_own || has_count_and_rss) || (separator == ' ' && 2 * known <= columns->len))
    return FALSE;
  for (guint i = 0; i < columns->len; i++) {
    TmStatKey *key = &g_array_index(columns, TmStatKey, i);
    key->is_own = key->kind == TM_STAT_KEY_FIGURE && key->id != TM_STAT_RSS;
  }
  g_array_unref(table->columns);
  table->columns = g_steal_pointer(&columns);
  table->separator = separator;
  table->prefixed = prefixed;
  return TRUE;
}

static gboolean may_be_titles(const char *line)
{
  static const char *const WORDS[] = {"heap", "count", "object", "slot", "malloc", "pages"};
  gboolean has_word = FALSE;
  for (gsize i = 0; !has_word && i < G_N_ELEMENTS(WORDS); i++)
    has_word = strcasestr(line, WORDS[i]) != NULL;
  return has_word && strlen(line) <= LONGEST_TITLES && !strpbrk(line, "{=");
}

gboolean tm_stat_table_read_titles(TmStatTable *table, const char *line)
{
  if (!may_be_titles(line))
    return FALSE;
  for (const char *separator = "\t;,|"; *separator; separator++)
    if (strchr(line, *separator) && try_titles(table, line, *separator))
      return TRUE;
  return !strchr(line, ':') && try_titles(table, line, strchr(line, ' ') ? ' ' : ',');
}

/* A whole cell may also have spaces between its thousands. */
static gboolean read_cell(TmStatField *field, const char *cell, char separator)
{
  const char *end = tm_stat_field_read(field, cell, separator == ';');
  if (field->key.kind != TM_STAT_KEY_FIGURE || (end && !*end))
    return end != NULL;
  double scale = field->key.id == TM_STAT_RSS ? field->key.scale : 1, number = 0;
  if (!tm_csv_read_number(cell, scale < 0x1p20, &number) || number < 0 || number >= 0x1p63)
    return FALSE;
  field->value = scale > 0 ? number * scale : NAN;
  return TRUE;
}

gboolean tm_stat_table_read_row(TmStatTable *table, const char *line, GArray *fields,
                                gsize *prefix_length)
{
  if (table->columns->len == 0)
    return FALSE;
  split(table, line, table->separator);
  guint n_cells = table->cells->len, first = fields->len, figures = 0;
  while (n_cells > table->columns->len && !*(char *)table->cells->pdata[n_cells - 1])
    n_cells--;
  /* Where spaces divide cells, one that is missing or has a space shifts the rest. */
  if (n_cells > table->columns->len || (table->separator == ' ' && n_cells < table->columns->len))
    return FALSE;

  if (n_cells > 0 && tm_csv_is_summary_label(table->cells->pdata[0]))
    return FALSE;

  gsize prefix = 0;
  for (guint i = 0; i < n_cells; i++) {
    const char *cell = table->cells->pdata[i];
    if (i == table->prefixed) {
      const char *gap = g_strrstr(cell, ": "), *space = strrchr(cell, ' ');
      cell = gap ? gap + 2 : space ? space + 1 : cell;
      prefix = cell - table->copy->str;
    }
    TmStatField field = {g_array_index(table->columns, TmStatKey, i),
                         .ends_line = i + 1 == n_cells};
    if (field.key.kind && read_cell(&field, cell, table->separator)) {
      g_array_append_val(fields, field);
      figures += field.key.kind == TM_STAT_KEY_FIGURE;
    }
  }
  if (figures == 0)
    g_array_set_size(fields, first);
  else
    *prefix_length = prefix;
  return figures > 0;
}
