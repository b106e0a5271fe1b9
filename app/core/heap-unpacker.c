#include "core/heap-unpacker.h"

#include "core/error.h"
#include "format/packed-heap.h"
#include "format/record.h"

#include <glib/gi18n.h>

enum {
  ENTRIES_PER_UPDATE = 1 << 16,
  FIRST_ROOM = 256,
  MAX_ROWS = G_MAXINT32,
  ROOT_CLASS = 0, /* the packed classes follow */
};

/* So that sums of bytes are exact in a double. */
#define MAX_TOTAL_BYTES (G_GUINT64_CONSTANT(1) << 53)

/* The last object of a class, which the next may repeat. */
typedef struct {
  guint64 bytes;
  TmFields references;
} Model;

typedef struct {
  guint32 *targets, *links;
  gsize count, room;
} References;

typedef struct {
  TmHeapGraph *graph;
  TmFields input;
  GArray *models; /* by packed class */
  References of_root, of_objects;
  gsize room_for_objects;
  guint64 n_found, highest_object, highest_link, total_bytes;
  gboolean is_damaged, is_too_big;
} Unpacker;

static void clear_unpacker(Unpacker *self)
{
  g_clear_pointer(&self->graph, tm_heap_graph_unref);
  g_array_unref(self->models);
  g_free(self->of_root.targets);
  g_free(self->of_root.links);
  g_free(self->of_objects.targets);
  g_free(self->of_objects.links);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unpacker, clear_unpacker)

static gboolean has_failed(const Unpacker *self)
{
  return self->is_damaged || self->is_too_big;
}

/* Leaves the column as it was if there is no room. */
static gpointer resized(Unpacker *self, gpointer column, gsize rows, gsize row_size)
{
  gpointer moved = rows <= MAX_ROWS ? g_try_realloc_n(column, rows, row_size) : NULL;
  self->is_too_big |= !moved;
  return moved ? moved : column;
}

static void resize_references(Unpacker *self, References *references, gsize room)
{
  references->targets = resized(self, references->targets, room, sizeof(guint32));
  references->links = resized(self, references->links, room, sizeof(guint32));
  references->room = room;
}

static void resize_objects(Unpacker *self, gsize room)
{
  TmHeapGraph *graph = self->graph;
  graph->bytes = resized(self, graph->bytes, room, sizeof(guint64));
  graph->class_of = resized(self, graph->class_of, room, sizeof(guint32));
  graph->first_reference = resized(self, graph->first_reference, room + 1, sizeof(guint32));
  self->room_for_objects = room;
}

static void add_reference(Unpacker *self, References *references, guint64 head, TmFields *input)
{
  guint64 link = (head - 1) / 2;
  guint64 target = head % 2 ? ++self->n_found : tm_take_number(input);
  self->is_damaged |= target == TM_HEAP_ROOT;
  self->highest_link = MAX(self->highest_link, link);
  self->highest_object = MAX(self->highest_object, target);
  if (references->count == references->room)
    resize_references(self, references, references->room * 3 / 2 + FIRST_ROOM);
  if (has_failed(self))
    return;
  references->targets[references->count] = (guint32)target;
  references->links[references->count++] = (guint32)link;
}

static void take_references(Unpacker *self, TmFields *input)
{
  for (guint64 head; !has_failed(self) && (head = tm_take_number(input));)
    add_reference(self, &self->of_objects, head, input);
}

static void add_object(Unpacker *self, guint32 class_row, guint64 bytes)
{
  TmHeapGraph *graph = self->graph;
  if (graph->n_objects == self->room_for_objects)
    resize_objects(self, self->room_for_objects * 3 / 2 + FIRST_ROOM);
  self->is_damaged |= bytes > MAX_TOTAL_BYTES - self->total_bytes;
  if (has_failed(self))
    return;
  self->total_bytes += bytes;
  graph->bytes[graph->n_objects] = bytes;
  graph->class_of[graph->n_objects] = class_row;
  graph->first_reference[graph->n_objects++] = (guint32)self->of_objects.count;
}

static void take_object(Unpacker *self, guint64 head)
{
  guint64 packed_class = head >> TM_PACKED_CLASS_SHIFT;
  if (packed_class >= self->models->len) {
    self->is_damaged = TRUE;
    return;
  }
  Model *model = &g_array_index(self->models, Model, packed_class);
  if (!(head & TM_PACKED_SAME_BYTES))
    model->bytes = tm_take_number(&self->input);
  add_object(self, ROOT_CLASS + 1 + (guint32)packed_class, model->bytes);

  if (head & TM_PACKED_SAME_REFERENCES) {
    TmFields again = model->references;
    self->is_damaged |= !again.at || again.end - again.at > TM_PACKED_REPEAT_MAX;
    take_references(self, &again);
  } else {
    model->references.at = self->input.at;
    take_references(self, &self->input);
    model->references.end = self->input.at;
  }
}

/* NULL if it states no encoding. Bytes that cannot be converted are left as they are. */
static char *convert_name(const char *name)
{
  if (!strstr(name, TM_PACKED_ENCODING_MARK))
    return NULL;
  g_auto(GStrv) parts = g_strsplit(name, TM_PACKED_ENCODING_MARK, 3);
  if (!parts[2])
    return NULL;
  g_autofree char *rest = g_convert(parts[2], -1, "UTF-8", parts[1], NULL, NULL, NULL);
  return g_strconcat(parts[0], rest ? rest : parts[2], NULL);
}

static guint32 take_name(Unpacker *self, gboolean may_be_empty)
{
  TmFields text = tm_take_text(&self->input);
  if (text.at == text.end && !may_be_empty)
    return TM_NONE;
  g_autofree char *name = g_strndup((const char *)text.at, (gsize)(text.end - text.at));
  g_autofree char *converted = convert_name(name);
  return tm_string_table_intern(&self->graph->strings, converted ? converted : name);
}

static void take_class(Unpacker *self)
{
  TmHeapClass row = {.is_internal = tm_take_number(&self->input) != 0};
  row.name = take_name(self, TRUE);
  row.own_name = take_name(self, FALSE);
  g_array_append_val(self->graph->classes, row);
  g_array_set_size(self->models, self->models->len + 1);
}

static gboolean has_name(TmHeapLinkKind kind)
{
  return kind != TM_LINK_INTERNAL && kind != TM_LINK_ELEMENT && kind != TM_LINK_KEY &&
         kind != TM_LINK_CLASS;
}

static void take_link(Unpacker *self)
{
  guint64 kind = tm_take_number(&self->input);
  TmHeapLink link = {.kind = kind < TM_N_LINK_KINDS ? (TmHeapLinkKind)kind : TM_LINK_INTERNAL};
  link.name = take_name(self, has_name(link.kind));
  if (!has_name(link.kind))
    link.name = TM_NONE;
  g_array_append_val(self->graph->links, link);
}

static void take_sampled(Unpacker *self)
{
  guint64 object = tm_take_number(&self->input);
  guint64 id = tm_take_number(&self->input);
  self->is_damaged |= object == TM_HEAP_ROOT || id > G_MAXUINT32;
  self->highest_object = MAX(self->highest_object, object);
  TmHeapSampled sampled = {(guint32)object, (guint32)id};
  g_array_append_val(self->graph->sampled, sampled);
}

static void take_entry(Unpacker *self, guint64 type)
{
  if (type >= TM_PACKED_OBJECT)
    take_object(self, type - TM_PACKED_OBJECT);
  else if (type == TM_PACKED_CLASS)
    take_class(self);
  else if (type == TM_PACKED_LINK)
    take_link(self);
  else if (type == TM_PACKED_ROOT)
    add_reference(self, &self->of_root, tm_take_number(&self->input), &self->input);
  else if (type == TM_PACKED_SAMPLED)
    take_sampled(self);
  else
    self->is_damaged = TRUE;
}

/* Input that is cut short reads as zeros, and so as an end with no objects. */
static void take_end(Unpacker *self)
{
  gboolean is_there = self->input.at < self->input.end && self->input.end[-1] < 0x80;
  guint64 n_objects = tm_take_number(&self->input);
  self->is_damaged |= !is_there || self->input.at != self->input.end ||
                      n_objects != self->graph->n_objects - 1 || self->highest_object > n_objects ||
                      self->highest_link >= self->graph->links->len;
}

static guint32 *joined(guint32 *column, gsize count, const guint32 *head, gsize head_count)
{
  if (head_count) {
    memmove(column + head_count, column, count * sizeof *column);
    memcpy(column, head, head_count * sizeof *column);
  }
  return column;
}

static int by_object(gconstpointer a, gconstpointer b)
{
  guint32 first = ((const TmHeapSampled *)a)->object, second = ((const TmHeapSampled *)b)->object;
  return (first > second) - (first < second);
}

/* The root's references came here and there, and go first. */
static void assemble(Unpacker *self)
{
  TmHeapGraph *graph = self->graph;
  References *rest = &self->of_objects, *head = &self->of_root;
  resize_objects(self, graph->n_objects);
  resize_references(self, rest, head->count + rest->count + 1);
  if (has_failed(self))
    return;
  graph->targets = joined(g_steal_pointer(&rest->targets), rest->count, head->targets, head->count);
  graph->link_of = joined(g_steal_pointer(&rest->links), rest->count, head->links, head->count);
  graph->first_reference[graph->n_objects] = (guint32)rest->count;
  for (guint32 object = 1; object <= graph->n_objects; object++)
    graph->first_reference[object] += (guint32)head->count;
  g_array_sort(graph->sampled, by_object);
  graph->has_names = TRUE;
}

static gboolean take_start(Unpacker *self, GError **error)
{
  TmFields *input = &self->input;
  self->is_damaged = input->end - input->at <= TM_PACKED_SIGNATURE_SIZE ||
                     memcmp(input->at, TM_PACKED_SIGNATURE, TM_PACKED_SIGNATURE_SIZE) != 0;
  if (self->is_damaged)
    return TRUE;
  input->at += TM_PACKED_SIGNATURE_SIZE;
  if (tm_take_number(input) > TM_PACKED_VERSION) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_TOO_NEW,
                        _("This heap snapshot needs a newer version of Tidemark"));
    return FALSE;
  }
  TmHeapClass root = {tm_string_table_intern(&self->graph->strings, "(root)"), TM_NONE, true};
  g_array_append_val(self->graph->classes, root);
  add_object(self, ROOT_CLASS, 0);
  return TRUE;
}

TmHeapGraph *tm_heap_unpack(GBytes *packed, TmProgress *progress, GError **error)
{
  gsize size;
  const guint8 *start = g_bytes_get_data(packed, &size);
  g_auto(Unpacker) self = {
      .graph = tm_heap_graph_new(),
      .input = {start, size ? start + size : start},
      .models = g_array_new(FALSE, TRUE, sizeof(Model)),
  };
  if (!take_start(&self, error))
    return NULL;
  guint64 type;
  for (gsize i = 0; !has_failed(&self) && (type = tm_take_number(&self.input)); i++) {
    if (i % ENTRIES_PER_UPDATE == 0 &&
        !tm_progress_update(progress, (double)(self.input.at - start) / (double)size, error))
      return NULL;
    take_entry(&self, type);
  }
  if (!has_failed(&self))
    take_end(&self);
  if (!has_failed(&self))
    assemble(&self);

  if (self.is_too_big)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LIMIT,
                        _("There is not enough memory to open this heap snapshot"));
  else if (self.is_damaged)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, _("This heap snapshot is damaged"));
  return has_failed(&self) ? NULL : g_steal_pointer(&self.graph);
}
