#include "import/gc/csv-cells.h"

#include "core/text.h"
#include "import/decode/number.h"
#include "import/gc/gc-record.h"

#include <string.h>

#define MAX_CELL 64

/* A quote that does not end its cell is text, such as that of a string around the whole table. */
static char *find_closing_quote(char *open, char separator)
{
  char *quote = strchr(open + 1, '"');
  while (quote && quote[1] == '"' && quote[2])
    quote = strchr(quote + 2, '"');
  if (!quote || quote[1] == separator)
    return quote;
  char next = quote[1 + strspn(quote + 1, " \"")];
  return next == separator || !next ? quote : NULL;
}

void tm_csv_split(char *line, char separator, GPtrArray *cells)
{
  g_ptr_array_set_size(cells, 0);
  for (char *cell = line, *at = line;; at++) {
    char *close = *at == '"' && (at == cell || !g_ascii_isalnum(at[-1]))
                      ? find_closing_quote(at, separator)
                      : NULL;
    if (close) {
      cell = at + 1;
      *close = ' ';
      at = close;
    } else if (*at == separator || !*at) {
      gboolean is_last = !*at;
      *at = '\0';
      g_ptr_array_add(cells, g_strchomp(cell + strspn(cell, " \t")));
      if (is_last)
        return;
      cell = at + 1;
    }
  }
}

/* Returns the length of a mark between groups of digits, or 0. */
static gsize measure_mark(const char *text)
{
  if (g_str_has_prefix(text, "\u202f") || g_str_has_prefix(text, "’"))
    return 3;
  return *text && strchr(".,' _", *text);
}

/* Copies the digits, and returns what follows the last group of three. */
static const char *copy_groups(const char *text, char **out)
{
  gsize count = strspn(text, "0123456789");
  const char *first_mark = text + count;
  gsize mark = count >= 1 && count <= 3 && *text != '0' ? measure_mark(first_mark) : 0;
  for (;; count = 3, text += mark) {
    *out = mempcpy(*out, text, count);
    text += count;
    if (!mark || strncmp(text, first_mark, mark) != 0 || strspn(text + mark, "0123456789") != 3)
      return text;
  }
}

gboolean tm_csv_read_number(const char *cell, gboolean whole, double *number)
{
  char copy[MAX_CELL];
  char *out = copy;
  if (strlen(cell) >= sizeof copy)
    return FALSE;
  cell += *cell == '\'' || *cell == '+';
  if (*cell == '-' || g_str_has_prefix(cell, "−")) {
    *out++ = '-';
    cell = g_utf8_next_char(cell);
  }
  gboolean has_two_marks = strpbrk(cell, " '") || (strchr(cell, '.') && strchr(cell, ','));
  if ((whole && !strpbrk(cell, "eE")) || has_two_marks)
    cell = copy_groups(cell, &out);
  for (; *cell && *cell != '"'; cell++)
    *out++ = *cell == ',' ? '.' : *cell;
  *out = '\0';
  const char *end = tm_read_number(copy, number);
  return end && !*end;
}

static const struct {
  const char *name;
  int key;
} OTHER_TITLES[] = {
    {"invoke_time", TM_GC_INVOKE_CPU},
    {"use_size", TM_GC_HEAP_USED_BYTES},
    {"total_size", TM_GC_HEAP_TOTAL_BYTES},
    {"total_object", TM_GC_HEAP_TOTAL_SLOTS},
    {"flags", TM_KEY_FLAGS},
    {"pid", TM_KEY_PID},
};

static const struct {
  const char *name;
  double scale;
} UNITS[] = {
    {"s", 1},
    {"sec", 1},
    {"seconds", 1},
    {"ms", 1e-3},
    {"msec", 1e-3},
    {"milliseconds", 1e-3},
    {"us", 1e-6},
    {"usec", 1e-6},
    {"microseconds", 1e-6},
    {"ns", 1e-9},
    {"nanoseconds", 1e-9},
    {"byte", 1},
    {"bytes", 1},
    {"kib", 1024},
};

static int find_key(const char *name)
{
  const char *flag = strstr(name, "flags_");
  if (flag)
    name = flag + strlen("flags_");
  for (gsize i = 0; i < G_N_ELEMENTS(OTHER_TITLES); i++)
    if (g_str_equal(name, OTHER_TITLES[i].name))
      return OTHER_TITLES[i].key;
  return tm_gc_key_find(name, strlen(name));
}

char *tm_csv_simplify_title(const char *title)
{
  g_autofree char *text = tm_text_from_bytes(title, strlen(title), TM_TEXT_TITLE, NULL);
  g_autoptr(GString) ascii = g_string_new(text);
  g_string_replace(ascii, "\u00b5s", "us", 1);
  g_string_replace(ascii, "\u03bcs", "us", 1); /* the Greek letter that looks like the sign */
  title = ascii->str;

  GString *name = g_string_new(NULL);
  for (const char *at = title; *at; at++) {
    if (!g_ascii_isalnum(*at))
      continue;
    gboolean starts_word = at > title && (!g_ascii_isalnum(at[-1]) ||
                                          (g_ascii_islower(at[-1]) && g_ascii_isupper(*at)));
    if (starts_word && name->len)
      g_string_append_c(name, '_');
    g_string_append_c(name, g_ascii_tolower(*at));
  }
  return g_string_free(name, FALSE);
}

double tm_csv_read_unit(const char *text)
{
  g_autofree char *name = tm_csv_simplify_title(text);
  for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
    if (g_str_equal(name, UNITS[i].name))
      return UNITS[i].scale;
  return 0;
}

TmCsvColumn tm_csv_column(int key, double scale)
{
  TmCsvColumn column = {key, scale};
  if (key != TM_NO_KEY && key < TM_GC_N_FIELDS) {
    TmUnit kind = tm_gc_field_info(key)->unit;
    column.whole = (kind == TM_UNIT_COUNT || kind == TM_UNIT_BYTES) && scale == 1;
  }
  return column;
}

TmCsvColumn tm_csv_read_title(const char *title)
{
  g_autofree char *name = tm_csv_simplify_title(title);
  int key = find_key(name);
  char *unit = key == TM_NO_KEY ? strrchr(name, '_') : NULL;
  double scale = unit ? tm_csv_read_unit(unit) : 0;
  if (scale <= 0)
    return tm_csv_column(key, 1);
  *unit = '\0';
  return tm_csv_column(find_key(name), scale);
}

gboolean tm_csv_is_summary_label(const char *cell)
{
  static const char *const LABELS[] = {"total", "totals", "sum", "summe",   "average", "avg",
                                       "mean",  "median", "max", "maximum", "min",     "minimum"};
  gsize length = strcspn(cell, " :(");
  for (gsize i = 0; i < G_N_ELEMENTS(LABELS); i++)
    if (length == strlen(LABELS[i]) && g_ascii_strncasecmp(cell, LABELS[i], length) == 0)
      return TRUE;
  return FALSE;
}
