/* What recordings with different settings can fairly show together. Data that only some have would
 * pass for everybody's, and dilute each figure by request or by second, so it is left out. */
#include "core/error.h"
#include "core/merge/steps.h"

#include <glib/gi18n.h>

/* Some number that says how a session was recorded. */
typedef guint Trait(const TmSession *session);

static guint has_gc_data(const TmSession *session)
{
  return session->has_gc_data;
}

static guint mode_of(const TmSession *session)
{
  return session->settings->mode;
}

static guint interval_of(const TmSession *session)
{
  return session->settings->interval_us;
}

static guint has_allocations(const TmSession *session)
{
  return session->has_allocations;
}

static guint objects_of(const TmSession *session)
{
  return session->follows_objects ? 2 : session->has_objects;
}

static guint seeks_requests(const TmSession *session)
{
  return session->settings->requests;
}

static guint collectors_of(const TmSession *session)
{
  const TmSettings *settings = session->settings;
  guint hash = settings->initially_on;
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (collector->enabled)
      hash = hash * 31 + g_str_hash(collector->name) * 2 + collector->status;
  }
  return hash;
}

static guint highest(const GArray *inputs, Trait *trait)
{
  guint value = 0;
  for (guint i = 0; i < inputs->len; i++)
    value = MAX(value, trait(tm_merge_input(inputs, i)->session));
  return value;
}

/* The hosts whose trait is not `value`; NULL if there are none. */
static char *list_others(const GArray *inputs, Trait *trait, guint value)
{
  g_autofree bool *differs = g_new(bool, inputs->len);
  gboolean any = FALSE;
  for (guint i = 0; i < inputs->len; i++)
    any |= differs[i] = trait(tm_merge_input(inputs, i)->session) != value;
  return any ? tm_inputs_list(inputs, differs) : NULL;
}

static char *list_lacking(const GArray *inputs, Trait *trait)
{
  return list_others(inputs, trait, highest(inputs, trait));
}

static gboolean agree_on_gcs(TmSession *merged, const GArray *inputs, GError **error)
{
  g_autofree char *lacking = list_lacking(inputs, has_gc_data);
  if (lacking) {
    g_set_error(
        error, TM_ERROR, TM_ERROR_BAD_INPUT,
        _("Sessions with and without GC data cannot be opened as one. GC data is missing from %s."),
        lacking);
    return FALSE;
  }
  merged->has_gc_data = merged->settings->gc_data = highest(inputs, has_gc_data);
  return TRUE;
}

static void agree_on_methods(TmSession *merged, const GArray *inputs)
{
  TmSettings *settings = merged->settings;
  g_autofree char *other_mode = list_lacking(inputs, mode_of);
  if (other_mode) {
    settings->mode = TM_MODE_GC;
    settings->allocations = FALSE;
    tm_session_warn(merged,
                    _("Methods are left out, because %s used a different method mode from the "
                      "rest. Open a session alone to see its methods."),
                    other_mode);
    return;
  }
  merged->profile = tm_merge_input(inputs, 0)->session->profile;
  settings->interval_us = highest(inputs, interval_of);
  g_autofree char *finer = list_lacking(inputs, interval_of);
  if (finer && merged->profile == TM_PROFILE_SAMPLED)
    tm_session_warn(
        merged,
        _("Samples were taken more often on %s than on the rest. Times add up all the same, and "
          "sampling errors are those of the longest interval."),
        finer);
  g_autofree char *lacking = list_lacking(inputs, has_allocations);
  merged->has_allocations = settings->allocations = !lacking && highest(inputs, has_allocations);
  if (lacking)
    tm_session_warn(merged,
                    _("Methods’ allocations are left out, because they were not recorded on %s."),
                    lacking);
}

static void agree_on_objects(TmSession *merged, const GArray *inputs)
{
  const TmSession *first = tm_merge_input(inputs, 0)->session;
  g_autofree char *lacking = list_lacking(inputs, objects_of);
  merged->has_objects = !lacking && first->has_objects;
  merged->follows_objects = merged->settings->heap = !lacking && first->follows_objects;
  if (lacking)
    tm_session_warn(
        merged,
        _("Sampled objects are left out, because %s recorded less about objects than the rest. "
          "Open a session alone to see its objects."),
        lacking);
}

static void agree_on_requests(TmSession *merged, const GArray *inputs)
{
  g_autofree char *lacking = list_lacking(inputs, seeks_requests);
  merged->settings->requests = !lacking && highest(inputs, seeks_requests);
  if (lacking)
    tm_session_warn(merged,
                    _("Web requests and jobs were not looked for on %s. Those shown come from the "
                      "other hosts."),
                    lacking);
  g_autofree char *others =
      list_others(inputs, collectors_of, collectors_of(tm_merge_input(inputs, 0)->session));
  if (others)
    tm_session_warn(merged,
                    _("Compared with %s, different collectors or a different initial state were "
                      "used on %s. Each host’s figures cover only what it collected."),
                    tm_merge_input(inputs, 0)->name, others);
}

static void agree_on_program(TmSession *merged, const GArray *inputs)
{
  const TmSession *first = tm_merge_input(inputs, 0)->session;
  gboolean same_command = TRUE, same_folder = TRUE;
  merged->started_at = first->started_at;
  merged->exit_status = first->exit_status;
  for (guint i = 1; i < inputs->len; i++) {
    const TmSession *other = tm_merge_input(inputs, i)->session;
    same_command &=
        g_strv_equal((const char *const *)first->command, (const char *const *)other->command);
    same_folder &= g_strcmp0(first->working_folder, other->working_folder) == 0;
    merged->started_at = MIN(merged->started_at, other->started_at);
    merged->settings->initially_on &= other->settings->initially_on;
    if (other->exit_status != first->exit_status)
      merged->exit_status = -1;
  }
  merged->command = same_command ? g_strdupv(first->command) : NULL;
  merged->working_folder = same_folder ? g_strdup(first->working_folder) : NULL;
}

gboolean tm_merge_find_common_ground(TmSession *merged, const GArray *inputs, GError **error)
{
  merged->settings = tm_settings_copy(tm_merge_input(inputs, 0)->session->settings);
  g_array_set_size(merged->settings->collectors, 0);
  if (!agree_on_gcs(merged, inputs, error))
    return FALSE;
  agree_on_program(merged, inputs);
  agree_on_methods(merged, inputs);
  agree_on_objects(merged, inputs);
  agree_on_requests(merged, inputs);
  return TRUE;
}

/* An input may have the same row twice, so each of the session's is `taken` only once. */
static guint find_or_add_row(TmSession *merged, const TmCollector *collector, const bool *taken)
{
  TmSettings *settings = merged->settings;
  for (guint row = 0; row < settings->collectors->len; row++) {
    const TmCollector *other = tm_settings_collector(settings, row);
    if (!taken[row] && other->status == collector->status && other->enabled == collector->enabled &&
        g_str_equal(other->name, collector->name))
      return row;
  }
  tm_settings_add_collector(settings, collector->name, collector->status, collector->enabled);
  TmCollectorResult result = {.label = tm_string_table_intern(&merged->strings, collector->name),
                              .first_drop = INFINITY};
  return g_array_append_val(merged->collector_results, result)->len - 1;
}

guint16 *tm_merge_collectors(TmSession *merged, const TmSession *input, double shift)
{
  guint count = input->collector_results->len;
  guint16 *rows = g_new0(guint16, count + 1);
  g_autofree bool *taken = g_new0(bool, merged->collector_results->len + count + 1);
  for (guint i = 0; i < count; i++) {
    guint row = find_or_add_row(merged, tm_settings_collector(input->settings, i), taken);
    taken[row] = true;
    rows[i] = (guint16)row;
    const TmCollectorResult *own = &g_array_index(input->collector_results, TmCollectorResult, i);
    TmCollectorResult *sum = &g_array_index(merged->collector_results, TmCollectorResult, row);
    sum->matched |= own->matched;
    sum->calls += own->calls;
    sum->dropped_calls += own->dropped_calls;
    sum->first_drop = fmin(sum->first_drop, own->first_drop + shift);
    if (sum->matched)
      g_clear_pointer(&sum->nearest, g_free);
    else if (!sum->nearest)
      sum->nearest = g_strdup(own->nearest);
  }
  return rows;
}
