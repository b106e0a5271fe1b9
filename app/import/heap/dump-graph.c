#include "import/heap/dump-graph.h"

#include "import/decode/bounds.h"
#include "import/heap/dump-classes.h"

#include <string.h>

#define OLD_SLOT_BYTES 40
#define FIRST_LINE "{\"type\":\"ROOT\", \"root\":\"vm\""

typedef struct {
  guint64 place; /* its file in TmDumpNames, and its line */
  guint32 row;
} Site;

/* Until the dump ends, the graph's columns by object are filled in, but references are addresses.
 * Each object's begin with its class, which Ruby leaves out of them. */
typedef struct {
  TmHeapGraph *graph;
  TmDumpFacts *facts;
  TmDumpNames *names;
  TmDumpClasses *classes;
  gsize capacity; /* of the columns by object */
  guint64 *addresses;
  TmAddresses references, roots;
  GArray *root_links; /* guint32, for each of `roots` */
  GHashTable *sites;  /* of Site */
  gboolean has_first_line, has_nodes, lacks_sizes;
} Builder;

static guint32 add_link(TmHeapGraph *graph, TmHeapLinkKind kind, guint32 name)
{
  TmHeapLink link = {kind, name};
  g_array_append_val(graph->links, link);
  return graph->links->len - 1;
}

static guint32 keep_name(Builder *builder, guint32 name)
{
  return tm_string_table_intern(&builder->graph->strings, tm_dump_name(builder->names, name));
}

static void resize_columns(Builder *builder, gsize capacity)
{
  TmHeapGraph *graph = builder->graph;
  builder->capacity = capacity;
  graph->bytes = g_renew(guint64, graph->bytes, capacity);
  guint32 **columns[] = {&graph->class_of, &graph->first_reference, &graph->site_of,
                         &graph->generations};
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    *columns[i] = g_renew(guint32, *columns[i], capacity + 1);
}

static guint hash_site(gconstpointer site)
{
  return (guint)(((const Site *)site)->place * 0x9e3779b97f4a7c15 >> 32);
}

static guint32 intern_site(Builder *builder, const TmDumpEntry *entry)
{
  if (entry->file == TM_NONE)
    return TM_NONE;
  Site site = {(guint64)entry->file << 32 | entry->line, builder->graph->sites->len};
  const Site *known = g_hash_table_lookup(builder->sites, &site);
  if (known)
    return known->row;
  g_hash_table_add(builder->sites, g_memdup2(&site, sizeof site));
  TmHeapSite added = {keep_name(builder, entry->file), entry->line};
  g_array_append_val(builder->graph->sites, added);
  return site.row;
}

static void add_row(Builder *builder, const TmDumpEntry *entry, guint32 class_row, gsize first)
{
  TmHeapGraph *graph = builder->graph;
  if (graph->n_objects == builder->capacity) {
    resize_columns(builder, 2 * builder->capacity + 64);
    builder->addresses = g_renew(guint64, builder->addresses, builder->capacity);
  }
  guint32 row = graph->n_objects++;
  builder->addresses[row] = entry->address;
  graph->bytes[row] = entry->bytes;
  graph->class_of[row] = class_row;
  graph->site_of[row] = intern_site(builder, entry);
  graph->generations[row] = entry->generation;
  graph->first_reference[row] = (guint32)first;
  graph->first_reference[row + 1] = (guint32)builder->references.length;
}

static void add_object(Builder *builder, const TmDumpEntry *entry, gsize first)
{
  TmDumpFacts *facts = builder->facts;
  builder->references.items[first] = entry->class_address;
  add_row(builder, entry, tm_dump_classes_note(builder->classes, entry), first);
  builder->has_nodes |= entry->type == TM_DUMP_NODE;
  builder->lacks_sizes |= !entry->has_bytes;
  if (entry->generation != TM_NONE &&
      (facts->last_generation == TM_NONE || entry->generation > facts->last_generation))
    facts->last_generation = entry->generation;
  if (entry->name != TM_NONE &&
      g_str_equal(tm_dump_name(builder->names, entry->name), "BasicObject"))
    facts->base_class = entry->address;
}

static void add_roots(Builder *builder, const TmDumpEntry *entry, gsize first)
{
  guint32 name = keep_name(builder, entry->detail == TM_NONE ? entry->type : entry->detail);
  guint32 link = add_link(builder->graph, TM_LINK_ROOT, name);
  for (gsize i = first; i < builder->references.length; i++) {
    tm_addresses_add(&builder->roots, builder->references.items[i]);
    g_array_append_val(builder->root_links, link);
  }
  builder->facts->has_roots = TRUE;
}

/* Ruby writes this line once, before all else. */
static gboolean next_dump_begins(Builder *builder, const TmInput *input)
{
  const char *next = input->data + (input->data[0] == '\r');
  next += *next == '\n';
  if (next[0] != '{' || next[1] != '"' || next[2] != 't' || !g_str_has_prefix(next, FIRST_LINE))
    return FALSE;
  gboolean is_second = builder->has_first_line && builder->graph->n_objects > 1;
  builder->has_first_line = TRUE;
  return is_second;
}

static gboolean read_entries(Builder *builder, TmInput *input, GError **error)
{
  TmDumpFacts *facts = builder->facts;
  for (TmScanResult result = TM_SCAN_ENTRY; result != TM_SCAN_END;) {
    if (input->length < sizeof FIRST_LINE + 2 && !tm_input_fill(input, TM_BLOCK_SIZE, error))
      return FALSE;
    if (next_dump_begins(builder, input))
      return TRUE;
    TmDumpEntry entry;
    gsize first = builder->references.length;
    tm_addresses_add(&builder->references, 0);
    result = tm_dump_scan(input, builder->names, &entry, &builder->references, error);
    if (result == TM_SCAN_FAILED)
      return FALSE;
    if (result == TM_SCAN_ENTRY && entry.type >= TM_DUMP_CLASS) {
      if (builder->graph->n_objects > TM_MAX_DUMP_OBJECTS)
        return tm_refuse(TM_LIMIT_DUMP_OBJECTS, error);
      add_object(builder, &entry, first);
      continue;
    }
    if (result == TM_SCAN_ENTRY && entry.type == TM_DUMP_ROOT)
      add_roots(builder, &entry, first + 1);
    if (builder->roots.length + builder->graph->links->len > TM_MAX_DUMP_OBJECTS)
      return tm_refuse(TM_LIMIT_DUMP_OBJECTS, error);
    builder->references.length = first;
    facts->damaged_lines += result == TM_SCAN_DAMAGED;
    facts->other_lines += result == TM_SCAN_OTHER_TEXT;
    facts->is_cut |= result == TM_SCAN_CUT;
  }
  facts->is_cut |= input->cut;
  return TRUE;
}

/* To an earlier row, whose references begin where the one before it ends. */
static void move_row(Builder *builder, guint32 from, guint32 to, guint32 first, guint32 count)
{
  TmHeapGraph *graph = builder->graph;
  guint64 *references = builder->references.items;
  builder->addresses[to] = builder->addresses[from];
  graph->bytes[to] = graph->bytes[from];
  graph->class_of[to] = graph->class_of[from];
  graph->site_of[to] = graph->site_of[from];
  graph->generations[to] = graph->generations[from];
  memmove(references + graph->first_reference[to], references + first, count * sizeof *references);
  graph->first_reference[to + 1] = graph->first_reference[to] + count;
}

/* Of objects with one address, only the first stays. */
static void index_objects(Builder *builder, TmAddressIndex *index)
{
  TmHeapGraph *graph = builder->graph;
  tm_address_index_init(index, builder->addresses, graph->n_objects);
  guint32 kept = 1, first = 0;
  for (guint32 row = 1; row < graph->n_objects; row++) {
    guint32 end = graph->first_reference[row + 1];
    if (tm_address_index_find(index, builder->addresses[row]) == TM_NONE) {
      if (kept != row)
        move_row(builder, row, kept, first, end - first);
      tm_address_index_add(index, kept++);
    }
    first = end;
  }
  builder->facts->repeated_objects = graph->n_objects - kept;
  builder->references.length = graph->first_reference[kept];
  graph->n_objects = kept;
}

/* Turns addresses into rows or TM_NONE, within their own memory. Takes the list's items. */
static guint32 *resolve(TmAddresses *list, const TmAddressIndex *index)
{
  char *memory = (char *)g_steal_pointer(&list->items);
  for (gsize i = 0; i < list->length; i++) {
    guint64 address;
    memcpy(&address, memory + i * sizeof address, sizeof address);
    guint32 row = tm_address_index_find(index, address);
    memcpy(memory + i * sizeof row, &row, sizeof row);
  }
  return g_realloc(memory, (list->length + 1) * sizeof(guint32));
}

/* Fills in the graph's references, without those that lead nowhere. */
static void link_objects(Builder *builder, const guint32 *roots, guint32 *references)
{
  TmHeapGraph *graph = builder->graph;
  gsize n_roots = builder->roots.length, total = n_roots + builder->references.length;
  graph->targets = g_renew(guint32, references, total + 1);
  graph->link_of = g_new(guint32, total + 1);
  const guint32 *unread = memmove(graph->targets + n_roots, graph->targets,
                                  builder->references.length * sizeof *references);
  guint32 count = 0;
  for (gsize i = 0; i < n_roots; i++) {
    graph->targets[count] = roots[i];
    graph->link_of[count] = g_array_index(builder->root_links, guint32, i);
    count += roots[i] != TM_NONE;
  }

  guint32 to_class = add_link(graph, TM_LINK_CLASS, TM_NONE);
  guint32 to_element = add_link(graph, TM_LINK_ELEMENT, TM_NONE);
  for (guint32 row = 1, at = 0; row < graph->n_objects; row++) {
    guint32 noted = graph->class_of[row], end = graph->first_reference[row + 1];
    guint32 to_rest =
        tm_dump_classes_have_elements(builder->classes, noted) ? to_element : TM_HEAP_PLAIN_LINK;
    graph->class_of[row] = tm_dump_classes_settle(builder->classes, noted, unread[at]);
    graph->first_reference[row] = count;
    for (guint32 link = to_class; at < end; at++, link = to_rest) {
      guint32 target = unread[at];
      graph->targets[count] = target;
      graph->link_of[count] = link;
      count += target != TM_NONE;
    }
  }
  graph->first_reference[graph->n_objects] = count;
}

static void finish(Builder *builder)
{
  TmHeapGraph *graph = builder->graph;
  TmDumpFacts *facts = builder->facts;
  g_auto(TmAddressIndex) index = {0};
  index_objects(builder, &index);
  g_autofree guint32 *roots = resolve(&builder->roots, &index);
  guint32 *references = resolve(&builder->references, &index);
  tm_dump_classes_link(builder->classes, &index);
  link_objects(builder, roots, references);

  facts->slots_added = builder->has_nodes && builder->lacks_sizes;
  for (guint32 row = 1; row < graph->n_objects; row++)
    facts->bytes += graph->bytes[row] += facts->slots_added ? OLD_SLOT_BYTES : 0;
  resize_columns(builder, graph->n_objects);
  if (graph->sites->len == 0)
    g_clear_pointer(&graph->site_of, g_free);
  if (facts->last_generation == TM_NONE)
    g_clear_pointer(&graph->generations, g_free);
}

TmHeapGraph *tm_dump_graph_read(TmInput *input, TmDumpFacts *facts, GError **error)
{
  g_autoptr(TmHeapGraph) graph = tm_heap_graph_new();
  *facts = (TmDumpFacts){.last_generation = TM_NONE};
  Builder builder = {graph, facts, tm_dump_names_new()};
  builder.classes = tm_dump_classes_new(graph, builder.names);
  builder.root_links = g_array_new(FALSE, FALSE, sizeof(guint32));
  builder.sites = g_hash_table_new_full(hash_site, g_int64_equal, g_free, NULL);
  add_row(&builder, &(TmDumpEntry){.file = TM_NONE, .generation = TM_NONE}, 0, 0);

  gboolean read = read_entries(&builder, input, error);
  if (read)
    finish(&builder);

  g_free(builder.addresses);
  g_free(builder.references.items);
  g_free(builder.roots.items);
  g_array_unref(builder.root_links);
  g_hash_table_unref(builder.sites);
  tm_dump_classes_free(builder.classes);
  tm_dump_names_free(builder.names);
  return read ? g_steal_pointer(&graph) : NULL;
}
