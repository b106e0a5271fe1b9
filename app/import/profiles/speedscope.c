/* speedscope's own format: one list of frames, and any number of sampled or evented profiles. */
#include "import/profiles/profiles.h"

#include "import/profiles/live-frames.h"
#include "import/profiles/profile-parts.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  const char *id;
  TmWeightUnit unit;
  double scale;
} Unit;

/* In a file that mixes kinds, the one that comes first here is read. */
static const Unit UNITS[] = {
    {"seconds", TM_WEIGHT_SECONDS, 1},
    {"milliseconds", TM_WEIGHT_SECONDS, 1e-3},
    {"microseconds", TM_WEIGHT_SECONDS, 1e-6},
    {"nanoseconds", TM_WEIGHT_SECONDS, 1e-9},
    {"none", TM_WEIGHT_SAMPLES, 1},
    {"bytes", TM_WEIGHT_BYTES, 1},
};

typedef struct {
  TmSession *session;
  gboolean by_tidemark, by_rbspy;
  gboolean ignores_weights;
  GArray *locations;     /* guint32, for each frame */
  GHashTable *processes; /* by pid */
  double origin;         /* seconds */
  TmWeightTally weights;
  gboolean merges_samples; /* may have, so that one entry stands for many */
  gboolean has_events;

  /* The profile being read. */
  guint32 root;
  double scale;
  double time; /* seconds */
  gboolean are_allocations;
} Reader;

static gboolean text_is(const TmValue *map, const char *key, const char *text)
{
  return g_strcmp0(tm_value_text(tm_value_get(map, key)), text) == 0;
}

static const TmValue *frames_of(const TmValue *file)
{
  const TmValue *frames = tm_value_get(tm_value_get(file, "shared"), "frames");
  return frames && frames->kind == TM_VALUE_LIST ? frames : NULL;
}

/* Keys come in any order, so a large file may begin with nothing but one long list. */
static gboolean begins_as_profile(const TmValue *profile)
{
  const TmValue *event = tm_value_at(tm_value_get(profile, "events"), 0);
  const TmValue *stack = tm_value_at(tm_value_get(profile, "samples"), 0);
  return text_is(profile, "type", "sampled") || text_is(profile, "type", "evented") ||
         (tm_value_get(event, "at") && tm_value_get(event, "frame")) ||
         (stack && stack->kind == TM_VALUE_LIST) ||
         tm_value_count(tm_value_get(profile, "weights")) > 0;
}

gboolean tm_speedscope_recognise(const TmInput *input)
{
  g_autoptr(TmValueTree) document = tm_json_read_head(input);
  /* Reading it will say where the JSON is broken. */
  if (!document)
    return input->data[0] == '{' && tm_json_head_has(input, "\"https://www.speedscope.app/file-");
  const TmValue *file = tm_value_at(tm_value_tree_finish(document), 0);
  const char *schema = tm_value_text(tm_value_get(file, "$schema"));
  const TmValue *profiles = tm_value_get(file, "profiles");
  if (schema && strstr(schema, "speedscope.app/"))
    return TRUE;
  if (!file || !file->cut)
    return frames_of(file) && profiles;
  return tm_value_get(tm_value_at(frames_of(file), 0), "name") ||
         begins_as_profile(tm_value_at(profiles, 0));
}

static const Unit *unit_of(const TmValue *profile)
{
  for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
    if (text_is(profile, "unit", UNITS[i].id))
      return &UNITS[i];
  return NULL;
}

static gboolean weights_fit(const TmValue *profile)
{
  return tm_value_count(tm_value_get(profile, "samples")) ==
         tm_value_count(tm_value_get(profile, "weights"));
}

static void add_methods(Reader *reader, const TmValue *frames)
{
  for (guint32 i = 0; i < tm_value_count(frames); i++) {
    const TmValue *frame = &frames->items[i];
    guint32 method = (reader->by_tidemark ? tm_intern_frame : tm_intern_live_frame)(
        reader->session, tm_value_text(tm_value_get(frame, "name")),
        tm_value_text(tm_value_get(frame, "file")), tm_value_number(tm_value_get(frame, "line")));
    double line = reader->by_rbspy ? tm_value_number(tm_value_get(frame, "line")) : NAN;
    guint32 location = tm_intern_line(reader->session, method, line);
    g_array_append_val(reader->locations, location);
  }
}

/* TM_NONE if there is no such frame. */
static guint32 enter(Reader *reader, guint32 node, double frame)
{
  if (!(frame >= 0 && frame < reader->locations->len) || frame != floor(frame))
    return TM_NONE;
  guint32 location = g_array_index(reader->locations, guint32, (guint)frame);
  return tm_session_location(reader->session, location)->method == TM_METHOD_TOP
             ? node
             : tm_stack_table_child(&reader->session->stacks, node, location);
}

static void charge(Reader *reader, guint32 node, double amount)
{
  TmSession *session = reader->session;
  TmNode *leaf = tm_stack_table_node(&session->stacks, node);
  double weight = amount * reader->scale;
  *(reader->are_allocations ? &leaf->allocations : &leaf->self) += weight;
  if (session->clock == TM_CLOCK_WALL && weight > 0) {
    TmSample sample = {reader->time, (float)weight, node};
    g_array_append_val(session->samples, sample);
    reader->time += weight;
  }
}

static gboolean read_samples(Reader *reader, const TmValue *profile)
{
  const TmValue *stacks = tm_value_get(profile, "samples");
  const TmValue *weights = tm_value_get(profile, "weights");
  if (!stacks || !(reader->ignores_weights || weights_fit(profile)))
    return FALSE;
  guint32 previous = TM_NONE;
  for (guint32 i = 0; i < tm_value_count(stacks); i++) {
    const TmValue *stack = &stacks->items[i];
    guint32 node = stack->kind == TM_VALUE_LIST ? reader->root : TM_NONE;
    for (guint32 depth = 0; node != TM_NONE && depth < stack->length; depth++)
      node = enter(reader, node, tm_value_number(&stack->items[depth]));
    if (node == TM_NONE || !(reader->ignores_weights || tm_value_number(&weights->items[i]) >= 0))
      return FALSE;
    double amount = reader->ignores_weights ? 1 : tm_value_amount(&weights->items[i]);
    charge(reader, node, amount);
    tm_weight_tally_add(&reader->weights, amount * reader->scale);
    reader->merges_samples &= node != previous || reader->by_tidemark;
    previous = node;
  }
  return TRUE;
}

typedef struct {
  double frame;
  guint32 node;
} OpenFrame;

static gboolean follow_event(Reader *reader, const TmValue *event, GArray *open)
{
  const OpenFrame *last = &g_array_index(open, OpenFrame, open->len - 1);
  OpenFrame next = {tm_value_number(tm_value_get(event, "frame"))};
  if (text_is(event, "type", "C") && next.frame == last->frame) {
    g_array_set_size(open, open->len - 1);
    return TRUE;
  }
  next.node = text_is(event, "type", "O") ? enter(reader, last->node, next.frame) : TM_NONE;
  g_array_append_val(open, next);
  return next.node != TM_NONE;
}

/* Time with no frame open belongs to no method, and frames left open last until the end. */
static gboolean read_events(Reader *reader, const TmValue *profile)
{
  const TmValue *events = tm_value_get(profile, "events");
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenFrame));
  OpenFrame outside = {NAN, reader->root};
  g_array_append_val(open, outside);
  reader->has_events = TRUE;
  double before = -INFINITY;
  for (guint32 i = 0; i <= tm_value_count(events); i++) {
    const TmValue *event = tm_value_at(events, i);
    double at = event ? tm_value_number(tm_value_get(event, "at"))
                      : fmax(before, tm_value_number(tm_value_get(profile, "endValue")));
    if (event && !(at >= before))
      return FALSE;
    reader->time = tm_clamp_amount(before * reader->scale - reader->origin);
    if (open->len > 1)
      charge(reader, g_array_index(open, OpenFrame, open->len - 1).node,
             tm_clamp_amount(at - before));
    if (event && !follow_event(reader, event, open))
      return FALSE;
    before = at;
  }
  return events != NULL;
}

static guint32 find_process(Reader *reader, double pid)
{
  guint32 process = tm_id_table_find(reader->processes, pid);
  if (process == TM_NONE) {
    process = reader->session->threads->len ? tm_session_add_process(reader->session) : 0;
    tm_session_process(reader->session, process)->pid = (gint64)pid;
    tm_id_table_add(reader->processes, pid, process);
  }
  return process;
}

/* rbspy and Tidemark end a profile's name with its process. */
static void add_thread(Reader *reader, const char *title)
{
  g_autofree char *name = g_strdup(title && *title ? title : "main");
  const char *lead = reader->by_rbspy ? " - pid " : reader->by_tidemark ? " (pid " : NULL;
  char *suffix = lead ? g_strrstr(name, lead) : NULL;
  guint32 pid = suffix ? (guint32)g_ascii_strtoull(suffix + strlen(lead), NULL, 10) : 0;
  if (pid)
    *suffix = '\0';
  guint32 thread = tm_session_add_thread(reader->session, find_process(reader, pid), name);
  reader->root = tm_session_thread(reader->session, thread)->root;
}

static const char *name_of(const TmValue *profile)
{
  return tm_value_text(tm_value_get(profile, "name"));
}

/* Tidemark writes a thread's allocations right after its times. */
static gboolean holds_allocations(const Reader *reader, const TmValue *profile)
{
  if (!reader->by_tidemark || reader->session->threads->len == 0 || reader->are_allocations)
    return FALSE;
  g_autofree char *expected = g_strconcat(name_of(profile - 1), ": allocations", NULL);
  return text_is(profile, "unit", "none") && g_strcmp0(name_of(profile), expected) == 0;
}

/* Returns FALSE if it is damaged. */
static gboolean read_profile(Reader *reader, const TmValue *profile)
{
  TmSession *session = reader->session;
  const Unit *unit = unit_of(profile);
  if (!unit)
    return FALSE;
  reader->are_allocations = holds_allocations(reader, profile);
  session->has_allocations |= reader->are_allocations;
  if (!reader->are_allocations && !reader->ignores_weights && unit->unit != session->weight_unit) {
    tm_session_warn(session,
                    _("The profile “%s” is left out, because its unit (%s) is of another "
                      "kind than the others’."),
                    name_of(profile) ? name_of(profile) : "", unit->id);
    return TRUE;
  }
  if (!reader->are_allocations)
    add_thread(reader, name_of(profile));
  reader->scale = reader->ignores_weights ? 1 : unit->scale;
  reader->time = tm_clamp_amount(
      tm_value_number(tm_value_get(profile, "startValue")) * unit->scale - reader->origin);
  if (text_is(profile, "type", "evented"))
    return read_events(reader, profile);
  return text_is(profile, "type", "sampled") && read_samples(reader, profile);
}

/* Settles the session's unit and clock. */
static void survey(Reader *reader, const TmValue *profiles, guint32 count)
{
  const Unit *best = &UNITS[G_N_ELEMENTS(UNITS) - 1];
  for (guint32 i = 0; i < count; i++) {
    const TmValue *profile = &profiles->items[i];
    const Unit *unit = unit_of(profile);
    if (unit && unit < best)
      best = unit;
    if (unit && unit->unit == TM_WEIGHT_SECONDS)
      reader->origin =
          fmin(reader->origin, tm_value_number(tm_value_get(profile, "startValue")) * unit->scale);
    reader->ignores_weights |= reader->by_rbspy && !weights_fit(profile);
  }
  reader->origin = isnan(reader->origin) ? 0 : reader->origin;

  TmSession *session = reader->session;
  session->weight_unit = reader->ignores_weights ? TM_WEIGHT_SAMPLES : best->unit;
  if (reader->ignores_weights)
    tm_session_warn(session, _("rbspy wrote one list of durations for all its processes, so they "
                               "cannot be matched to the samples."));
  /* Tidemark's export closes the gaps between samples, and traced methods have no order. */
  if (session->weight_unit == TM_WEIGHT_SECONDS && !reader->by_tidemark)
    session->clock = TM_CLOCK_WALL;
}

static TmSession *reject_damaged(guint32 index, GError **error)
{
  g_autofree char *message = g_strdup_printf(
      _("Profile %u of this speedscope file is damaged: it needs a known type and unit, frames "
        "that exist, and either a weight for each sample or events that nest in time order."),
      index + 1);
  return tm_reject_profile(message, error);
}

static TmSession *read_file(Reader *reader, const TmValue *file, GError **error)
{
  TmSession *session = reader->session;
  const TmValue *frames = frames_of(file), *profiles = tm_value_get(file, "profiles");
  guint32 count = tm_value_count(profiles);
  count -= count && profiles->items[count - 1].cut;
  if (file->cut && (!frames || frames->cut || count == 0))
    return tm_reject_profile(_("The JSON is cut short. A speedscope file needs all its frames and "
                               "one whole profile."),
                             error);
  if (!frames || count == 0)
    return tm_reject_profile(_("The JSON lacks the frames or the profiles of a speedscope file."),
                             error);
  add_methods(reader, frames);
  survey(reader, profiles, count);
  for (guint32 i = 0; i < count; i++)
    if (!read_profile(reader, &profiles->items[i]))
      return reject_damaged(i, error);

  if (!reader->has_events && (reader->by_rbspy || !reader->merges_samples))
    session->sample_size = tm_weight_tally_size(&reader->weights);
  session->complete = !profiles->cut;
  if (profiles->cut)
    tm_session_warn(session, _("The profile is cut short: some threads may be missing."));
  return tm_profile_session_finish(session);
}

TmSession *tm_speedscope_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = tm_json_read_from_object(input, error);
  if (!document)
    return NULL;
  const TmValue *all = tm_value_tree_finish(document), *file = tm_value_at(all, 0);
  const char *exporter = tm_value_text(tm_value_get(file, "exporter"));
  g_autoptr(TmSession) session =
      tm_profile_session_new(_("speedscope profile"), TM_PROFILE_SAMPLED, TM_WEIGHT_SAMPLES);
  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GHashTable) processes = tm_id_table_new();
  Reader reader = {.session = session,
                   .by_tidemark = exporter && g_str_has_prefix(exporter, "tidemark@"),
                   .by_rbspy = exporter && g_str_has_prefix(exporter, "rbspy@"),
                   .locations = locations,
                   .processes = processes,
                   .origin = NAN,
                   .merges_samples = TRUE};
  if (tm_value_count(all) > 1)
    tm_session_warn(session, _("The input holds several profiles; only the first was read."));
  return read_file(&reader, file, error);
}
