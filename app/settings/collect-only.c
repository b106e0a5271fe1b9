#include "settings/collect-only.h"

#include "core/method-name.h"
#include "core/units.h"
#include "settings/settings-edit.h"
#include "settings/settings-faults.h"

#include <glib/gi18n.h>

typedef struct {
  const TmRequestSlice *example; /* NULL for no request */
  double seconds;
} Tally;

static int compare_tallies(gconstpointer left, gconstpointer right)
{
  const Tally *a = left, *b = right;
  return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

/* Web requests and jobs of one label share a collector; calls of a method so named have another. */
static GArray *tally_labels(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  GArray *tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
  g_array_set_size(tallies, 2 * session->strings.texts->len);
  for (guint row = 0; row < requests->len; row++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    Tally *tally = &g_array_index(
        tallies, Tally, 2 * request->slice.label + (request->kind == TM_REQUEST_COLLECTOR));
    *tally = (Tally){request, tally->seconds + request->slice.end - request->slice.start};
  }
  g_array_sort(tallies, compare_tallies);
  return tallies;
}

GStrv tm_list_label_collectors(const TmSession *session)
{
  g_autoptr(GArray) tallies = tally_labels(session);
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; i < tallies->len; i++) {
    const TmRequestSlice *example = g_array_index(tallies, Tally, i).example;
    if (!example)
      continue;
    g_autofree char *name = tm_request_collector_name(
        tm_string_table_text(&session->strings, example->slice.label), example->kind);
    if (name)
      g_strv_builder_add(names, name);
  }
  return g_strv_builder_end(names);
}

static gboolean names_label(const char *name)
{
  TmPattern pattern;
  return tm_collector_parse(name, &pattern) == TM_PATTERN_OK && pattern.kind == TM_PATTERN_LABEL;
}

const char *tm_label_of_collector(const char *name)
{
  return g_str_has_prefix(name, TM_LABEL_PREFIX) && names_label(name)
             ? name + strlen(TM_LABEL_PREFIX)
             : name;
}

static gboolean is_in_force(const TmCollector *collector, TmStatus status)
{
  return collector->enabled && collector->status == status &&
         !tm_collector_name_fault(collector->name);
}

char *tm_settings_collect_only(TmSettings *settings, const char *name)
{
  guint n_disabled = 0;
  for (guint i = 0; i < settings->collectors->len; i++) {
    TmCollector *other = tm_settings_collector(settings, i);
    if (is_in_force(other, TM_STATUS_COLLECT) && !tm_collector_names_equal(other->name, name)) {
      other->enabled = FALSE;
      n_disabled++;
    }
  }
  tm_settings_put_collector(settings, name, TM_STATUS_COLLECT);

  g_autoptr(GStrvBuilder) said = g_strv_builder_new();
  g_autofree char *outcome =
      g_strdup_printf(_("The next session collects only %s."), tm_label_of_collector(name));
  g_autofree char *count = tm_format_value(n_disabled, TM_UNIT_COUNT);
  g_autofree char *others = g_strdup_printf(
      ngettext("%s other Collect was disabled.", "%s other Collects were disabled.", n_disabled),
      count);
  g_strv_builder_add(said, outcome);
  if (settings->initially_on)
    g_strv_builder_add(said, _("Collection is now normally OFF."));
  settings->initially_on = FALSE;
  if (n_disabled > 0)
    g_strv_builder_add(said, others);
  if (names_label(name) && !settings->requests)
    g_strv_builder_add(said, _("Requests is now switched on."));
  settings->requests |= names_label(name);
  g_auto(GStrv) sentences = g_strv_builder_end(said);
  return g_strjoinv(" ", sentences);
}

gboolean tm_collects_narrow_nothing(const TmSettings *settings)
{
  gboolean has_collect = FALSE;
  for (guint i = 0; settings->initially_on && i < settings->collectors->len; i++) {
    if (is_in_force(tm_settings_collector(settings, i), TM_STATUS_DONT_COLLECT))
      return FALSE;
    has_collect = has_collect || is_in_force(tm_settings_collector(settings, i), TM_STATUS_COLLECT);
  }
  return has_collect;
}
