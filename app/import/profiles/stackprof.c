#include "import/profiles/profiles.h"

#include "core/units.h"
#include "import/gc/clues.h"
#include "import/profiles/profile-parts.h"

#include <glib/gi18n.h>
#include <string.h>

#define MICROSECOND 1e-6

typedef struct {
  TmSession *session;
  const TmValue *frames;
  const TmValue *lines; /* laid out as `raw`; older versions have none */
  GHashTable *methods;  /* by frame id */
  guint32 thread;
  const TmValue *deltas; /* before each sample, where its time is known and is wall time */
  guint32 n_samples;
  double time;
  TmWeightTally weights;
} Reader;

gboolean tm_stackprof_recognise(const TmInput *input)
{
  return tm_json_head_has(input, "\"frames\"") && !strstr(input->data, "GC_TIME") &&
         (strstr(input->data, "\"total_samples\"") || strstr(input->data, "\"missed_samples\""));
}

gboolean tm_stackprof_recognise_value(const TmValue *dump)
{
  return tm_value_get(dump, "frames") && tm_value_get(dump, "mode");
}

static void add_methods(Reader *reader)
{
  for (guint32 i = 0; i < tm_value_count_members(reader->frames); i++) {
    const TmValue *frame = &reader->frames->items[2 * i + 1];
    guint32 method = tm_intern_frame(reader->session, tm_value_text(tm_value_get(frame, "name")),
                                     tm_value_text(tm_value_get(frame, "file")),
                                     tm_value_number(tm_value_get(frame, "line")));
    tm_id_table_add(reader->methods, tm_value_number(frame - 1), method);
  }
}

static guint32 find_method(const Reader *reader, const TmValue *id)
{
  guint32 method = tm_id_table_find(reader->methods, tm_value_number(id));
  return method == TM_METHOD_TOP ? TM_NONE : method;
}

static void add_samples(Reader *reader, guint32 node, double count)
{
  TmNode *leaf = tm_stack_table_node(&reader->session->stacks, node);
  if (!reader->deltas) {
    leaf->self += count;
    return;
  }
  for (; count >= 1 && reader->n_samples < tm_value_count(reader->deltas); count--) {
    double delta = tm_value_amount(&reader->deltas->items[reader->n_samples++]) * MICROSECOND;
    TmSample sample = {reader->time, (float)delta, node};
    g_array_append_val(reader->session->samples, sample);
    leaf->self += delta;
    reader->time += delta;
    tm_weight_tally_add(&reader->weights, delta);
  }
}

/* `raw` repeats: a depth, that many frames from the outermost, and a count of samples.
 * Returns the number of samples, or NAN if it is damaged. With `keep`, adds them. */
static double read_stacks(Reader *reader, const TmValue *raw, gboolean keep)
{
  TmSession *session = reader->session;
  double total = 0;
  for (guint32 at = 0; at < tm_value_count(raw);) {
    double depth = tm_value_number(&raw->items[at]);
    const TmValue *count = depth >= 0 ? tm_value_at(raw, at + 1 + depth) : NULL;
    if (!count)
      return raw->cut ? total : NAN;
    guint32 node = tm_session_thread(session, reader->thread)->root;
    for (const TmValue *id = &raw->items[at + 1]; id < count; id++) {
      guint32 method = find_method(reader, id);
      if (method == TM_NONE)
        return NAN;
      double line = tm_value_number(tm_value_at(reader->lines, (double)(id - raw->items)));
      node =
          keep ? tm_stack_table_child(&session->stacks, node, tm_intern_line(session, method, line))
               : node;
    }
    if (keep)
      add_samples(reader, node, tm_value_amount(count));
    total += tm_value_amount(count);
    at = count - raw->items + 1;
  }
  return total;
}

static void add_edges(Reader *reader, const TmValue *frame, GArray *pairs, const double *totals)
{
  guint32 caller = find_method(reader, frame - 1);
  const TmValue *edges = tm_value_get(frame, "edges");
  for (guint32 i = 0; caller != TM_NONE && i < tm_value_count_members(edges); i++) {
    guint32 callee = find_method(reader, &edges->items[2 * i]);
    if (callee == TM_NONE)
      continue;
    /* Under recursion, stackprof counts one sample on an edge several times. */
    double samples = tm_value_amount(&edges->items[2 * i + 1]);
    TmPair pair = {caller, callee, 0, fmin(samples, fmin(totals[caller], totals[callee])), NAN};
    g_array_append_val(pairs, pair);
  }
}

static void add_pairs(Reader *reader)
{
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(TmPair));
  tm_session_thread(reader->session, reader->thread)->pairs = pairs;
  g_autofree double *totals = g_new0(double, reader->session->methods->len);
  TmPair top = {TM_NONE, TM_METHOD_TOP};
  for (guint32 i = 0; i < tm_value_count_members(reader->frames); i++) {
    const TmValue *frame = &reader->frames->items[2 * i + 1];
    TmPair pair = {TM_NONE, find_method(reader, frame - 1), 0,
                   tm_value_amount(tm_value_get(frame, "total_samples")),
                   tm_value_amount(tm_value_get(frame, "samples"))};
    if (pair.method == TM_NONE)
      continue;
    totals[pair.method] += pair.total;
    top.total += pair.self;
    g_array_append_val(pairs, pair);
  }
  g_array_append_val(pairs, top);
  for (guint32 i = 0; i < tm_value_count_members(reader->frames); i++)
    add_edges(reader, &reader->frames->items[2 * i + 1], pairs, totals);
}

static void explain(TmSession *session, const TmValue *dump, const char *mode)
{
  gulong missed = (gulong)tm_value_amount(tm_value_get(dump, "missed_samples"));
  g_autofree char *count = tm_format_value((double)missed, TM_UNIT_COUNT);
  if (dump->cut)
    tm_session_warn(session, _("The profile is cut short: some samples may be missing."));
  if (session->profile == TM_PROFILE_PAIRS)
    tm_session_warn(session,
                    _("For whole stacks and a flame graph, run stackprof with raw: true."));
  /* In object mode, stackprof counts every allocation between two samples as missed. */
  if (g_str_equal(mode, "object"))
    tm_session_warn(session, _("These samples are of allocated objects, not of time."));
  else if (missed)
    tm_session_warn(session,
                    ngettext("stackprof missed %s sample.", "stackprof missed %s samples.", missed),
                    count);
  session->complete = !dump->cut;
}

TmSession *tm_stackprof_read_value(const TmValue *dump, GError **error)
{
  const char *mode = tm_value_text(tm_value_get(dump, "mode"));
  const TmValue *raw = tm_value_get(dump, "raw");
  const TmValue *deltas = tm_value_get(dump, "raw_timestamp_deltas");
  g_autoptr(TmSession) session =
      tm_profile_session_new(_("stackprof profile"), TM_PROFILE_SAMPLED, TM_WEIGHT_SAMPLES);
  g_autoptr(GHashTable) methods = tm_id_table_new();
  Reader reader = {session, tm_value_get(dump, "frames"), tm_value_get(dump, "raw_lines"), methods,
                   tm_session_add_thread(session, 0, "all threads")};
  if (!dump->cut && (!reader.frames || reader.frames->kind != TM_VALUE_MAP))
    return tm_explain_no_records(TM_CLUE_OTHER_TEXT, &(TmGcNotes){0}, error);
  if (!reader.frames || reader.frames->cut)
    return tm_reject_profile(_("The stackprof profile is cut short within its frames."), error);
  add_methods(&reader);

  double n_samples = read_stacks(&reader, raw, FALSE);
  if (isnan(n_samples))
    return tm_reject_profile(_("The stackprof profile’s raw stacks are damaged."), error);
  /* The interval is only a request: a CPU timer, for one, fires at the kernel's tick. */
  if (n_samples > 0 && g_strcmp0(mode, "wall") == 0 && tm_value_count(deltas) == n_samples) {
    reader.deltas = deltas;
    session->weight_unit = TM_WEIGHT_SECONDS;
    session->clock = TM_CLOCK_WALL;
  }
  if (n_samples > 0) {
    read_stacks(&reader, raw, TRUE);
  } else {
    session->profile = TM_PROFILE_PAIRS;
    add_methods(&reader); /* again, since pairs keep the copies of a template apart */
    add_pairs(&reader);
  }
  session->sample_size = reader.deltas ? tm_weight_tally_size(&reader.weights) : 1;
  if (g_strcmp0(mode, "wall") == 0 || g_strcmp0(mode, "cpu") == 0) {
    session->n_samples = tm_value_amount(tm_value_get(dump, "samples"));
    session->n_in_gc = fmin(tm_value_amount(tm_value_get(dump, "gc_samples")), session->n_samples);
  }
  explain(session, dump, mode ? mode : "");
  return tm_profile_session_finish(session);
}

TmSession *tm_stackprof_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_json_read_from_object(input, error);
  if (!document)
    return NULL;
  const TmValue *all = tm_value_tree_finish(document);
  TmSession *session = tm_stackprof_read_value(tm_value_at(all, 0), error);
  if (session && tm_value_count(all) > 1)
    tm_session_warn(session, _("The input holds several profiles; only the first was read."));
  return session;
}
