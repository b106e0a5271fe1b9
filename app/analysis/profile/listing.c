#include "analysis/profile/listing.h"

#include "core/method-name.h"

#include <stdlib.h>
#include <string.h>

/* A top-down tree starts opened along the calls that hold more than this share of the time. */
#define HOT_SHARE 0.2
#define HOT_DEPTH 64
/* Of stacks to visit and lines to sort; this many take about a frame. */
#define QUICK_WORK 30000

typedef struct {
  guint64 key;
  guint32 item; /* a row, edge or node, by the listing's kind */
  guint32 depth : 29;
  guint32 open : 1;
  guint32 found : 1;
  guint32
      under_found : 1; /* it or a line above it in the tree was found, so all beneath is shown */
} Entry;

struct TmListing {
  TmListQuery query;
  TmCallTree *tree; /* owned if inverted */
  GArray *entries;
  GArray *found_lines;  /* guint32 positions, in order */
  guint8 *found;        /* a TmAnswer for each method; NULL without a search */
  bool *leads_to_found; /* for each top-down node, whether one beneath it was found */
};

double tm_measure_of(const TmFigures *figures, TmMeasure measure, TmListKind kind)
{
  switch (measure) {
  case TM_BY_SELF:
    return figures->self;
  case TM_BY_CALLS:
    return (double)figures->calls;
  case TM_BY_ALLOCATIONS:
    return kind == TM_LIST_FLAT ? figures->self_allocations : figures->total_allocations;
  default:
    return figures->total;
  }
}

static const TmFigures *figures_of(const TmListing *listing, guint32 item)
{
  const TmProfile *profile = listing->query.profile;
  if (listing->tree)
    return &tm_call_tree_node(listing->tree, item)->figures;
  if (listing->query.kind == TM_LIST_FLAT)
    return &tm_profile_row(profile, item)->figures;
  return &tm_profile_edge(profile, item)->on_stack;
}

static guint32 method_of(const TmListing *listing, guint32 item)
{
  const TmProfile *profile = listing->query.profile;
  if (listing->tree)
    return tm_call_tree_node(listing->tree, item)->method;
  if (listing->query.kind == TM_LIST_CALLERS)
    item = tm_profile_edge(profile, item)->caller;
  else if (listing->query.kind == TM_LIST_CALLEES)
    item = tm_profile_edge(profile, item)->callee;
  return tm_profile_row(profile, item)->method;
}

static const TmMethod *details_of(const TmListing *listing, guint32 item)
{
  return tm_session_method(listing->query.profile->view->session, method_of(listing, item));
}

static gboolean is_found(const TmListing *listing, guint32 item)
{
  if (!listing->found)
    return FALSE;
  guint8 *answer = &listing->found[method_of(listing, item)];
  if (*answer == TM_UNKNOWN)
    *answer = tm_method_is_found(details_of(listing, item), listing->query.search) ? TM_YES : TM_NO;
  return *answer == TM_YES;
}

static int compare_entries(const void *a, const void *b, void *data)
{
  const TmListing *listing = data;
  const TmListQuery *query = &listing->query;
  guint32 left = ((const Entry *)a)->item;
  guint32 right = ((const Entry *)b)->item;
  int order = 0;
  if (query->order == TM_BY_NAME) {
    order = g_ascii_strcasecmp(details_of(listing, left)->name, details_of(listing, right)->name);
  } else {
    double first = tm_measure_of(figures_of(listing, left), query->order, query->kind);
    double second = tm_measure_of(figures_of(listing, right), query->order, query->kind);
    order = (first < second) - (first > second);
  }
  return order == 0 ? (left > right) - (left < right) : query->reversed ? -order : order;
}

static void sort_from(const TmListing *listing, GArray *entries, guint first)
{
  const TmListQuery *query = &listing->query;
  gboolean in_order = listing->tree && query->order == TM_BY_TOTAL && !query->reversed;
  if (!in_order && entries->len > first)
    qsort_r(&g_array_index(entries, Entry, first), entries->len - first, sizeof(Entry),
            compare_entries, (void *)listing);
}

static gboolean starts_beneath_top(const TmListing *listing)
{
  return listing->query.profile->tree && listing->query.profile->tree->first_depth > 0;
}

/* `parent` is NULL at the top, where a line's key is its method's. */
static void offer(const TmListing *listing, GArray *entries, const Entry *parent, guint32 item)
{
  if (starts_beneath_top(listing) && method_of(listing, item) == TM_METHOD_TOP)
    return;
  Entry entry = {
      .item = item, .depth = parent ? parent->depth + 1 : 0, .found = is_found(listing, item)};
  entry.under_found = entry.found || (parent && parent->under_found);
  if (listing->found && !entry.under_found &&
      !(listing->leads_to_found && listing->leads_to_found[item]))
    return;
  guint64 above = parent ? (parent->key ^ parent->key >> 31) * 0x9E3779B97F4A7C15U : 0;
  entry.key = above + tm_method_key(details_of(listing, item));
  g_array_append_val(entries, entry);
}

static void add_children(TmListing *listing, GArray *entries, const Entry *parent)
{
  guint first = entries->len;
  guint32 index = parent ? parent->item : 0;
  tm_call_tree_expand(listing->tree, index);
  const TmTreeNode *node = tm_call_tree_node(listing->tree, index);
  for (guint32 i = 0; i < node->n_children; i++)
    offer(listing, entries, parent, node->first_child + i);
  sort_from(listing, entries, first);
}

static void list_rows(TmListing *listing)
{
  const TmProfile *profile = listing->query.profile;
  const TmProfileRow *own = tm_profile_row(profile, listing->query.row);
  if (listing->query.kind == TM_LIST_CALLERS)
    for (guint32 i = 0; i < own->n_callers; i++)
      offer(listing, listing->entries, NULL, profile->callers[own->first_caller + i]);
  else if (listing->query.kind == TM_LIST_CALLEES)
    for (guint32 i = 0; i < own->n_callees; i++)
      offer(listing, listing->entries, NULL, own->first_callee + i);
  else
    for (guint32 i = 0; i < profile->rows->len; i++)
      offer(listing, listing->entries, NULL, i);
  sort_from(listing, listing->entries, 0);
}

static void trace_ways_to_found(TmListing *listing)
{
  listing->leads_to_found = g_new0(bool, listing->tree->nodes->len);
  for (guint32 i = listing->tree->nodes->len; i-- > 1;)
    if (listing->leads_to_found[i] || is_found(listing, i))
      listing->leads_to_found[tm_call_tree_node(listing->tree, i)->parent] = true;
}

static gboolean starts_open(const TmListing *listing, const Entry *entry, GHashTable *folds)
{
  const TmFold *fold = g_hash_table_lookup(folds, &entry->key);
  const TmTreeNode *node = tm_call_tree_node(listing->tree, entry->item);
  if (fold)
    return fold->open;
  if (listing->query.kind == TM_LIST_INVERTED)
    return FALSE;
  if (listing->found)
    return listing->leads_to_found[entry->item];
  return entry->depth == 0 || (node->depth < HOT_DEPTH &&
                               node->figures.total > HOT_SHARE * listing->query.profile->total);
}

static void reverse_from(GArray *entries, guint first)
{
  Entry *items = (Entry *)entries->data;
  for (guint low = first, high = entries->len; low + 1 < high; low++, high--) {
    Entry last = items[high - 1];
    items[high - 1] = items[low];
    items[low] = last;
  }
}

static gboolean list_tree(TmListing *listing, const GArray *choices, TmProgress *progress,
                          GError **error)
{
  g_autoptr(GHashTable) folds = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; choices && i < choices->len; i++)
    g_hash_table_add(folds, &g_array_index(choices, TmFold, i));

  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Entry));
  if (listing->query.kind == TM_LIST_INVERTED || starts_beneath_top(listing))
    add_children(listing, waiting, NULL);
  else
    offer(listing, waiting, NULL, 0);
  reverse_from(waiting, 0);
  while (waiting->len > 0) {
    guint last = waiting->len - 1;
    Entry entry = g_array_index(waiting, Entry, last);
    g_array_set_size(waiting, last);
    entry.open =
        tm_call_tree_has_children(listing->tree, entry.item) && starts_open(listing, &entry, folds);
    g_array_append_val(listing->entries, entry);
    if (entry.open)
      add_children(listing, waiting, &entry);
    reverse_from(waiting, last);
    if (!tm_progress_step(progress, listing->entries->len, listing->tree->nodes->len, 0, 1, error))
      return FALSE;
  }
  return TRUE;
}

static void index_found(TmListing *listing)
{
  g_array_set_size(listing->found_lines, 0);
  for (guint32 i = 0; listing->found && i < listing->entries->len; i++)
    if (g_array_index(listing->entries, Entry, i).found)
      g_array_append_val(listing->found_lines, i);
}

TmListing *tm_listing_new(const TmListQuery *query, TmProgress *progress, GError **error)
{
  TmProfile *profile = query->profile;
  guint32 n_methods = profile->view->session->methods->len;
  g_autoptr(TmListing) listing = g_new0(TmListing, 1);
  listing->query = *query;
  listing->query.profile = tm_profile_ref(profile);
  listing->query.search = g_strdup(query->search);
  listing->query.folds = NULL;
  listing->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  listing->found_lines = g_array_new(FALSE, FALSE, sizeof(guint32));
  listing->found = query->search ? g_new0(guint8, n_methods) : NULL;

  if (query->kind == TM_LIST_INVERTED)
    listing->tree = tm_call_tree_new_inverted(profile->tree, n_methods);
  else if (query->kind == TM_LIST_TOP_DOWN)
    listing->tree = profile->tree;
  if (query->kind == TM_LIST_TOP_DOWN && query->search)
    trace_ways_to_found(listing);

  if (!listing->tree)
    list_rows(listing);
  else if (!list_tree(listing, query->folds, progress, error))
    return NULL;
  index_found(listing);
  return g_steal_pointer(&listing);
}

void tm_listing_free(TmListing *listing)
{
  if (listing->query.kind == TM_LIST_INVERTED)
    tm_call_tree_free(listing->tree);
  tm_profile_unref(listing->query.profile);
  g_free((char *)listing->query.search);
  g_array_unref(listing->entries);
  g_array_unref(listing->found_lines);
  g_free(listing->found);
  g_free(listing->leads_to_found);
  g_free(listing);
}

TmProfile *tm_listing_get_profile(const TmListing *listing)
{
  return listing->query.profile;
}

guint tm_listing_length(const TmListing *listing)
{
  return listing->entries->len;
}

static guint32 depth_at(const TmListing *listing, guint position)
{
  return g_array_index(listing->entries, Entry, position).depth;
}

TmLine tm_listing_line(const TmListing *listing, guint position)
{
  const Entry *entry = &g_array_index(listing->entries, Entry, position);
  return (TmLine){
      .method = method_of(listing, entry->item),
      .depth = depth_at(listing, position),
      .key = entry->key,
      .figures = *figures_of(listing, entry->item),
      .can_open = listing->tree && tm_call_tree_has_children(listing->tree, entry->item),
      .is_open = entry->open,
      .is_found = entry->found,
  };
}

guint32 tm_listing_find(const TmListing *listing, guint64 key)
{
  for (guint32 i = 0; i < listing->entries->len; i++)
    if (g_array_index(listing->entries, Entry, i).key == key)
      return i;
  return TM_NONE;
}

guint32 tm_listing_parent(const TmListing *listing, guint position)
{
  guint32 depth = depth_at(listing, position);
  while (depth > 0 && position-- > 0)
    if (depth_at(listing, position) < depth)
      return position;
  return TM_NONE;
}

guint tm_listing_count_found(const TmListing *listing)
{
  return listing->found_lines->len;
}

guint tm_listing_nth_found(const TmListing *listing, guint n)
{
  return g_array_index(listing->found_lines, guint32, n);
}

guint tm_listing_count_found_before(const TmListing *listing, guint position)
{
  guint count = 0;
  while (count < listing->found_lines->len && tm_listing_nth_found(listing, count) < position)
    count++;
  return count;
}

gboolean tm_listing_is_quick_to_open(const TmListing *listing, guint position)
{
  guint32 node = g_array_index(listing->entries, Entry, position).item;
  return tm_call_tree_expansion_work(listing->tree, node) < QUICK_WORK &&
         tm_call_tree_node(listing->tree, node)->n_children < QUICK_WORK;
}

void tm_listing_set_open(TmListing *listing, guint position, gboolean open)
{
  TmLine line = tm_listing_line(listing, position);
  if (!line.can_open || line.is_open == open)
    return;
  Entry *entry = &g_array_index(listing->entries, Entry, position);
  entry->open = open;
  if (open) {
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Entry));
    add_children(listing, children, entry);
    g_array_insert_vals(listing->entries, position + 1, children->data, children->len);
  } else {
    guint end = position + 1;
    while (end < listing->entries->len && depth_at(listing, end) > line.depth)
      end++;
    g_array_remove_range(listing->entries, position + 1, end - position - 1);
  }
  index_found(listing);
}
