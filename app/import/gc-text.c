#include "import/gc-text.h"

#include "import/gc/clues.h"
#include "import/gc/csv.h"
#include "import/gc/raw-data.h"
#include "import/gc/rejoin.h"
#include "import/gc/report.h"
#include "import/stat/stat-text.h"

static const TmLineParser *const PARSERS[] = {&tm_raw_data_parser, &tm_csv_parser,
                                              &tm_report_parser, &tm_jruby_report_parser};

typedef struct {
  gpointer states[G_N_ELEMENTS(PARSERS)];
  TmGcNotes *notes;
  TmClues clues;
  TmRejoiner rejoiner;
  TmStatText *stats;
} Reader;

/* Brackets, fences and rules on a line of their own are not worth a mention. */
static gboolean has_words(const char *text)
{
  for (; *text; text++)
    if (g_ascii_isalnum(*text) || (guchar)*text >= 0x80)
      return TRUE;
  return FALSE;
}

static gboolean read_line(const TmTextLine *line, gpointer data, GError **error)
{
  Reader *reader = data;
  if (line->length == 0)
    return TRUE;
  if (!reader->notes->sources)
    tm_clues_read_line(&reader->clues, line->text);
  for (gsize i = 0; i < G_N_ELEMENTS(PARSERS); i++) {
    TmLineResult result = PARSERS[i]->read(reader->states[i], line, error);
    if (result != TM_LINE_PASSED)
      return result == TM_LINE_TAKEN;
  }
  reader->notes->other_lines += !line->continues && has_words(line->text);
  return TRUE;
}

static gboolean read_unjoined_line(const TmTextLine *line, gpointer data, GError **error)
{
  Reader *reader = data;
  return tm_rejoin_line(line, &reader->rejoiner, error) &&
         (reader->notes->sources || tm_stat_text_read(reader->stats, line, error));
}

static gboolean read_all(Reader *reader, TmInput *input, GError **error)
{
  g_autoptr(GString) rest = g_string_new(NULL);
  reader->rejoiner = (TmRejoiner){read_line, reader, .rest = rest};
  if (!tm_unwrap_lines(input, read_unjoined_line, reader, error) ||
      !tm_rejoin_finish(&reader->rejoiner, error) ||
      !tm_stat_text_finish(reader->stats, input->cut, error))
    return FALSE;
  reader->notes->ends_early |= input->cut;
  for (gsize i = 0; i < G_N_ELEMENTS(PARSERS); i++)
    if (PARSERS[i]->finish && !PARSERS[i]->finish(reader->states[i], error))
      return FALSE;
  return TRUE;
}

TmSession *tm_gc_text_read(TmInput *input, TmStatLog *stats, GError **error)
{
  g_autoptr(TmGcImport) import = tm_gc_import_new();
  g_autoptr(TmStatText) stat_text = tm_stat_text_new(stats);
  guint earlier_stats = tm_stat_log_count(stats);
  Reader reader = {.notes = tm_gc_import_notes(import), .stats = stat_text};
  tm_clues_read_head(&reader.clues, input->data);
  for (gsize i = 0; i < G_N_ELEMENTS(PARSERS); i++)
    reader.states[i] = PARSERS[i]->start(import);
  gboolean read = read_all(&reader, input, error);
  for (gsize i = 0; i < G_N_ELEMENTS(PARSERS); i++)
    PARSERS[i]->free(reader.states[i]);
  if (!read)
    return NULL;

  TmSession *session = tm_gc_import_finish(import);
  /* Its keys can look like those of a record that is cut or damaged. */
  if (!session && tm_stat_log_count(stats) >= earlier_stats + TM_FEWEST_STAT_READINGS &&
      reader.clues.strongest < TM_CLUE_RUBY_SOURCE)
    return tm_explain_no_records(TM_CLUE_GC_STAT, &(TmGcNotes){0}, error);
  return session ? session : tm_explain_no_records(reader.clues.strongest, reader.notes, error);
}
