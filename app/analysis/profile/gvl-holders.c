#include "analysis/profile/gvl-holders.h"

#include "analysis/profile/gvl-sweep.h"
#include "analysis/profile/library-frames.h"
#include "analysis/profile/request-entry.h"

#include <glib/gi18n.h>

#define MOST_NAMED 3
#define LEAST_NAMED_SHARE 0.05

/* The members of a TmGvlHolder. The first three are in the order of TmHolderList. */
typedef enum {
  THREAD,
  LABEL,
  METHOD,
  LINE,
  N_FIELDS,
} Field;

typedef struct {
  guint32 fields[N_FIELDS];
  double seconds;
} Part;

/* For each node, the one among it and its callers that says most about what is being done. */
static guint32 *find_telling_nodes(const TmSession *session)
{
  guint32 n_nodes = session->stacks.nodes->len;
  g_autoptr(TmLibraryFrames) libraries = tm_library_frames_new(session);
  g_autofree guint8 *ranks = g_new0(guint8, n_nodes + 1);
  guint32 *telling = g_new(guint32, n_nodes + 1);
  for (guint32 i = 0; i < n_nodes; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    telling[i] = TM_NONE;
    if (node->parent == TM_NONE)
      continue;
    guint32 method = tm_node_method(session, node);
    if (tm_session_method(session, method)->file)
      ranks[i] = tm_library_frames_has(libraries, method) ? 2 : 3;
    else
      ranks[i] = method != TM_METHOD_GC;
    telling[i] = ranks[i] > 0 && ranks[i] >= ranks[node->parent] ? i : telling[node->parent];
    ranks[i] = MAX(ranks[i], ranks[node->parent]);
  }
  return telling;
}

/* By label, one of its outermost requests. */
static const TmRequestSlice **find_examples(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  const TmRequestSlice **examples = g_new0(const TmRequestSlice *, session->strings.texts->len + 1);
  for (guint row = 0; row < requests->len; row++)
    if (tm_request_parent(session, tm_request_slice_at(requests, row)->id) == 0)
      examples[tm_slice_at(requests, row)->label] = tm_request_slice_at(requests, row);
  return examples;
}

static guint32 find_ruby_frame(const TmSession *session, guint32 node)
{
  while (node != TM_NONE) {
    const TmNode *frame = tm_stack_table_node(&session->stacks, node);
    if (tm_session_method(session, tm_node_method(session, frame))->file)
      break;
    node = frame->parent;
  }
  return node;
}

static GArray *list_parts(const TmSession *session, const GArray *blames)
{
  GArray *parts = g_array_sized_new(FALSE, FALSE, sizeof(Part), blames->len);
  if (blames->len == 0)
    return parts;
  g_autofree guint32 *telling = find_telling_nodes(session);
  g_autofree const TmRequestSlice **examples = find_examples(session);
  g_autoptr(TmRequestEntries) entries = tm_request_entries_new(session, &session->stacks);
  for (guint i = 0; i < blames->len; i++) {
    const TmGvlBlame *blame = &g_array_index(blames, TmGvlBlame, i);
    Part part = {{blame->thread, blame->label, TM_NONE, TM_NONE}, blame->seconds};
    guint32 node = blame->node == TM_NONE ? TM_NONE : telling[blame->node];
    const TmRequestSlice *request = blame->label == TM_NONE ? NULL : examples[blame->label];
    if (node != TM_NONE && request && tm_frame_is_outside(entries, request, blame->node, node)) {
      guint32 inner = find_ruby_frame(session, blame->node);
      node = inner == node ? blame->node : inner;
    }
    if (node != TM_NONE) {
      const TmLocation *location =
          tm_session_location(session, tm_stack_table_node(&session->stacks, node)->location);
      part.fields[METHOD] = location->method;
      part.fields[LINE] = location->line ? location->line : TM_NONE;
    }
    g_array_append_val(parts, part);
  }
  return parts;
}

static gint compare_parts(gconstpointer a, gconstpointer b, gpointer field)
{
  guint32 left = ((const Part *)a)->fields[GPOINTER_TO_INT(field)];
  guint32 right = ((const Part *)b)->fields[GPOINTER_TO_INT(field)];
  return (left > right) - (left < right);
}

static gint compare_holders(gconstpointer a, gconstpointer b)
{
  const TmGvlHolder *left = a, *right = b;
  return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

/* The value with more than half of `total`, or TM_NONE. Unequal values cancel each other out, so
 * only the one that is left over can have that much. */
static guint32 find_majority(const Part *parts, guint count, Field field, double total)
{
  guint32 leader = TM_NONE;
  double lead = 0, seconds = 0;
  for (guint i = 0; i < count; i++) {
    lead += parts[i].fields[field] == leader ? parts[i].seconds : -parts[i].seconds;
    if (lead < 0) {
      leader = parts[i].fields[field];
      lead = -lead;
    }
  }
  for (guint i = 0; i < count; i++)
    seconds += parts[i].fields[field] == leader ? parts[i].seconds : 0;
  return seconds > total / 2 ? leader : TM_NONE;
}

static TmGvlHolder sum_parts(const Part *parts, guint count)
{
  double total = 0, at_line = 0;
  for (guint i = 0; i < count; i++)
    total += parts[i].seconds;
  TmGvlHolder holder = {
      find_majority(parts, count, THREAD, total), find_majority(parts, count, LABEL, total),
      find_majority(parts, count, METHOD, total), find_majority(parts, count, LINE, total), total};
  for (guint i = 0; i < count; i++)
    if (parts[i].fields[METHOD] == holder.method && parts[i].fields[LINE] == holder.line)
      at_line += parts[i].seconds;
  if (at_line <= total / 2)
    holder.line = TM_NONE;
  return holder;
}

static GArray *group_parts(GArray *parts, Field field)
{
  g_array_sort_with_data(parts, compare_parts, GINT_TO_POINTER(field));
  const Part *all = (const Part *)parts->data;
  GArray *holders = g_array_new(FALSE, FALSE, sizeof(TmGvlHolder));
  for (guint first = 0, end = 0; first < parts->len; first = end) {
    while (end < parts->len && all[end].fields[field] == all[first].fields[field])
      end++;
    TmGvlHolder holder = sum_parts(all + first, end - first);
    g_array_append_val(holders, holder);
  }
  g_array_sort(holders, compare_holders);
  return holders;
}

TmGvlHolders *tm_gvl_holders_from_blames(const TmSession *session, const GArray *blames,
                                         double waited)
{
  g_autoptr(GArray) parts = list_parts(session, blames);
  TmGvlHolders *holders = g_new(TmGvlHolders, 1);
  *holders = (TmGvlHolders){waited, waited};
  for (guint i = 0; i < parts->len; i++)
    holders->unaccounted = MAX(holders->unaccounted - g_array_index(parts, Part, i).seconds, 0);
  for (TmHolderList list = 0; list < TM_N_HOLDER_LISTS; list++)
    holders->lists[list] = group_parts(parts, (Field)list);
  return holders;
}

static TmGvlHolders *find_holders(const TmSession *session, const TmGvlWaits *waits,
                                  TmProgress *progress, GError **error)
{
  double waited = 0;
  g_autoptr(GArray) blames = tm_gvl_sweep(session, waits, &waited, progress, error);
  return blames ? tm_gvl_holders_from_blames(session, blames, waited) : NULL;
}

static TmGvlHolders *find_by_best_means(const TmSession *session, TmGvlWaits waits,
                                        TmProgress *progress, GError **error)
{
  waits.from_samples = session->samples->len > 0;
  TmGvlHolders *holders = find_holders(session, &waits, progress, error);
  if (!holders || holders->waited > 0 || !waits.from_samples)
    return holders;
  tm_gvl_holders_free(holders);
  waits.from_samples = FALSE;
  return find_holders(session, &waits, progress, error);
}

TmGvlHolders *tm_gvl_holders_new(const TmSession *session, const TmScope *scope,
                                 const TmRequestSet *requests, TmProgress *progress, GError **error)
{
  g_autoptr(TmRequestSet) chosen = !requests && tm_request_choice_is_made(&scope->requests)
                                       ? tm_request_set_choose(session, scope)
                                       : NULL;
  return find_by_best_means(session, (TmGvlWaits){scope, chosen ? chosen : requests}, progress,
                            error);
}

TmGvlHolders *tm_gvl_holders_of_requests(const TmSession *session, const TmRequestSet *requests,
                                         gboolean unsplit, TmProgress *progress, GError **error)
{
  return find_by_best_means(session, (TmGvlWaits){&TM_SCOPE_WHOLE, requests, .unsplit = unsplit},
                            progress, error);
}

TmGvlHolders *tm_gvl_holders_of_view(const TmStackView *view, TmProgress *progress, GError **error)
{
  /* State slices cannot tell which waits are within a focus. */
  TmGvlWaits waits = {&view->scope, view->requests, view->weights,
                      view->session->samples->len > 0 || view->shape.n_focuses > 0};
  return find_holders(view->session, &waits, progress, error);
}

void tm_gvl_holders_free(TmGvlHolders *holders)
{
  for (TmHolderList list = 0; list < TM_N_HOLDER_LISTS; list++)
    g_array_unref(holders->lists[list]);
  g_free(holders);
}

static gboolean is_mostly_known(const TmGvlHolders *holders, TmHolderList list)
{
  double known = 0;
  for (guint i = 0; i < holders->lists[list]->len; i++) {
    const TmGvlHolder *holder = tm_gvl_holder(holders, list, i);
    if ((list == TM_HOLDERS_BY_METHOD ? holder->method : holder->label) != TM_NONE)
      known += holder->seconds;
  }
  return known > (holders->waited - holders->unaccounted) / 2;
}

TmHolderList tm_gvl_holders_best_list(const TmGvlHolders *holders)
{
  return is_mostly_known(holders, TM_HOLDERS_BY_METHOD)  ? TM_HOLDERS_BY_METHOD
         : is_mostly_known(holders, TM_HOLDERS_BY_LABEL) ? TM_HOLDERS_BY_LABEL
                                                         : TM_HOLDERS_BY_THREAD;
}

static char *describe_code(const TmSession *session, const TmGvlHolder *holder)
{
  if (holder->method == TM_NONE)
    return g_strdup(_("code that was not sampled"));
  const TmMethod *method = tm_session_method(session, holder->method);
  if (!method->file || holder->line == TM_NONE)
    return g_strdup(method->name);
  g_autofree char *file = g_path_get_basename(method->file);
  return g_strdup_printf("%s (%s:%u)", method->name, file, holder->line);
}

char *tm_describe_gvl_holder(const TmSession *session, const TmGvlHolder *holder)
{
  g_autofree char *code = describe_code(session, holder);
  const char *label =
      holder->label == TM_NONE ? NULL : tm_string_table_text(&session->strings, holder->label);
  g_autofree char *thread =
      holder->thread == TM_NONE ? NULL : tm_session_thread_label(session, holder->thread);
  const char *chief = label && holder->method == TM_NONE ? label : code;
  if (label && !g_str_has_prefix(chief, label))
    /* Translators: a method, and the label of the requests that called it. */
    return g_strdup_printf(_("%s for %s"), chief, label);
  if (thread && holder->method == TM_NONE && !label)
    return g_strdup_printf(_("thread “%s”"), thread);
  if (thread)
    return g_strdup_printf(_("%s in thread “%s”"), chief, thread);
  return g_strdup(chief);
}

char *tm_describe_gvl_holders(const TmSession *session, const TmGvlHolders *holders,
                              TmValueFormatter format)
{
  if (!(holders->waited > 0))
    return NULL;
  TmHolderList list = tm_gvl_holders_best_list(holders);
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < MIN(holders->lists[list]->len, MOST_NAMED); i++) {
    const TmGvlHolder *holder = tm_gvl_holder(holders, list, i);
    if (i > 0 && holder->seconds < LEAST_NAMED_SHARE * holders->waited)
      break;
    g_autofree char *name = tm_describe_gvl_holder(session, holder);
    g_autofree char *share = format(holder->seconds / holders->waited, TM_UNIT_SHARE);
    g_string_append_printf(names, "%s%s, %s", i > 0 ? "; " : "", name, share);
  }
  g_autofree char *waited = format(holders->waited, TM_UNIT_DURATION);
  GString *text = g_string_new(NULL);
  if (names->len > 0)
    g_string_printf(text, _("During %s of waiting, the GVL was held by: %s."), waited, names->str);
  if (names->len == 0 || holders->unaccounted >= LEAST_NAMED_SHARE * holders->waited) {
    g_autofree char *share = format(holders->unaccounted / holders->waited, TM_UNIT_SHARE);
    g_string_append(text, text->len ? " " : "");
    g_string_append_printf(text,
                           _("For %s of the wait for the GVL no holder was seen: collection was "
                             "OFF for it, or the GVL was changing hands."),
                           share);
  }
  return g_string_free(text, FALSE);
}
