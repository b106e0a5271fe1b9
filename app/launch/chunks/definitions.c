#include "launch/chunks/definitions.h"

/* A program can start threads for ever, and no record tells of their ends. Beyond so many, those
 * that a whole chunk has not mentioned lose their names. */
#define REMEMBERED_THREADS 2048

/* Each item has a `chunk`: the last that held its record. */
typedef struct {
  guint32 chunk;
  guint32 length;
  guint8 *fields;
} Copy;

typedef struct {
  guint32 chunk;
  guint32 parent, method, line;
} Node;

struct TmDefinitions {
  guint32 chunk;
  guint64 n_threads;
  GHashTable *threads;     /* number → Copy */
  GArray *methods, *texts; /* Copy */
  GArray *nodes;
  GArray *path; /* guint32; room for the nodes that one mention needs */
  GByteArray *due;
};

static void clear_copy(gpointer copy)
{
  g_free(((Copy *)copy)->fields);
}

static void free_copy(gpointer copy)
{
  clear_copy(copy);
  g_free(copy);
}

static GArray *new_copies(void)
{
  GArray *copies = g_array_new(FALSE, TRUE, sizeof(Copy));
  g_array_set_clear_func(copies, clear_copy);
  return copies;
}

TmDefinitions *tm_definitions_new(GByteArray *due)
{
  TmDefinitions *definitions = g_new0(TmDefinitions, 1);
  definitions->threads = g_hash_table_new_full(NULL, NULL, NULL, free_copy);
  definitions->methods = new_copies();
  definitions->texts = new_copies();
  definitions->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  definitions->path = g_array_new(FALSE, FALSE, sizeof(guint32));
  definitions->due = due;
  return definitions;
}

void tm_definitions_free(TmDefinitions *definitions)
{
  g_hash_table_unref(definitions->threads);
  g_array_unref(definitions->methods);
  g_array_unref(definitions->texts);
  g_array_unref(definitions->nodes);
  g_array_unref(definitions->path);
  g_free(definitions);
}

static gboolean is_unmentioned(gpointer number, gpointer copy, gpointer definitions)
{
  gboolean is_main = GPOINTER_TO_SIZE(number) == 1;
  return !is_main && ((const Copy *)copy)->chunk != ((const TmDefinitions *)definitions)->chunk;
}

void tm_definitions_begin_chunk(TmDefinitions *definitions)
{
  if (g_hash_table_size(definitions->threads) > REMEMBERED_THREADS)
    g_hash_table_foreach_remove(definitions->threads, is_unmentioned, definitions);
  definitions->chunk++;
}

static void restate_copy(TmDefinitions *definitions, Copy *copy, TmRecordType type, guint64 number)
{
  if (copy->chunk == definitions->chunk || !copy->fields)
    return;
  copy->chunk = definitions->chunk;
  tm_append_number(definitions->due, number);
  tm_append_record(definitions->due, type, (TmFields){copy->fields, copy->fields + copy->length});
}

static void mention_copy(TmDefinitions *definitions, GArray *copies, TmRecordType type,
                         guint64 number)
{
  if (number - 1 < copies->len)
    restate_copy(definitions, &g_array_index(copies, Copy, number - 1), type, number);
}

static Copy make_copy(guint32 chunk, TmFields fields)
{
  guint32 length = (guint32)(fields.end - fields.at);
  return (Copy){chunk, length, g_memdup2(fields.at, length)};
}

static Copy *keep_thread(TmDefinitions *definitions, guint64 number, guint32 chunk, TmFields fields)
{
  Copy *copy = g_new(Copy, 1);
  *copy = make_copy(chunk, fields);
  g_hash_table_insert(definitions->threads, GSIZE_TO_POINTER(number), copy);
  return copy;
}

void tm_definitions_mention_thread(TmDefinitions *definitions, guint64 number)
{
  if (number - 1 >= definitions->n_threads)
    return;
  Copy *copy = g_hash_table_lookup(definitions->threads, GSIZE_TO_POINTER(number));
  if (!copy) {
    guint8 nameless[TM_NUMBER_MAX_SIZE];
    copy = keep_thread(definitions, number, definitions->chunk - 1,
                       (TmFields){nameless, tm_put_number(nameless, number)});
  }
  restate_copy(definitions, copy, TM_RECORD_THREAD, number);
}

void tm_definitions_mention_text(TmDefinitions *definitions, guint64 number)
{
  mention_copy(definitions, definitions->texts, TM_RECORD_TEXT, number);
}

static void mention_owner(TmDefinitions *definitions, const Node *node)
{
  if (node->parent == 0)
    tm_definitions_mention_thread(definitions, node->method);
  else
    mention_copy(definitions, definitions->methods, TM_RECORD_METHOD, node->method);
}

/* Callers are written first. */
void tm_definitions_mention_node(TmDefinitions *definitions, guint64 number)
{
  GArray *path = definitions->path;
  while (number - 1 < definitions->nodes->len) {
    Node *node = &g_array_index(definitions->nodes, Node, number - 1);
    if (node->chunk == definitions->chunk)
      break;
    node->chunk = definitions->chunk;
    g_array_append_vals(path, &(guint32){(guint32)number}, 1);
    number = node->parent;
  }
  for (; path->len > 0; g_array_set_size(path, path->len - 1)) {
    number = g_array_index(path, guint32, path->len - 1);
    const Node *node = &g_array_index(definitions->nodes, Node, number - 1);
    mention_owner(definitions, node);
    guint8 fields[3 * TM_NUMBER_MAX_SIZE];
    guint8 *end = tm_put_number(tm_put_number(fields, node->parent), node->method);
    if (node->line)
      end = tm_put_number(end, node->line);
    tm_append_number(definitions->due, number);
    tm_append_record(definitions->due, TM_RECORD_NODE, (TmFields){fields, end});
  }
}

/* Adds the next number, or replaces an earlier one. */
static void keep_copy(TmDefinitions *definitions, GArray *copies, guint64 number, TmFields fields)
{
  if (number - 1 > copies->len)
    return;
  g_array_set_size(copies, (guint)MAX(copies->len, number));
  Copy *copy = &g_array_index(copies, Copy, number - 1);
  clear_copy(copy);
  *copy = make_copy(definitions->chunk, fields);
}

static void note_thread(TmDefinitions *definitions, guint64 number, TmFields fields)
{
  if (number - 1 > definitions->n_threads)
    return;
  definitions->n_threads = MAX(definitions->n_threads, number);
  keep_thread(definitions, number, definitions->chunk, fields);
}

static void note_node(TmDefinitions *definitions, TmFields fields)
{
  Node node = {definitions->chunk, (guint32)tm_take_number(&fields)};
  node.method = (guint32)tm_take_number(&fields);
  node.line = (guint32)tm_take_number(&fields);
  tm_definitions_mention_node(definitions, node.parent);
  mention_owner(definitions, &node);
  g_array_append_val(definitions->nodes, node);
}

void tm_definitions_note(TmDefinitions *definitions, TmRecordType type, TmFields fields)
{
  if (type == TM_RECORD_THREAD) {
    note_thread(definitions, tm_take_number(&(TmFields){fields.at, fields.end}), fields);
  } else if (type == TM_RECORD_TEXT) {
    keep_copy(definitions, definitions->texts, tm_take_number(&(TmFields){fields.at, fields.end}),
              fields);
  } else if (type == TM_RECORD_METHOD) {
    keep_copy(definitions, definitions->methods, definitions->methods->len + 1, fields);
  } else if (type == TM_RECORD_NODE) {
    note_node(definitions, fields);
  } else if (type == TM_RECORD_RENUMBER) {
    g_array_set_size(definitions->methods, 0);
    g_array_set_size(definitions->nodes, 0);
  }
}

void tm_definitions_count(const TmDefinitions *definitions, TmImageCounts *counts)
{
  counts->threads = definitions->n_threads;
  counts->methods = definitions->methods->len;
  counts->nodes = definitions->nodes->len;
}
