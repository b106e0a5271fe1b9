#include "import/heap/heap-dumps.h"

#include "core/error.h"
#include "core/heap-snapshot.h"
#include "core/units.h"
#include "import/decode/bounds.h"
#include "import/heap/dump-graph.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  TmHeapGraph *graph;
  TmDumpFacts facts;
  char *name;
} Dump;

struct TmHeapDumps {
  GArray *read; /* Dump */
};

static gboolean matches(const char *text, const char *expression)
{
  return g_regex_match_simple(expression, text, G_REGEX_RAW, 0);
}

gboolean tm_heap_dump_recognise(const TmInput *input)
{
  /* Keys may have been sorted, and a root's or an array's references may be very many. */
  g_autofree char *start = g_strndup(input->data, 2048);
  if (matches(start,
              "^[\\s[]*\\{(?=[^{}]*\"type\":\\s*\"ROOT\")(?=[^{}]*\"(root|references)\":)") ||
      matches(start, "^[\\s[]*\\{\\s*\"references\":\\s*\\[\\s*\"0x") ||
      matches(start, "^[\\s[]*\\{(?=([^{}]|\\{[^{}]*\\})*?\"address\":\\s*\"0x[[:xdigit:]]+\")"
                     "(?=([^{}]|\\{[^{}]*\\})*?\"(type\":\\s*\"[A-Z]+\"|references\":\\s*\\[))"))
    return TRUE;
  /* On standard output, the program's own lines may come first. */
  return strstr(input->data, "\n{\"type\":\"ROOT\",") && !strstr(input->data, "GC_TIME") &&
         !strstr(input->data, " invokes.");
}

static void clear_dump(gpointer data)
{
  Dump *dump = data;
  tm_heap_graph_unref(dump->graph);
  g_free(dump->name);
}

TmHeapDumps *tm_heap_dumps_new(void)
{
  TmHeapDumps *dumps = g_new(TmHeapDumps, 1);
  dumps->read = g_array_new(FALSE, FALSE, sizeof(Dump));
  g_array_set_clear_func(dumps->read, clear_dump);
  return dumps;
}

void tm_heap_dumps_free(TmHeapDumps *dumps)
{
  g_array_unref(dumps->read);
  g_free(dumps);
}

static Dump *dump_at(const TmHeapDumps *dumps, guint index)
{
  return &g_array_index(dumps->read, Dump, index);
}

gboolean tm_heap_dumps_read(TmHeapDumps *dumps, TmInput *input, const char *name, GError **error)
{
  guint first = dumps->read->len;
  tm_input_lift_size_limit(input);
  name = name ? name : _("Heap dump");
  do {
    if (dumps->read->len == TM_MAX_DUMPS)
      return tm_refuse(TM_LIMIT_DUMPS, error);
    Dump dump = {0};
    if (!(dump.graph = tm_dump_graph_read(input, &dump.facts, error)))
      return FALSE;
    guint earlier = dumps->read->len - first;
    if (dump.graph->n_objects > 1) {
      dump.name = earlier ? g_strdup_printf("%s (%u)", name, earlier + 1) : g_strdup(name);
      g_array_append_val(dumps->read, dump);
      continue;
    }
    clear_dump(&dump);
    if (!earlier) {
      g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT,
                          _("The heap dump ends before its first whole object."));
      return FALSE;
    }
    dump_at(dumps, dumps->read->len - 1)->facts.is_cut = TRUE;
  } while (input->length > 0);
  return TRUE;
}

static void warn_of(TmSession *session, const TmHeapDumps *dumps, const Dump *dump,
                    const char *sentence)
{
  if (dumps->read->len > 1)
    tm_session_warn(session, "%s: %s", dump->name, sentence);
  else
    tm_session_warn(session, "%s", sentence);
}

static void explain_dump(TmSession *session, const TmHeapDumps *dumps, const Dump *dump)
{
  const TmDumpFacts *facts = &dump->facts;
  session->complete &= !facts->is_cut;
  if (facts->is_cut)
    warn_of(session, dumps, dump,
            _("The heap dump is cut short, so objects are missing and some have no known holder."));
  if (!facts->has_roots)
    warn_of(session, dumps, dump,
            _("The heap dump lists no roots, as when it is made with “since:”. It lacks older "
              "objects, among them most holders and classes."));
  if (facts->slots_added)
    warn_of(session, dumps, dump,
            _("Ruby 2.1 leaves an object’s slot out of its size, so 40 bytes were added to each."));

  const struct {
    guint64 count;
    const char *format;
  } tallies[] = {
      {facts->damaged_lines, _("Damaged lines that were left out: %s.")},
      {facts->other_lines, _("Lines that are no part of a heap dump: %s.")},
      {facts->repeated_objects, _("Objects that were listed again, and count once: %s.")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tallies); i++) {
    g_autofree char *count = tm_format_value((double)tallies[i].count, TM_UNIT_COUNT);
    g_autoptr(GString) sentence = g_string_new(tallies[i].format);
    g_string_replace(sentence, "%s", count, 1);
    if (tallies[i].count)
      warn_of(session, dumps, dump, sentence->str);
  }
}

static gint compare_generations(gconstpointer a, gconstpointer b)
{
  guint32 left = ((const Dump *)a)->facts.last_generation;
  guint32 right = ((const Dump *)b)->facts.last_generation;
  return (left > right) - (left < right);
}

/* Generations count one process's GCs, so they say nothing of two processes' order. */
static void put_in_order(TmHeapDumps *dumps, TmSession *session)
{
  gboolean has_generations = TRUE, is_in_order = TRUE, is_one_process = TRUE;
  guint64 base_class = 0;
  for (guint i = 0; i < dumps->read->len; i++) {
    const Dump *dump = dump_at(dumps, i);
    has_generations &= dump->facts.last_generation != TM_NONE;
    is_in_order &= i == 0 || compare_generations(dump - 1, dump) <= 0;
    base_class = base_class ? base_class : dump->facts.base_class;
    is_one_process &= !dump->facts.base_class || dump->facts.base_class == base_class;
  }
  if (!is_one_process) {
    tm_session_warn(session, "%s",
                    _("The heap dumps come from different processes, so a difference between them "
                      "need not be growth. They are taken in the order given."));
  } else if (has_generations && !is_in_order) {
    g_array_sort(dumps->read, compare_generations);
    tm_session_warn(session, "%s",
                    _("The heap dumps were put in the order in which they were made, going by "
                      "their newest objects."));
  }
}

/* `since:` needs generations. Without them, dumps that all lack roots were trimmed alike. */
static gboolean lacks_old(const TmHeapDumps *dumps, const Dump *dump)
{
  gboolean any_has_roots = FALSE;
  for (guint i = 0; i < dumps->read->len; i++)
    any_has_roots |= dump_at(dumps, i)->facts.has_roots;
  return !dump->facts.has_roots && (any_has_roots || dump->facts.last_generation != TM_NONE);
}

TmSession *tm_heap_dumps_finish(TmHeapDumps *dumps)
{
  TmSession *session = tm_session_new();
  guint count = dumps->read->len;
  session->format = g_strdup(count == 1 ? _("Heap dump") : _("Heap dumps"));
  session->clock = TM_CLOCK_ORDER;
  tm_session_add_process(session);
  TmProcess *process = tm_session_process(session, 0);
  process->start = 1;
  process->end = count;

  put_in_order(dumps, session);
  for (guint i = 0; i < count; i++) {
    const Dump *dump = dump_at(dumps, i);
    TmHeapSnapshot snapshot = {.time = i + 1,
                               .reason = TM_SNAPSHOT_IMPORTED,
                               .objects = dump->graph->n_objects - 1,
                               .bytes = (double)dump->facts.bytes,
                               .pause = NAN,
                               .name = g_strdup(dump->name),
                               .is_cut = dump->facts.is_cut,
                               .lacks_old = lacks_old(dumps, dump),
                               .graph = tm_heap_graph_ref(dump->graph)};
    g_array_append_val(session->heap_snapshots, snapshot);
    explain_dump(session, dumps, dump);
  }
  tm_session_finish(session);
  return session;
}
