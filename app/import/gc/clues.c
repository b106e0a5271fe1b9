#include "import/gc/clues.h"

#include "core/error.h"
#include "import/decode/bounds.h"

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

/* ZIP, xz, bzip2 and Zstandard. */
static const char *const ARCHIVES[] = {"PK\3\4", "\3757zXZ", "BZh91AY", "(\265/\375"};

/* A line must hold `word` to be worth matching. Merely naming a figure, as code and prose do, is no
 * sign: it needs a number after it, or to stand among other titles. */
typedef struct {
  const char *word, *expression;
  TmClue clue;
  GRegex *compiled;
} Sign;

#define WITH_NUMBER "\\w*\\\\*[\"']?\\s*(=>|[:=,|]|\\s)\\s*\\d"
#define AMONG_TITLES(word) "^(?=.*" word ")\\W*+\\w++(\\W?[,;\\t|]\\W{0,2}\\w+)++\\W*$"

static Sign signs[] = {
    {" profile results:", " profile results:\\s*$", TM_CLUE_PRINTED_PROFILE},
    {"<h1>Profile Report: ", "^\\s*<h1>", TM_CLUE_PRINTED_PROFILE},
    {"major_gc_count", "major_gc_count" WITH_NUMBER "|" AMONG_TITLES("major_gc_count"),
     TM_CLUE_GC_STAT},
    {"total_allocated_object", "total_allocated_object" WITH_NUMBER, TM_CLUE_GC_STAT},
    {"heap_live_", "heap_live_" WITH_NUMBER, TM_CLUE_GC_STAT},
    {"heap_allocated_pages", "heap_allocated_pages" WITH_NUMBER, TM_CLUE_GC_STAT},
    {" invokes.", "GC \\d+ invokes\\.", TM_CLUE_TITLES},
    {"GC Time(ms)", "Index\\b.*GC Time\\(ms\\)", TM_CLUE_TITLES},
    {"GC_TIME", "^\\W*GC_TIME\\W*$|" AMONG_TITLES("\\bGC_TIME\\b"), TM_CLUE_TITLES},
};

static gboolean shows_sign(const char *text, Sign *sign)
{
  if (!strstr(text, sign->word))
    return FALSE;
  if (g_once_init_enter(&sign->compiled)) {
    // cppcheck-suppress leakNoVarFunctionCall ; it is stored in `compiled`
    g_once_init_leave(&sign->compiled, g_regex_new(sign->expression, G_REGEX_RAW, 0, NULL));
  }
  return g_regex_match(sign->compiled, text, 0, NULL);
}

gboolean tm_names_records(const char *name)
{
  static const char *const NAMES[] = {"gc",         "raw_data",   "gc_data",     "gc_raw_data",
                                      "gc_records", "gc_profile", "gc_profiler", NULL};
  return name && g_strv_contains(NAMES, name);
}

/* The key in `"key": ` or `:key=>`, or "". Changes `text`. */
static const char *last_key(char *text)
{
  char *end = text + strlen(text);
  if (end == text || !strchr(":>", end[-1]))
    return "";
  while (end > text && strchr("\"' :=>", end[-1]))
    end--;
  *end = '\0';
  while (end > text && (g_ascii_isalnum(end[-1]) || end[-1] == '_'))
    end--;
  return end;
}

/* How well what comes before a null or an empty list says that it stands for records. */
static TmClue weigh_value(const TmClues *clues, const char *line, const char *value,
                          gboolean is_nil)
{
  TmClue sure = is_nil ? TM_CLUE_NIL : TM_CLUE_EMPTY_LIST;
  const char *start = value - MIN(value - line, NAME_SIZE);
  g_autofree char *before = g_strchomp(g_ascii_strdown(start, value - start));
  if (!*before || g_str_equal(before, "---") || g_str_has_suffix(before, " :") ||
      g_str_has_suffix(before, "]:") || g_str_equal(before + strspn(before, "# "), "=>"))
    return clues->follows_profiler ? sure : is_nil ? TM_CLUE_BARE_NIL : TM_CLUE_BARE_LIST;
  const char *key = last_key(before);
  return tm_names_records(key) || (clues->has_pid && g_str_equal(key, "records"))
             ? sure
             : TM_CLUE_OTHER_TEXT;
}

static TmClue find_empty_value(const TmClues *clues, const char *line)
{
  static const char *const VALUES[] = {"null", "nil", "[]"};
  TmClue strongest = TM_CLUE_BLANK;
  for (gsize i = 0; i < G_N_ELEMENTS(VALUES); i++)
    for (const char *at = line; (at = strstr(at, VALUES[i])); at++) {
      const char *after = at + strlen(VALUES[i]);
      after += strspn(after, " \t\"");
      TmClue clue = strchr(",}", *after) ? weigh_value(clues, line, at, *at == 'n') : strongest;
      strongest = MAX(strongest, clue);
    }
  return strongest == TM_CLUE_BLANK ? TM_CLUE_OTHER_TEXT : strongest;
}

/* As a data frame is saved: GC_TIME holds the times of all GCs. */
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

static TmClue find_sign(const char *text)
{
  for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
    if (shows_sign(text, &signs[i]))
      return signs[i].clue;
  return TM_CLUE_BLANK;
}

static TmClue find_clue(const TmClues *clues, const char *line)
{
  if (has_column(line))
    return TM_CLUE_COLUMNS;
  if (clues->follows_count && strstr(line, "Total time (ms):"))
    return TM_CLUE_TRUFFLERUBY;
  TmClue sign = find_sign(line);
  return sign != TM_CLUE_BLANK ? sign : find_empty_value(clues, line);
}

void tm_clues_read_line(TmClues *clues, const char *line)
{
  if (is_blank(line))
    return;
  clues->has_pid |= strstr(line, "pid\"") || strstr(line, "pid:") || strstr(line, ":pid");
  TmClue clue = find_clue(clues, line);
  clues->strongest = MAX(clues->strongest, clue);
  clues->follows_profiler = strstr(line, "GC::Profiler.raw_data") != NULL;
  clues->follows_count = strstr(line, "Collections:") != NULL;
}

/* It must begin as only a Ruby program does. */
static gboolean is_ruby_source(const char *head)
{
  g_autofree char *start = g_strndup(head, 4096);
  return g_regex_match_simple(
      "^#!.*ruby|^(#.*\\n|\\s)*?# frozen_string_literal:|^(#.*\\n|\\s)*+(require(_relative)? [\"']|"
      "(def [\\w.]+[?!]?(\\(.*\\))?( = .*)?|module [A-Z][\\w:]*\\w|class [A-Z][\\w:]*\\w"
      "( < [A-Z].*)?)\\r?\\n)",
      start, G_REGEX_RAW, 0);
}

void tm_clues_read_head(TmClues *clues, const char *head)
{
  /* Unwrapping keeps only the message of a JSON log's entry, and these may lie beside it. */
  if (find_sign(head) == TM_CLUE_GC_STAT)
    clues->strongest = TM_CLUE_GC_STAT;
  if (is_ruby_source(head))
    clues->strongest = TM_CLUE_RUBY_SOURCE;
  for (gsize i = 0; i < G_N_ELEMENTS(ARCHIVES); i++)
    if (g_str_has_prefix(head, ARCHIVES[i]))
      clues->strongest = TM_CLUE_ARCHIVE;
}

static const char *describe_clue(TmClue clue)
{
  switch (clue) {
  case TM_CLUE_BLANK:
    return _("The input is empty. If it should hold GC::Profiler’s data: that reports nothing "
             "while it is disabled or before the first GC, so enable it at the start and save its "
             "data before disabling it.");
  case TM_CLUE_BARE_LIST:
  case TM_CLUE_EMPTY_LIST:
    return _("The input holds an empty list. If that is GC::Profiler.raw_data, no GC ran after "
             "GC::Profiler.enable or the last GC::Profiler.clear. Enable it at the start and save "
             "its data at the end.");
  case TM_CLUE_BARE_NIL:
  case TM_CLUE_NIL:
    return _("The input holds null. If that is GC::Profiler.raw_data, it is nil while the profiler "
             "is disabled, so call GC::Profiler.enable first, and save the data before "
             "GC::Profiler.disable.");
  case TM_CLUE_TITLES:
    return _("The input names GC::Profiler’s figures but has no record in a layout that Tidemark "
             "reads. Call GC::Profiler.enable at the start and save GC::Profiler.raw_data at the "
             "end.");
  case TM_CLUE_GC_STAT:
    return _("The input holds GC.stat’s running totals but no record of single GCs. Call "
             "GC::Profiler.enable at the start and save GC::Profiler.raw_data at the end.");
  case TM_CLUE_TRUFFLERUBY:
    return _("TruffleRuby’s GC::Profiler gives only totals, with no record of single GCs. Run the "
             "program on CRuby with GC::Profiler.enable, or record it.");
  default:
    return NULL;
  }
}

static const char *describe_fault(TmClue clue, const TmGcNotes *notes)
{
  if (clue == TM_CLUE_ARCHIVE)
    return _("This is a ZIP file, a spreadsheet or compressed with something other than gzip. "
             "Unpack it first, or save the sheet as CSV.");
  if (clue == TM_CLUE_RUBY_SOURCE)
    return _("This looks like Ruby source code, not a profile. To profile a program, record it: "
             "tidemark-cli record -- ruby app.rb");
  if (clue == TM_CLUE_COLUMNS)
    return _("The input has one list for each key, but Tidemark needs one record for each GC. Save "
             "GC::Profiler.raw_data as it is, or save the table as CSV.");
  if (notes->damaged_records.count)
    return _("The record has an unreadable value, and the input holds no whole record.");
  if (notes->cut_records.count || notes->ends_early)
    return _("The data is cut short before the end of its first record.");
  if (clue == TM_CLUE_PRINTED_PROFILE)
    return _("This is a printed report of a method profile, which Tidemark cannot read back. If it "
             "is JRuby’s, run JRuby with --profile.json instead.");
  if (clue == TM_CLUE_OTHER_TEXT)
    return _("The input was not recognised. Tidemark opens its own sessions, GC::Profiler’s "
             "raw_data (JSON, YAML, Marshal, CSV or as Ruby prints it) and reports, and "
             "profiles from stackprof, Vernier and JRuby, in speedscope’s format or as folded "
             "stacks.");
  return NULL;
}

TmSession *tm_explain_no_records(TmClue clue, const TmGcNotes *notes, GError **error)
{
  const char *fault = describe_fault(clue, notes);
  if (fault) {
    guint64 line =
        notes->damaged_records.count ? notes->damaged_records.line : notes->cut_records.line;
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, fault);
    if (line && clue < TM_CLUE_RUBY_SOURCE)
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
