#include "analysis/latency/repeats.h"

#include "analysis/common.h"
#include "analysis/latency/own-lines.h"
#include "analysis/latency/request-ids.h"
#include "analysis/latency/tally.h"
#include "format/record.h"

#include <string.h>

#define MIN_REPEATS 5
/* Of a label's requests. A rarer repeat counts only if it is costly. */
#define MIN_REQUEST_PART 0.1

/* A repeat is worth mending if it reaches all three figures of any row. */
static const struct {
  double count, seconds, part_of_request;
} WORTH[] = {{20, 0, 0}, {10, 0.001, 0}, {10, 0, 0.05}, {MIN_REPEATS, 0.002, 0.1}};

/* The rows of TM_SLICE_QUERY, gathered by the request that answers for them. */
typedef struct {
  guint32 *rows;
  guint32 *starts; /* by id; a request's end is the next one's start */
} Index;

/* The uses of one text. */
typedef struct {
  guint32 request; /* the id that `count` and `seconds` are of */
  guint count;
  double seconds;
  guint repeat; /* its place among those found, plus 1; stale if that is another group's */
} Use;

typedef struct {
  const TmSession *session;
  Index index;
  Use *uses; /* by text */
  TmOwnLines *callers;
  GArray *repeats;
  GArray *worst_seconds; /* double, for each of those */
  TmTimeTally *lines;    /* by repeat and location */
} Search;

/* The innermost web request or job answers for a query; without one, the outermost call. */
static guint32 *find_owners(const TmSession *session, guint32 n_ids)
{
  guint32 *owners = g_new0(guint32, n_ids);
  for (guint32 row = 0; row < session->slices[TM_SLICE_REQUEST]->len; row++) {
    const TmRequestSlice *request = tm_request_at(session, row);
    if (request->kind != TM_REQUEST_COLLECTOR || tm_request_parent(session, request->id) == 0)
      owners[request->id] = request->id;
  }
  for (guint32 id = 1; id < n_ids; id++)
    if (owners[id] == 0)
      owners[id] = owners[tm_request_parent(session, id)];
  return owners;
}

static Index index_queries(const TmSession *session)
{
  const GArray *queries = session->slices[TM_SLICE_QUERY];
  guint32 n_ids = tm_count_request_ids(session);
  g_autofree guint32 *owners = find_owners(session, n_ids);
  g_autofree guint32 *owner_of = g_new(guint32, queries->len);
  Index index = {g_new(guint32, queries->len), g_new0(guint32, n_ids + 1)};
  for (guint row = 0; row < queries->len; row++) {
    guint32 id = tm_query_slice_at(queries, row)->request;
    owner_of[row] = id < n_ids ? owners[id] : 0;
    index.starts[owner_of[row]]++;
  }
  for (guint32 id = 1; id <= n_ids; id++)
    index.starts[id] += index.starts[id - 1];
  for (guint row = queries->len; row-- > 0;)
    index.rows[--index.starts[owner_of[row]]] = row;
  return index;
}

static const TmQuerySlice *query_at(const Search *search, guint32 place)
{
  return tm_query_slice_at(search->session->slices[TM_SLICE_QUERY], search->index.rows[place]);
}

static void add_request(Search *search, const TmRequestGroup *group, const TmRequestSlice *request,
                        guint32 query)
{
  Use *use = &search->uses[query];
  if (!use->repeat ||
      g_array_index(search->repeats, TmQueryRepeat, use->repeat - 1).group != group) {
    g_array_append_vals(search->repeats, &(TmQueryRepeat){group, query}, 1);
    use->repeat = g_array_set_size(search->worst_seconds, search->repeats->len)->len;
  }
  TmQueryRepeat *repeat = &g_array_index(search->repeats, TmQueryRepeat, use->repeat - 1);
  double *worst = &g_array_index(search->worst_seconds, double, use->repeat - 1);
  repeat->n_requests++;
  repeat->count += use->count;
  repeat->seconds += use->seconds;
  repeat->latency += tm_request_latency(request);
  if (use->seconds >= *worst) {
    *worst = use->seconds;
    repeat->worst = (TmInterval){request->slice.start, request->slice.end};
  }
}

static void search_request(Search *search, const TmRequestGroup *group,
                           const TmRequestSlice *request)
{
  guint32 first = search->index.starts[request->id], end = search->index.starts[request->id + 1];
  for (guint32 place = first; place < end; place++) {
    const TmSlice *query = &query_at(search, place)->slice;
    Use *use = &search->uses[query->label];
    if (use->request != request->id)
      *use = (Use){request->id, .repeat = use->repeat};
    use->count++;
    use->seconds += query->end - query->start;
  }
  for (guint32 place = first; place < end; place++) {
    const TmQuerySlice *query = query_at(search, place);
    Use *use = &search->uses[query->slice.label];
    if (use->count < MIN_REPEATS)
      continue;
    if (use->request != 0)
      add_request(search, group, request, query->slice.label);
    use->request = 0;
    if (query->caller != TM_NONE)
      tm_tally_add(
          search->lines,
          (TmTallyKey){
              {use->repeat, tm_own_line_in(search->callers, request, query->caller)->location}},
          TM_SIDE_SLOWEST, 1);
  }
}

static void search_group(Search *search, const TmRequestGroup *group)
{
  g_autoptr(GArray) rows = tm_request_group_warm_rows(group);
  for (guint i = 0; i < rows->len; i++)
    search_request(search, group, tm_request_at(search->session, tm_row_at(rows, i)));
}

/* Statements that steer a transaction or a connection fetch nothing, and cannot be batched. */
static gboolean is_housekeeping(const char *text)
{
  static const char *const WORDS[] = {"BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE",
                                      "START", "END",    "SET",      "PRAGMA",    "SHOW"};
  for (gsize i = 0; i < G_N_ELEMENTS(WORDS); i++)
    if (g_ascii_strncasecmp(text, WORDS[i], strlen(WORDS[i])) == 0 &&
        !g_ascii_isalnum(text[strlen(WORDS[i])]))
      return TRUE;
  return g_str_equal(text, TM_OTHER_QUERIES);
}

static gboolean is_worth_mending(const TmSession *session, const TmQueryRepeat *repeat)
{
  double part = tm_ratio(repeat->seconds, repeat->latency);
  if (is_housekeeping(tm_string_table_text(&session->strings, repeat->query)) ||
      (repeat->n_requests < MIN_REQUEST_PART * repeat->group->rows->len &&
       !(part >= MIN_REQUEST_PART)))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(WORTH); i++)
    if (repeat->count >= WORTH[i].count && repeat->seconds >= WORTH[i].seconds &&
        part >= WORTH[i].part_of_request)
      return TRUE;
  return FALSE;
}

static gint compare_repeats(gconstpointer a, gconstpointer b)
{
  const TmQueryRepeat *left = a, *right = b;
  return tm_compare_falling(left->seconds * left->n_requests, right->seconds * right->n_requests);
}

static void conclude(const Search *search, GArray *worth)
{
  for (guint i = 0; i < search->repeats->len; i++) {
    TmQueryRepeat repeat = g_array_index(search->repeats, TmQueryRepeat, i);
    repeat.count /= repeat.n_requests;
    repeat.seconds /= repeat.n_requests;
    repeat.latency /= repeat.n_requests;
    if (!is_worth_mending(search->session, &repeat))
      continue;
    repeat.location =
        tm_tally_dominant(search->lines, &(TmTallyRow){{{i + 1}}}, 1, 1, TM_SIDE_SLOWEST, 0);
    g_array_append_val(worth, repeat);
  }
  g_array_sort(worth, compare_repeats);
}

GArray *tm_find_query_repeats(const TmRequestGroups *groups, TmProgress *progress, GError **error)
{
  const TmSession *session = groups->session;
  g_autoptr(GArray) worth = g_array_new(FALSE, FALSE, sizeof(TmQueryRepeat));
  if (session->slices[TM_SLICE_QUERY]->len == 0)
    return g_steal_pointer(&worth);
  Index index = index_queries(session);
  g_autofree guint32 *rows = index.rows;
  g_autofree guint32 *starts = index.starts;
  g_autofree Use *uses = g_new0(Use, session->strings.texts->len);
  g_autoptr(TmOwnLines) callers = tm_own_lines_new(session, &session->triggers);
  g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(TmQueryRepeat));
  g_autoptr(GArray) worst_seconds = g_array_new(FALSE, TRUE, sizeof(double));
  g_autoptr(TmTimeTally) lines = tm_tally_new();
  Search search = {session, {rows, starts}, uses, callers, repeats, worst_seconds, lines};
  for (guint i = 0; i < groups->groups->len; i++) {
    if (!tm_progress_update(progress, (double)i / groups->groups->len, error))
      return NULL;
    search_group(&search, tm_request_group_at(groups, i));
  }
  conclude(&search, worth);
  return g_steal_pointer(&worth);
}
