#include "core/error.h"
#include "core/hosts.h"
#include "core/merge/steps.h"

#include <glib/gi18n.h>

static gboolean has_warning(const TmSession *session, const char *text)
{
  return g_ptr_array_find_with_equal_func(session->warnings, text, g_str_equal, NULL);
}

/* Fifty hosts of one kind would say the same fifty times. */
static void pass_on_warnings(TmSession *merged, const GArray *inputs)
{
  g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree bool *has_it = g_new0(bool, inputs->len);
  for (guint i = 0; i < inputs->len; i++) {
    const GPtrArray *warnings = tm_merge_input(inputs, i)->session->warnings;
    for (guint w = 0; w < warnings->len; w++) {
      if (!g_hash_table_add(told, warnings->pdata[w]))
        continue;
      for (guint other = 0; other < inputs->len; other++)
        has_it[other] = has_warning(tm_merge_input(inputs, other)->session, warnings->pdata[w]);
      g_autofree char *names = tm_inputs_list(inputs, has_it);
      tm_session_warn(merged, "%s: %s", names, (const char *)warnings->pdata[w]);
    }
  }
}

static void add_host(TmSession *merged, const TmMergeInput *input, double shift)
{
  const TmSession *own = input->session;
  TmHost host = {.name = g_strdup(input->name),
                 .path = g_strdup(input->path),
                 .times = {own->start + shift, own->end + shift},
                 .pauses = g_array_copy(own->pauses),
                 .first_process = merged->processes->len,
                 .n_processes = own->processes->len,
                 .initially_on = own->settings->initially_on,
                 .complete = own->complete && !own->growing,
                 .exit_status = own->exit_status};
  for (guint i = 0; i < host.pauses->len; i++) {
    g_array_index(host.pauses, TmInterval, i).start += shift;
    g_array_index(host.pauses, TmInterval, i).end += shift;
  }
  g_array_append_val(merged->hosts, host);
  merged->complete &= host.complete;
  if (own->is_part)
    merged->is_kept = own->is_kept && (merged->is_kept || !merged->is_part);
  merged->is_part |= own->is_part;
  if (own->growing)
    tm_session_warn(merged,
                    _("%s is still being recorded. What it had when it was opened is shown."),
                    host.name);
}

static void warn_if_apart(TmSession *merged)
{
  TmInterval common = TM_ALL_TIME;
  for (guint i = 0; i < merged->hosts->len; i++) {
    TmInterval own = tm_session_host(merged, i)->times;
    common = (TmInterval){fmax(common.start, own.start), fmin(common.end, own.end)};
  }
  if (common.start > common.end)
    tm_session_warn(merged,
                    _("By their own clocks, the hosts were never all recorded at once. Each "
                      "share of time is of the time that was recorded."));
}

static gboolean add_inputs(TmSession *merged, GArray *inputs, TmProgress *progress, GError **error)
{
  for (guint i = 0; i < inputs->len; i++) {
    TmMergeInput *input = tm_merge_input(inputs, i);
    double shift = (double)(input->session->started_at - merged->started_at) / G_USEC_PER_SEC;
    if (!tm_progress_update(progress, 0.5 * i / inputs->len, error))
      return FALSE;
    g_autofree guint16 *collectors = tm_merge_collectors(merged, input->session, shift);
    if (merged->collector_results->len >= G_MAXUINT16) {
      g_set_error_literal(error, TM_ERROR, TM_ERROR_LIMIT,
                          _("These sessions have too many different collectors to open as one."));
      return FALSE;
    }
    add_host(merged, input, shift);
    tm_merge_tables(merged, input->session, shift, collectors);
    g_clear_pointer(&input->session, tm_session_unref);
  }
  return tm_progress_update(progress, 0.5, error);
}

static TmSession *merge(GArray *inputs, TmProgress *progress, GError **error)
{
  g_autoptr(TmSession) merged = tm_session_new();
  g_autofree char *count = tm_format_value(inputs->len, TM_UNIT_COUNT);
  merged->format = g_strdup_printf(
      ngettext("%s Tidemark recording", "%s Tidemark recordings", inputs->len), count);
  merged->recorded = TRUE;
  tm_inputs_name(inputs);
  if (!tm_merge_find_common_ground(merged, inputs, error))
    return NULL;
  pass_on_warnings(merged, inputs);
  if (!add_inputs(merged, inputs, progress, error))
    return NULL;
  warn_if_apart(merged);
  tm_session_finish(merged);
  return g_steal_pointer(&merged);
}

TmSession *tm_sessions_merge(GArray *inputs, TmProgress *progress, GError **error)
{
  g_autoptr(GPtrArray) repeats = g_ptr_array_new_with_free_func(g_free);
  if (!tm_inputs_remove_repeats(inputs, repeats, progress, error))
    return NULL;
  TmSession *session = inputs->len > 1 ? merge(inputs, progress, error)
                                       : g_steal_pointer(&tm_merge_input(inputs, 0)->session);
  for (guint i = 0; session && i < repeats->len; i++)
    g_ptr_array_insert(session->warnings, (gint)i, g_strdup(repeats->pdata[i]));
  return session;
}
