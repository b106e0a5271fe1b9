#include "import/gc/raw-data.h"

#include "import/decode/bounds.h"
#include "import/decode/number.h"
#include "import/gc/brackets.h"
#include "import/gc/key-value.h"

#include <string.h>

/* The record being read. */
typedef struct {
  guint64 keys; /* seen, with or without a value; 0 between records */
  gint64 depth; /* of the braces around its keys */
  guint64 line;
  TmGcSource source;
  gboolean lower_case;
  gboolean has_commas; /* so a closing brace is due */
  gboolean cut;
  guint anchor; /* of its GC_FLAGS in YAML, or 0 */
} Pending;

typedef struct {
  TmGcImport *import;
  TmGcNotes *notes;
  TmGcBatch batch;
  TmGcRecord record;
  Pending pending;
  guint64 previous_keys; /* of the last whole record */
  gboolean braceless;    /* the last whole record was */
  int open_key;          /* whose value may be on the next line, or TM_NO_KEY */
  GHashTable *anchors;   /* TmGcRecord, for their flags */

  TmBrackets brackets;
  gint64 records_list; /* how many lists were open at the last record, until one closes */
  gboolean line_has_data;
  TmPairLead leads[TM_N_KEYS]; /* by the key before */
} Scanner;

static gpointer start(TmGcImport *import)
{
  Scanner *scanner = g_new0(Scanner, 1);
  scanner->import = import;
  scanner->notes = tm_gc_import_notes(import);
  scanner->anchors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  scanner->open_key = TM_NO_KEY;
  return scanner;
}

static void free_scanner(gpointer data)
{
  Scanner *scanner = data;
  g_hash_table_unref(scanner->anchors);
  g_free(scanner);
}

/* A lone GC_TIME beside fuller records is their total. */
static gboolean is_record(const Scanner *scanner, gboolean closed)
{
  const Pending *pending = &scanner->pending;
  guint64 others = pending->keys & ~TM_COST_KEYS;
  if (!(pending->keys & TM_COST_KEYS))
    return FALSE;
  if (pending->lower_case)
    return (others & TM_TELLING_KEYS) != 0;
  return others || (closed && !(scanner->previous_keys & ~TM_COST_KEYS));
}

static void drop_cut_record(Scanner *scanner)
{
  Pending *pending = &scanner->pending;
  if (is_record(scanner, FALSE) || (pending->keys & TM_KEY_BIT(TM_KEY_FLAGS)))
    tm_tally(&scanner->notes->cut_records, pending->line);
  pending->keys = 0;
}

static gboolean keep_anchor(Scanner *scanner, GError **error)
{
  if (g_hash_table_size(scanner->anchors) == TM_MAX_ANCHORS)
    return tm_refuse(TM_LIMIT_ANCHORS, error);
  g_hash_table_insert(scanner->anchors, GUINT_TO_POINTER(scanner->pending.anchor),
                      g_memdup2(&scanner->record, sizeof scanner->record));
  return TRUE;
}

static gboolean end_record(Scanner *scanner, gboolean closed, GError **error)
{
  Pending *pending = &scanner->pending;
  if (pending->cut) {
    drop_cut_record(scanner);
    return TRUE;
  }
  gboolean wanted = is_record(scanner, closed);
  guint64 keys = pending->keys;
  pending->keys = 0;
  if (!wanted)
    return TRUE;
  if (scanner->record.damaged || !(scanner->record.known & TM_COST_KEYS)) {
    tm_tally(&scanner->notes->damaged_records, pending->line);
    return TRUE;
  }
  if (pending->anchor && !keep_anchor(scanner, error))
    return FALSE;
  scanner->previous_keys = keys;
  scanner->braceless = !closed;
  scanner->records_list = closed ? scanner->brackets.lists : 0;
  return tm_gc_import_add(scanner->import, pending->source, &scanner->batch, &scanner->record,
                          error);
}

/* Ends a record that nothing closed and that no similar one follows. */
static gboolean end_last_record(Scanner *scanner, GError **error)
{
  Pending *pending = &scanner->pending;
  gboolean lacks_brace = pending->has_commas && !scanner->braceless;
  gboolean lacks_keys = (scanner->previous_keys & ~pending->keys & ~TM_FLAG_KEYS) != 0;
  pending->cut |= lacks_brace || lacks_keys || !(pending->keys & TM_COST_KEYS);
  return end_record(scanner, FALSE, error);
}

static inline gboolean is_flag(int key)
{
  return (TM_KEY_BIT(key) & TM_FLAG_KEYS) != 0;
}

static inline gboolean has_own_keys(const Pending *pending)
{
  return (pending->keys & ~TM_FLAG_KEYS) != 0;
}

/* Ends the pending record if `pair` cannot be part of it. */
static gboolean check_boundary(Scanner *scanner, const TmPairText *pair, GError **error)
{
  const Pending *pending = &scanner->pending;
  gboolean deeper = scanner->brackets.braces > pending->depth;
  gboolean other_case = has_own_keys(pending) && pair->lower_case != pending->lower_case;
  /* A detail build gives this one both within GC_FLAGS and after it. */
  gboolean again = (pending->keys & TM_KEY_BIT(pair->key)) && pair->key != TM_KEY_HAVE_FINALIZER;
  again |= !(pending->keys & ~TM_COST_KEYS) && pair->starts_item;
  if (!again && (is_flag(pair->key) || (!deeper && !other_case)))
    return TRUE;
  return deeper ? end_last_record(scanner, error) : end_record(scanner, FALSE, error);
}

/* Such as a request's gc_time, on a line between those of a record. */
static gboolean is_stranger(const Pending *pending, const TmPairText *pair)
{
  return pair->lower_case && !is_flag(pair->key) && has_own_keys(pending) && !pending->lower_case;
}

static void follow_reference(Scanner *scanner, const TmPairText *pair)
{
  const TmGcRecord *earlier = g_hash_table_lookup(scanner->anchors, GUINT_TO_POINTER(pair->alias));
  if (earlier)
    tm_gc_record_copy_flags(&scanner->record, earlier);
  scanner->pending.anchor = pair->anchor;
}

/* `end` follows the pair's value. */
static void note_syntax(Scanner *scanner, const TmPairText *pair, const char *end,
                        const TmTextLine *line)
{
  Pending *pending = &scanner->pending;
  pending->has_commas |= *end == ',';
  if (!pair->arrow && !pending->has_commas && *end != '}')
    pending->source = TM_SOURCE_YAML;
  else
    pending->source = pair->quoted && !pair->arrow ? TM_SOURCE_JSON : TM_SOURCE_INSPECT;
  if (*end)
    return;
  /* At the very end, only "true" and "false" are sure to be whole. */
  pending->cut |= line->last && !(pair->key >= TM_KEY_MAJOR && pair->key < TM_KEY_MAJOR_BY &&
                                  tm_gc_record_has(&scanner->record, pair->key));
  if (!*pair->value && pair->key < TM_KEY_MAJOR)
    scanner->open_key = pair->key;
}

/* Returns what follows the value. */
static const char *read_pair(Scanner *scanner, TmPairText *pair, const TmTextLine *line,
                             GError **error)
{
  Pending *pending = &scanner->pending;
  if (is_stranger(pending, pair))
    return pair->value;
  if (pending->keys && !check_boundary(scanner, pair, error))
    return NULL;
  if (!pending->keys) {
    *pending = (Pending){.depth = scanner->brackets.braces, .line = line->number};
    scanner->record.known = 0;
    scanner->record.damaged = FALSE;
  }
  if (!has_own_keys(pending))
    pending->lower_case = pair->lower_case;
  pending->keys |= TM_KEY_BIT(pair->key);
  scanner->line_has_data |= has_own_keys(pending);
  scanner->open_key = TM_NO_KEY;

  const char *end = tm_pair_read_value(pair, &scanner->record);
  if (pair->anchor || pair->alias)
    follow_reference(scanner, pair);
  note_syntax(scanner, pair, end, line);
  return end;
}

static gboolean close_brace(Scanner *scanner, GError **error)
{
  tm_brackets_close(&scanner->brackets, '}');
  if (!scanner->pending.keys || scanner->brackets.braces >= scanner->pending.depth)
    return TRUE;
  scanner->line_has_data |= (scanner->pending.keys & TM_COST_KEYS) != 0;
  return end_record(scanner, TRUE, error);
}

static void close_list(Scanner *scanner)
{
  tm_brackets_close(&scanner->brackets, ']');
  if (scanner->brackets.lists < scanner->records_list) {
    scanner->records_list = 0;
    scanner->batch = (TmGcBatch){0};
    scanner->line_has_data = TRUE;
  }
}

/* Dots that follow a word, as in "Loading...", are other text. */
static void check_elision(Scanner *scanner, const TmTextLine *line, const char *at)
{
  if ((!g_str_has_prefix(at, "...") && !g_str_has_prefix(at, "…")) ||
      (at > line->text && !strchr(" \t,[{}#", at[-1])))
    return;
  if (scanner->pending.keys && scanner->pending.has_commas && scanner->line_has_data)
    scanner->pending.cut = TRUE;
  else if (scanner->records_list || (scanner->pending.keys && scanner->pending.has_commas))
    tm_tally(&scanner->notes->elisions, line->number);
}

static gboolean read_punctuation(Scanner *scanner, const TmTextLine *line, const char *at,
                                 GError **error)
{
  if (*at == '{' || *at == '[')
    return tm_brackets_open(&scanner->brackets, at, error);
  if (*at == '}')
    return close_brace(scanner, error);
  if (*at == ']')
    close_list(scanner);
  else if (*at == '.' || *at == "…"[0])
    check_elision(scanner, line, at);
  return TRUE;
}

/* A narrow `pp` puts a number, indented, on the line after its key. */
static void read_carried_value(Scanner *scanner, const TmTextLine *line)
{
  for (const char *at = line->text; (at = strstr(at, "  "));) {
    double number = 0;
    at += strspn(at, " ");
    const char *end = tm_read_number(at, &number);
    if (end && strchr(",}", *end) && *end && !end[strspn(end, ",}] ")]) {
      tm_gc_record_set(&scanner->record, scanner->open_key, number);
      scanner->open_key = TM_NO_KEY;
      scanner->line_has_data = TRUE;
      return;
    }
  }
}

static gboolean scan(Scanner *scanner, const TmTextLine *line, GError **error)
{
  const char *end = line->text + line->length, *after_value = NULL;
  TmPairLead *lead = NULL;
  for (const char *at = line->text; *at;) {
    TmPairText pair;
    if (at != after_value || !tm_pair_lead_matches(lead, at, end, &pair)) {
      if (!tm_is_key_character(*at)) {
        if (!read_punctuation(scanner, line, at++, error))
          return FALSE;
        continue;
      }
      if (!tm_pair_read_key(&at, &pair))
        continue;
      pair.starts_item = !lead && tm_starts_yaml_item(line->text, at);
      if (lead)
        tm_pair_lead_learn(lead, after_value, &pair);
    }
    if (!(at = after_value = read_pair(scanner, &pair, line, error)))
      return FALSE;
    lead = &scanner->leads[pair.key];
  }
  return TRUE;
}

static TmLineResult read_line(gpointer data, const TmTextLine *line, GError **error)
{
  Scanner *scanner = data;
  scanner->line_has_data = FALSE;
  if (scanner->open_key != TM_NO_KEY)
    read_carried_value(scanner, line);

  if (!scan(scanner, line, error))
    return TM_LINE_FAILED;
  if (line->last && (scanner->previous_keys || scanner->pending.keys & TM_COST_KEYS) &&
      scanner->brackets.nesting > scanner->brackets.others)
    scanner->notes->ends_early = TRUE;
  if (!line->continues)
    tm_brackets_end_line(&scanner->brackets, line->text, line->length);
  /* Text that has lost its line ends may hold a report as well. */
  if (scanner->line_has_data && line->length > 400 && strstr(line->text, "Time(ms)"))
    return TM_LINE_PASSED;
  return scanner->line_has_data ? TM_LINE_TAKEN : TM_LINE_PASSED;
}

static gboolean finish(gpointer data, GError **error)
{
  Scanner *scanner = data;
  if (scanner->pending.keys && !end_last_record(scanner, error))
    return FALSE;
  scanner->notes->ends_early |= scanner->records_list && !scanner->notes->elisions.count;
  return TRUE;
}

const TmLineParser tm_raw_data_parser = {start, read_line, finish, free_scanner};
