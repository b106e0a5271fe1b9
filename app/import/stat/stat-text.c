/* Logs repeat their layout, so whatever the syntax, a reading ends where a key comes again. */
#include "import/stat/stat-text.h"

#include "import/stat/stat-table.h"

#include <math.h>
#include <string.h>

#define BIT(id) (G_GUINT64_CONSTANT(1) << (id))
#define NO_READING ((TmStatReading){.time = {NAN}, .elapsed = NAN})
#define SAME_READING_SECONDS 1.5 /* between lines that each have a key and a prefix */

struct TmStatText {
  TmStatLog *log;
  TmStatTable *table;
  GArray *fields; /* TmStatField, of the line in hand */
  int depth;      /* in braces */
  gboolean within_line, is_cut;
  double last[TM_N_STAT_FIGURES];

  TmStatReading reading;
  guint64 seen; /* its keys. A time or pid from a prefix or an earlier reading is not among them */
  guint64 common; /* its figures whose names others use too */
  int own_depth, common_depth;
  guint prefix_source;
  TmStatKey rss_key; /* by which it has RSS */
};

TmStatText *tm_stat_text_new(TmStatLog *log)
{
  TmStatText *text = g_new0(TmStatText, 1);
  text->log = log;
  text->table = tm_stat_table_new();
  text->fields = g_array_new(FALSE, FALSE, sizeof(TmStatField));
  text->reading = NO_READING;
  return text;
}

void tm_stat_text_free(TmStatText *text)
{
  tm_stat_table_free(text->table);
  g_array_unref(text->fields);
  g_free(text);
}

/* The next reading starts with this one's time and writer. */
static gboolean end_reading(TmStatText *text, GError **error)
{
  TmStatReading *reading = &text->reading;
  guint64 count_and_rss = BIT(TM_STAT_COUNT) | BIT(TM_STAT_RSS);
  if (!reading->is_stat && (reading->known & count_and_rss) == count_and_rss)
    reading->is_stat = TRUE;
  else if (!reading->is_stat || text->own_depth != text->common_depth)
    reading->known &= ~text->common;
  if (!reading->is_stat && text->rss_key.is_vague)
    reading->known = 0;
  gboolean added = !reading->known || tm_stat_log_add(text->log, reading, error);
  reading->known = text->seen = text->common = 0;
  reading->is_stat = FALSE;
  return added;
}

static gboolean end_entry(TmStatText *text, GError **error)
{
  gboolean added = end_reading(text, error);
  text->reading = NO_READING;
  text->prefix_source = 0;
  return added;
}

static void set_figure(TmStatText *text, const TmStatField *field)
{
  guint id = field->key.id;
  text->reading.figures[id] = text->last[id] = field->value;
  text->reading.known |= BIT(id);
  if (field->key.is_own) {
    text->reading.is_stat = TRUE;
    text->own_depth = field->depth;
  } else if (id == TM_STAT_RSS) {
    text->rss_key = field->key;
  } else {
    text->common |= BIT(id);
    text->common_depth = field->depth;
  }
}

static int rank_rss(TmStatKey key, double value)
{
  return isnan(value) ? 0 : key.is_vague ? 1 : 2;
}

/* Such as a request's "count" after GC.stat's, or RSS under a second name, of which the better is
 * kept. Neither begins another reading. */
static gboolean take_namesake(TmStatText *text, const TmStatField *field)
{
  if (field->key.kind != TM_STAT_KEY_FIGURE || field->key.is_own)
    return FALSE;
  if (field->key.id != TM_STAT_RSS)
    return text->reading.is_stat && field->depth < text->own_depth;
  TmStatKey first = text->rss_key;
  if (!(text->seen & BIT(TM_STAT_RSS)) ||
      (first.scale == field->key.scale && first.is_vague == field->key.is_vague))
    return FALSE;
  if (rank_rss(field->key, field->value) > rank_rss(first, text->reading.figures[TM_STAT_RSS]))
    set_figure(text, field);
  return TRUE;
}

static gboolean take_field(TmStatText *text, const TmStatField *field, GError **error)
{
  TmStatReading *reading = &text->reading;
  if (text->seen & BIT(field->key.id) && !end_reading(text, error))
    return FALSE;
  gboolean is_first_source = TRUE;
  for (guint id = 0; field->key.kind == TM_STAT_KEY_SOURCE && id < TM_N_STAT_SOURCE_KEYS; id++)
    is_first_source &= !(text->seen & BIT(TM_FIRST_STAT_SOURCE_KEY + id));
  text->seen |= BIT(field->key.id);
  switch (field->key.kind) {
  case TM_STAT_KEY_TIME:
    reading->time = (TmLogTime){field->value, field->period};
    break;
  case TM_STAT_KEY_ELAPSED:
    reading->elapsed = field->value;
    break;
  case TM_STAT_KEY_PID:
    reading->writer.pid = (gint64)field->value;
    reading->writer.pid_is_guess = FALSE;
    break;
  case TM_STAT_KEY_SOURCE:
    reading->writer.source =
        (is_first_source ? text->prefix_source : reading->writer.source) * 31 + (guint)field->value;
    break;
  default:
    set_figure(text, field);
  }
  return TRUE;
}

/* Whether a line with that prefix carries on the reading in hand. */
static gboolean carries_on(const TmStatText *text, TmLogTime time, TmLogWriter writer,
                           gboolean within_braces)
{
  const TmStatReading *reading = &text->reading;
  gboolean pid_is_field = text->seen & BIT(TM_STAT_PID_KEY);
  return (within_braces || text->fields->len == 1) && writer.source == text->prefix_source &&
         (pid_is_field || writer.pid == reading->writer.pid) &&
         !(fabs(time.seconds - reading->time.seconds) > SAME_READING_SECONDS);
}

static gboolean begin_line(TmStatText *text, const char *line, gsize prefix, gboolean within_braces,
                           gboolean is_row, GError **error)
{
  TmLogTime time = tm_log_time_find(line, prefix);
  TmLogWriter writer = tm_log_writer_find(line, prefix);
  /* In YAML or within braces, a line without a field of ours has one of another's. */
  gboolean is_member = text->fields->len == 0 && (*line == ' ' || *line == ':' || *line == '"');
  if (!is_member && (!isnan(time.seconds) || writer.pid || writer.source)) {
    if ((is_row || !carries_on(text, time, writer, within_braces)) && !end_entry(text, error))
      return FALSE;
    if (!(text->seen & BIT(TM_STAT_PID_KEY)) && (!text->reading.known || text->fields->len == 0))
      text->reading.writer = writer;
    if (isnan(text->reading.time.seconds))
      text->reading.time = time;
    text->prefix_source = writer.source;
    return TRUE;
  }
  if (is_row || g_str_has_prefix(line, "---"))
    return end_entry(text, error);
  /* A whole reading on a line may take its time from the line above. */
  if (!within_braces && text->fields->len > 1)
    return text->reading.known ? end_entry(text, error) : end_reading(text, error);
  return TRUE;
}

/* A number that the input ends in has lost digits if it is far below the one before. */
static void drop_cut_number(TmStatText *text)
{
  GArray *fields = text->fields;
  const TmStatField *last = &g_array_index(fields, TmStatField, fields->len - 1);
  if (last->ends_line && last->key.kind == TM_STAT_KEY_FIGURE &&
      last->value < text->last[last->key.id] / 4) {
    g_array_set_size(fields, fields->len - 1);
    text->is_cut = TRUE;
  }
}

/* Returns the length of the line's prefix. */
static gsize find_fields(TmStatText *text, const TmTextLine *line, gboolean *is_row)
{
  g_array_set_size(text->fields, 0);
  int outer_depth = 0;
  for (int side = 0; line->envelope[0] && side < 2; side++)
    tm_stat_fields_scan(line->envelope[side], &outer_depth, text->fields);
  guint in_envelope = text->fields->len;
  gsize prefix = tm_stat_fields_scan(line->text, &text->depth, text->fields);
  if (text->fields->len == in_envelope && text->depth == 0) {
    *is_row = tm_stat_table_read_row(text->table, line->text, text->fields, &prefix);
    if (!*is_row)
      tm_stat_table_read_titles(text->table, line->text);
  }
  if (line->last && text->fields->len > 0)
    drop_cut_number(text);
  return prefix;
}

static gboolean leads_on(const TmTextLine *line)
{
  gsize length = line->length;
  while (length > 0 && line->text[length - 1] == ' ')
    length--;
  return length > 0 && strchr(",{[>:", line->text[length - 1]);
}

gboolean tm_stat_text_read(TmStatText *text, const TmTextLine *line, GError **error)
{
  gboolean within_braces = text->depth > 0, is_row = FALSE;
  gsize prefix = find_fields(text, line, &is_row);
  if (!text->within_line && !begin_line(text, line->text, prefix, within_braces, is_row, error))
    return FALSE;
  for (guint i = 0; i < text->fields->len; i++) {
    const TmStatField *field = &g_array_index(text->fields, TmStatField, i);
    if (!take_namesake(text, field) && !take_field(text, field, error))
      return FALSE;
  }
  if ((text->within_line = line->continues))
    return TRUE;

  /* What is lost may be the pid or the time. */
  if (line->last && text->depth > 0 && text->reading.known) {
    text->is_cut = TRUE;
    text->reading.known = 0;
  }
  /* Other text, and a line that a logger has shortened, can leave a brace open. */
  if (text->depth > 0 && !within_braces && !leads_on(line))
    text->depth = 0;
  gboolean is_whole = text->depth == 0 &&
                      (within_braces || is_row || text->fields->len > 1 || strchr(line->text, '}'));
  return is_whole && text->reading.known ? end_entry(text, error) : TRUE;
}

gboolean tm_stat_text_finish(TmStatText *text, gboolean is_cut, GError **error)
{
  gboolean is_open = text->depth > 0 && text->reading.known;
  gboolean added = end_entry(text, error);
  tm_stat_log_end_file(text->log, is_cut || is_open || text->is_cut);
  return added;
}
