#include "import/decode/value.h"

#include "import/decode/bounds.h"
#include "import/decode/number.h"

#include <math.h>

/* Keeps sums finite, also as floats, and counts within 64 bits. */
#define MAX_AMOUNT 1e15

guint32 tm_value_count_members(const TmValue *map)
{
  return map && map->kind == TM_VALUE_MAP ? map->length / 2 : 0;
}

const TmValue *tm_value_get(const TmValue *map, const char *key)
{
  for (guint32 i = 0; i < tm_value_count_members(map); i++)
    if (g_strcmp0(tm_value_text(&map->items[2 * i]), key) == 0)
      return &map->items[2 * i + 1];
  return NULL;
}

guint32 tm_value_count(const TmValue *list)
{
  return list && list->kind == TM_VALUE_LIST ? list->length : 0;
}

const TmValue *tm_value_at(const TmValue *list, double index)
{
  return index >= 0 && index < tm_value_count(list) ? &list->items[(guint32)index] : NULL;
}

const char *tm_value_text(const TmValue *value)
{
  return value && value->kind == TM_VALUE_TEXT ? value->text : NULL;
}

double tm_value_number(const TmValue *value)
{
  if (value && value->kind == TM_VALUE_NUMBER)
    return value->number;
  double number = 0;
  const char *text = tm_value_text(value);
  const char *end = text ? tm_read_number(text, &number) : NULL;
  return end && !*end ? number : NAN;
}

double tm_clamp_amount(double number)
{
  return fmin(fmax(number, 0), MAX_AMOUNT);
}

double tm_value_amount(const TmValue *value)
{
  return tm_clamp_amount(tm_value_number(value));
}

typedef struct {
  TmValueKind kind;
  guint first; /* in `pending` */
} Open;

struct TmValueTree {
  GArray *pending; /* TmValue: the items of all that is open */
  GArray *open;
  GPtrArray *blocks;
  GStringChunk *texts;
  guint64 n_values;
  TmValue top;
};

TmValueTree *tm_value_tree_new(void)
{
  TmValueTree *document = g_new0(TmValueTree, 1);
  document->pending = g_array_new(FALSE, FALSE, sizeof(TmValue));
  document->open = g_array_new(FALSE, FALSE, sizeof(Open));
  document->blocks = g_ptr_array_new_with_free_func(g_free);
  document->texts = g_string_chunk_new(1 << 16);
  return document;
}

void tm_value_tree_free(TmValueTree *document)
{
  g_array_unref(document->pending);
  g_array_unref(document->open);
  g_ptr_array_unref(document->blocks);
  g_string_chunk_free(document->texts);
  g_free(document);
}

TmValue tm_value_tree_keep_text(TmValueTree *document, const char *text, gsize length)
{
  return (TmValue){TM_VALUE_TEXT,
                   .text = g_string_chunk_insert_len(document->texts, text, (gssize)length)};
}

gboolean tm_value_tree_add(TmValueTree *document, TmValue value, GError **error)
{
  if (++document->n_values > TM_MAX_VALUES)
    return tm_refuse(TM_LIMIT_VALUES, error);
  g_array_append_val(document->pending, value);
  return TRUE;
}

gboolean tm_value_tree_open(TmValueTree *document, TmValueKind kind, GError **error)
{
  if (document->open->len == TM_MAX_NESTING)
    return tm_refuse(TM_LIMIT_NESTING, error);
  Open open = {kind, document->pending->len};
  g_array_append_val(document->open, open);
  return TRUE;
}

TmValue tm_value_tree_close(TmValueTree *document)
{
  Open open = g_array_index(document->open, Open, document->open->len - 1);
  g_array_set_size(document->open, document->open->len - 1);
  TmValue value = {open.kind, .length = document->pending->len - open.first};
  if (value.length) {
    TmValue *items = g_memdup2(&g_array_index(document->pending, TmValue, open.first),
                               value.length * sizeof(TmValue));
    g_ptr_array_add(document->blocks, items);
    value.items = items;
  }
  g_array_set_size(document->pending, open.first);
  return value;
}

guint tm_value_tree_depth(const TmValueTree *document)
{
  return document->open->len;
}

const TmValue *tm_value_tree_finish(TmValueTree *document)
{
  while (document->open->len) {
    TmValue value = tm_value_tree_close(document);
    value.cut = document->top.cut = TRUE;
    g_array_append_val(document->pending, value);
  }
  document->top.kind = TM_VALUE_LIST;
  document->top.length = document->pending->len;
  document->top.items = (const TmValue *)document->pending->data;
  return &document->top;
}
