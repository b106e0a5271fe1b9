#include "import/gc/clues.h"

#include "core/error.h"
#include "import/bounds.h"

#include <glib/gi18n.h>
#include <string.h>

/* How far before a null or an empty list its name is looked for. */
#define NAME_SIZE 40

static const char SNIPPET[] = "require \"json\"\n"
                              "GC::Profiler.enable\n"
                              "at_exit do\n"
                              "  File.write(\"gc-#{Process.pid}.json\", "
                              "JSON.generate(GC::Profiler.raw_data))\n"
                              "end\n";

static const struct {
  const char *text;
  TmClue clue;
} SIGNS[] = {
    {" profile results:", TM_CLUE_JRUBY_TEXT}, {"<h1>Profile Report: ", TM_CLUE_JRUBY_TEXT},
    {"Total time (ms):", TM_CLUE_TRUFFLERUBY}, {"total_allocated_object", TM_CLUE_GC_STAT},
    {"major_gc_count", TM_CLUE_GC_STAT},       {"heap_live_", TM_CLUE_GC_STAT},
    {"heap_allocated_pages", TM_CLUE_GC_STAT}, {" invokes.", TM_CLUE_TITLES},
    {"GC Time(ms)", TM_CLUE_TITLES},           {"GC_TIME", TM_CLUE_TITLES},
};

/* ZIP, xz, bzip2 and Zstandard. */
static const char *const ARCHIVES[] = {"PK\3\4", "\3757zXZ", "BZh91AY", "(\265/\375"};

/* Whether `value` follows nothing but a prompt, a log's prefix or a name for GC data. */
static gboolean stands_for_records(const char *line, const char *value)
{
  static const char *const NAMES[] = {"gc", "raw", "record", "profil"};
  const char *start = value - MIN(value - line, NAME_SIZE);
  g_autofree char *before = g_strchomp(g_ascii_strdown(start, value - start));
  if (!*before || g_str_equal(before, "---") || g_str_has_suffix(before, " :") ||
      g_str_has_suffix(before, "]:") || g_str_equal(before + strspn(before, "# "), "=>"))
    return TRUE;
  const char *name = strrchr(before, ',') ? strrchr(before, ',') : before;
  for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++)
    if (strstr(name, NAMES[i]) && strchr(":>", before[strlen(before) - 1]))
      return TRUE;
  return FALSE;
}

static gboolean has_in_place_of_records(const char *line, const char *value)
{
  for (const char *at = line; (at = strstr(at, value)); at++)
    if (!g_ascii_isalnum(at[strlen(value)]) && stands_for_records(line, at))
      return TRUE;
  return FALSE;
}

/* As a data frame is saved: GC_TIME holds the times of all collections. */
static gboolean has_column(const char *line)
{
  const char *key = strstr(line, "GC_TIME");
  const char *after = key ? key + strlen("GC_TIME") : "";
  gsize gap = strspn(after, "\" :=>");
  return strcspn(after, ":=") < gap && (after[gap] == '[' || after[gap] == '{');
}

/* YAML writes nil as a document with nothing in it. */
static gboolean is_blank(const char *line)
{
  return !line[strspn(line, " \t\"-.")];
}

TmClue tm_find_clue(const char *line, gboolean is_first)
{
  if (is_blank(line))
    return TM_CLUE_BLANK;
  for (gsize i = 0; is_first && i < G_N_ELEMENTS(ARCHIVES); i++)
    if (g_str_has_prefix(line, ARCHIVES[i]))
      return TM_CLUE_ARCHIVE;
  if (has_column(line))
    return TM_CLUE_COLUMNS;
  for (gsize i = 0; i < G_N_ELEMENTS(SIGNS); i++)
    if (strstr(line, SIGNS[i].text))
      return SIGNS[i].clue;
  if (has_in_place_of_records(line, "null") || has_in_place_of_records(line, "nil"))
    return TM_CLUE_NIL;
  return has_in_place_of_records(line, "[]") ? TM_CLUE_EMPTY_LIST : TM_CLUE_OTHER_TEXT;
}

static const char *describe_clue(TmClue clue)
{
  switch (clue) {
  case TM_CLUE_BLANK:
    return _("The input is empty. GC::Profiler reports nothing while it is disabled or before the "
             "first collection, so enable it at the start and save its data before disabling it.");
  case TM_CLUE_EMPTY_LIST:
    return _("The list of records is empty: no collection ran after GC::Profiler.enable or the "
             "last GC::Profiler.clear. Enable it at the start and save its data at the end.");
  case TM_CLUE_NIL:
    return _("The input holds null in place of records. GC::Profiler.raw_data is nil while the "
             "profiler is disabled, so call GC::Profiler.enable first, and save the data before "
             "GC::Profiler.disable.");
  case TM_CLUE_TITLES:
    return _("The input names GC::Profiler’s figures but has no record in a layout that Tidemark "
             "reads. Call GC::Profiler.enable at the start and save GC::Profiler.raw_data at the "
             "end.");
  case TM_CLUE_GC_STAT:
    return _("The input holds GC.stat’s running totals but no record of single collections. Call "
             "GC::Profiler.enable at the start and save GC::Profiler.raw_data at the end.");
  case TM_CLUE_TRUFFLERUBY:
    return _("TruffleRuby’s GC::Profiler gives only totals, with no record of single collections. "
             "Run the program on CRuby with GC::Profiler.enable, or record it.");
  default:
    return NULL;
  }
}

static const char *describe_fault(TmClue clue, const TmGcNotes *notes)
{
  if (clue == TM_CLUE_ARCHIVE)
    return _("This is a ZIP file, a spreadsheet or compressed with something other than gzip. "
             "Unpack it first, or save the sheet as CSV.");
  if (clue == TM_CLUE_COLUMNS)
    return _("The input has one list for each key, but Tidemark needs one record for each "
             "collection. Save GC::Profiler.raw_data as it is, or save the table as CSV.");
  if (notes->damaged_records.count)
    return _("The record has an unreadable value, and the input holds no whole record.");
  if (notes->cut_records.count || notes->ends_early)
    return _("The data is cut short before the end of its first record.");
  if (clue == TM_CLUE_JRUBY_TEXT)
    return _("This is a printed method profile. Of JRuby’s formats Tidemark opens only JSON: run "
             "JRuby with --profile.json.");
  if (clue == TM_CLUE_OTHER_TEXT)
    return _("The input was not recognised. Tidemark opens its own sessions, GC::Profiler’s "
             "raw_data (JSON, YAML, Marshal, CSV or as Ruby prints it) and reports, and "
             "profiles from stackprof, Vernier and JRuby or as folded stacks.");
  return NULL;
}

TmSession *tm_explain_no_records(TmClue clue, const TmGcNotes *notes, GError **error)
{
  const char *fault = describe_fault(clue, notes);
  if (fault) {
    guint64 line =
        notes->damaged_records.count ? notes->damaged_records.line : notes->cut_records.line;
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, fault);
    if (line)
      tm_fail_at_line(line, error);
    return NULL;
  }

  TmSession *session = tm_session_new();
  session->format = g_strdup(_("No GC records"));
  session->snippet = g_strdup(SNIPPET);
  session->clock = TM_CLOCK_ORDER;
  tm_session_warn(session, "%s", describe_clue(clue));
  tm_session_finish(session);
  return session;
}
