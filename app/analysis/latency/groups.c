#include "analysis/latency/groups.h"

#include "analysis/common.h"
#include "analysis/latency/cause.h"
#include "analysis/profile/stack-view.h"
#include "analysis/requests.h"

#include <glib/gi18n.h>

const char *const TM_REQUEST_KIND_IDS[TM_N_REQUEST_KINDS] = {"web", "job", "collector"};

const char *tm_request_kind_title(TmRequestKind kind)
{
  static const char *const TITLES[TM_N_REQUEST_KINDS] = {
      NC_("request kind", "Web"), NC_("request kind", "Job"), NC_("request kind", "Collector")};
  return g_dpgettext2(NULL, "request kind", TITLES[kind]);
}

/* A group while its requests are gathered. */
typedef struct {
  TmRequestGroup group;
  GArray *firsts;
  GHashTable *first_rows; /* by process, the row of its first request, plus 1 */
} Pile;

static void free_pile(gpointer data)
{
  Pile *pile = data;
  if (!pile)
    return;
  g_clear_pointer(&pile->group.rows, g_array_unref);
  g_array_unref(pile->firsts);
  g_hash_table_unref(pile->first_rows);
  g_free(pile);
}

static Pile *pile_for(GPtrArray *piles, const TmSession *session, const TmRequestSlice *request)
{
  Pile **pile = (Pile **)&piles->pdata[request->slice.label * TM_N_REQUEST_KINDS + request->kind];
  if (!*pile) {
    *pile = g_new(Pile, 1);
    **pile = (Pile){{.kind = request->kind,
                     .label = request->slice.label,
                     .name = tm_string_table_text(&session->strings, request->slice.label),
                     .collector = request->slice.collector,
                     .rows = g_array_new(FALSE, FALSE, sizeof(guint32))},
                    g_array_new(FALSE, FALSE, sizeof(guint32)),
                    g_hash_table_new(NULL, NULL)};
  }
  return *pile;
}

/* Those that begin while a process's first is under way wait for the code that it loads. */
static gboolean is_among_first(Pile *pile, const TmSession *session, guint32 row)
{
  const TmRequestSlice *request = tm_request_at(session, row);
  gpointer process = GUINT_TO_POINTER(tm_request_process(session, request));
  guint first = GPOINTER_TO_UINT(g_hash_table_lookup(pile->first_rows, process));
  if (!first)
    g_hash_table_insert(pile->first_rows, process, GUINT_TO_POINTER(row + 1));
  return !first || request->slice.start < tm_request_at(session, first - 1)->slice.end;
}

static gboolean reaches_drop(const TmRequestGroups *groups, guint collector)
{
  const GArray *results = groups->session->collector_results;
  return collector < results->len &&
         tm_reaches_dropped_calls(&g_array_index(results, TmCollectorResult, collector),
                                  &groups->scope);
}

static void gather(TmRequestGroups *groups, GPtrArray *piles, GArray *outermost, guint32 row)
{
  const TmSession *session = groups->session;
  const TmScope *scope = &groups->scope;
  const TmRequestSlice *request = tm_request_at(session, row);
  if (request->slice.nested ||
      (scope->process != TM_NONE && scope->process != tm_request_process(session, request)))
    return;
  Pile *pile = pile_for(piles, session, request);
  gboolean is_first = is_among_first(pile, session, row);
  if (request->slice.start < scope->from)
    return;
  if (request->uncollected && !scope->all_collections) {
    groups->n_uncollected++;
  } else if (request->slice.unfinished) {
    groups->n_unfinished++;
  } else if (request->kind == TM_REQUEST_COLLECTOR &&
             reaches_drop(groups, request->slice.collector)) {
    pile->group.dropped = TRUE;
  } else {
    g_array_append_val(pile->group.rows, row);
    if (is_first)
      g_array_append_val(pile->firsts, row);
    if (tm_request_parent(session, request->id) == 0)
      g_array_append_val(outermost, row);
  }
}

static void clear_group(gpointer data)
{
  TmRequestGroup *group = data;
  g_array_unref(group->rows);
  g_array_unref(group->warm_up_rows);
  g_array_unref(group->slowest_rows);
  g_array_unref(group->median_rows);
}

static gint compare_groups(gconstpointer a, gconstpointer b)
{
  const TmRequestGroup *left = a, *right = b;
  int order = tm_compare_falling(left->latency.total, right->latency.total);
  return order ? order : strcmp(left->name, right->name);
}

static gboolean measure_piles(TmRequestGroups *groups, GPtrArray *piles, TmProgress *progress,
                              GError **error)
{
  double done = 0;
  for (guint i = 0; i < piles->len; i++) {
    Pile *pile = piles->pdata[i];
    if (!pile || (pile->group.rows->len == 0 && !pile->group.dropped))
      continue;
    if (pile->group.dropped) {
      g_array_set_size(pile->group.rows, 0);
      g_array_set_size(pile->firsts, 0);
    }
    tm_request_group_measure(&pile->group, groups, pile->firsts);
    g_array_append_val(groups->groups, pile->group);
    done += (double)pile->group.rows->len / groups->session->slices[TM_SLICE_REQUEST]->len;
    pile->group.rows = NULL;
    if (!tm_progress_update(progress, 0.3 + 0.7 * done, error))
      return FALSE;
  }
  g_array_sort(groups->groups, compare_groups);
  return TRUE;
}

static void note_left_out(TmRequestGroups *groups)
{
  g_autoptr(TmWords) words = tm_words_new();
  if (groups->n_unfinished > 0)
    g_ptr_array_add(
        groups->notes,
        g_strdup_printf(ngettext("%s request is left out: its start or its end was not seen.",
                                 "%s requests are left out: their start or their end was not seen.",
                                 groups->n_unfinished),
                        tm_words_count(words, groups->n_unfinished)));
  if (groups->n_uncollected > 0)
    g_ptr_array_add(
        groups->notes,
        g_strdup_printf(
            ngettext("%s uncollected request is left out: it ran while collection was OFF.",
                     "%s uncollected requests are left out: they ran while collection was OFF.",
                     groups->n_uncollected),
            tm_words_count(words, groups->n_uncollected)));
  const TmSession *session = groups->session;
  for (guint i = 0; i < session->collector_results->len; i++) {
    const TmCollector *collector = tm_settings_collector(session->settings, i);
    if (reaches_drop(groups, i) && collector->status == TM_STATUS_COLLECT)
      g_ptr_array_add(groups->notes,
                      tm_requests_explain_drop(
                          session, &(TmRequests){.collector = i, .name = collector->name}));
  }
}

static void note_detail(TmRequestGroups *groups)
{
  gboolean has[TM_DETAIL_ALL + 1] = {FALSE};
  for (guint i = 0; i < groups->groups->len; i++)
    has[tm_request_group_at(groups, i)->detail] |= !tm_request_group_at(groups, i)->dropped;
  if (has[TM_DETAIL_GC])
    g_ptr_array_add(groups->notes,
                    g_strdup(_("Requests without thread states show only GC’s share of their "
                               "time. Record the program again to see the rest.")));
  if (has[TM_DETAIL_WAITING])
    g_ptr_array_add(groups->notes,
                    g_strdup(_("Ruby 3.1 cannot tell waiting for the GVL from being blocked, so "
                               "both count as waiting. Ruby 3.2 and later can.")));
}

TmRequestGroups *tm_request_groups_new(TmSession *session, const TmScope *scope,
                                       TmProgress *progress, GError **error)
{
  g_autoptr(TmRequestGroups) groups = g_atomic_rc_box_new0(TmRequestGroups);
  groups->session = tm_session_ref(session);
  groups->scope = *scope;
  groups->groups = g_array_new(FALSE, FALSE, sizeof(TmRequestGroup));
  g_array_set_clear_func(groups->groups, clear_group);
  groups->notes = g_ptr_array_new_with_free_func(g_free);

  guint count = tm_count_until(session->slices[TM_SLICE_REQUEST], scope->to);
  if (count > 0 && session->has_gc_data)
    groups->stops = tm_stops_new(session, NULL);
  g_autoptr(GPtrArray) piles = g_ptr_array_new_with_free_func(free_pile);
  g_ptr_array_set_size(piles, (gint)(session->strings.texts->len * TM_N_REQUEST_KINDS));
  g_autoptr(GArray) outermost = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 row = 0; row < count; row++) {
    if (!tm_progress_step(progress, row, count, 0, 0.3, error))
      return NULL;
    gather(groups, piles, outermost, row);
  }
  if (!measure_piles(groups, piles, progress, error))
    return NULL;
  groups->outermost =
      tm_request_mean(session, groups->stops, tm_requests_detail(session, outermost),
                      (guint32 *)outermost->data, outermost->len);
  note_left_out(groups);
  note_detail(groups);
  return g_steal_pointer(&groups);
}

TmRequestGroups *tm_request_groups_ref(TmRequestGroups *groups)
{
  return g_atomic_rc_box_acquire(groups);
}

static void clear_groups(gpointer data)
{
  TmRequestGroups *groups = data;
  g_array_unref(groups->groups);
  g_ptr_array_unref(groups->notes);
  g_clear_pointer(&groups->stops, tm_stops_free);
  tm_session_unref(groups->session);
}

void tm_request_groups_unref(TmRequestGroups *groups)
{
  g_atomic_rc_box_release_full(groups, clear_groups);
}

const TmRequestGroup *tm_request_groups_find(const TmRequestGroups *groups, TmRequestKind kind,
                                             const char *name)
{
  for (guint i = 0; i < groups->groups->len; i++) {
    const TmRequestGroup *group = tm_request_group_at(groups, i);
    if ((kind == TM_N_REQUEST_KINDS || kind == group->kind) && g_str_equal(group->name, name))
      return group;
  }
  return NULL;
}

static const char *explain_none(const TmRequestGroups *groups)
{
  const TmSession *session = groups->session;
  if (groups->n_uncollected > 0)
    return _("The requests here ran while collection was OFF. Include uncollected data to see "
             "them.");
  if (groups->n_unfinished > 0)
    return _("No request has finished here.");
  if (session->slices[TM_SLICE_REQUEST]->len > 0)
    return _("No request started in this range or process. Choose a wider one.");
  if (!session->recorded)
    return _("Imported data has no requests. Record the program with Tidemark to see them.");
  gboolean were_sought = session->settings && session->settings->requests;
  if (!were_sought && !session->growing && session->slices[TM_SLICE_STATES]->len == 0)
    return _("This recording has neither requests nor thread states, so an earlier Tidemark may "
             "have made it. Record the program again.");
  if (!were_sought)
    return _("Requests were switched off for this recording. Turn on Requests on the Record page, "
             "or leave out --no-requests, and record again.");
  if (session->growing)
    return _("No request has been seen yet.");
  return _("No request was seen. Tidemark finds those of Rails, Rack, Sinatra, Active Job and "
           "Sidekiq by itself. For other code, add the method that handles one as a collector, "
           "with the status Collect, and record again.");
}

char *tm_request_groups_explain_none(const TmRequestGroups *groups)
{
  return g_strdup(explain_none(groups));
}
