#include "launch/chunks/standing.h"

#include <string.h>

#define RULE(number, NAME, name, kind, roles, ends) \
  [number] = {TM_RECORD_KIND_##kind, roles, TM_RECORD_##ends},
const TmRecordRule TM_RECORD_RULES[256] = {TM_RECORD_TYPES(RULE)};

typedef struct {
  TmRecordType type;
  GString *key;
  GByteArray *fields;
  guint64 chunk;
} Entry;

struct TmStanding {
  GQueue entries;
  GHashTable *links; /* an entry's key → its link in `entries` */
  GString *key;      /* room for one */
};

static void free_entry(gpointer data)
{
  Entry *entry = data;
  g_string_free(entry->key, TRUE);
  g_byte_array_unref(entry->fields);
  g_free(entry);
}

TmStanding *tm_standing_new(void)
{
  TmStanding *standing = g_new0(TmStanding, 1);
  standing->links = g_hash_table_new((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal);
  standing->key = g_string_new(NULL);
  return standing;
}

void tm_standing_free(TmStanding *standing)
{
  g_hash_table_unref(standing->links);
  g_queue_clear_full(&standing->entries, free_entry);
  g_string_free(standing->key, TRUE);
  g_free(standing);
}

/* The entry of type `wanted` that has this record's key, which is left in `standing->key`. */
static GList *find(TmStanding *standing, TmRecordType wanted, const char *roles, TmFields fields)
{
  g_string_append_c(g_string_truncate(standing->key, 0), (char)wanted);
  for (const char *role = roles; *role; role++) {
    const guint8 *field = fields.at;
    if (*role == 's' || *role == 'S')
      tm_take_text(&fields);
    else
      tm_take_number(&fields);
    if (g_ascii_isupper(*role))
      g_string_append_len(standing->key, (const char *)field, fields.at - field);
  }
  return g_hash_table_lookup(standing->links, standing->key);
}

static void drop(TmStanding *standing, GList *link)
{
  g_hash_table_remove(standing->links, ((Entry *)link->data)->key);
  free_entry(link->data);
  g_queue_delete_link(&standing->entries, link);
}

/* Their nodes' numbers now mean something else. */
static void drop_keyed_by_node(TmStanding *standing)
{
  for (GList *link = standing->entries.head, *next; link; link = next) {
    next = link->next;
    if (strchr(TM_RECORD_RULES[((Entry *)link->data)->type].roles, 'N'))
      drop(standing, link);
  }
}

void tm_standing_note(TmStanding *standing, TmRecordType type, TmFields fields, guint64 chunk)
{
  const TmRecordRule *rule = &TM_RECORD_RULES[type];
  if (type == TM_RECORD_RENUMBER)
    drop_keyed_by_node(standing);
  GList *link = rule->ends ? find(standing, rule->ends, rule->roles, fields) : NULL;
  if (link)
    drop(standing, link);
  if (rule->kind == TM_RECORD_KIND_EVENT)
    return;

  link = find(standing, type, rule->roles, fields);
  if (!link) {
    Entry entry = {type, g_string_new_len(standing->key->str, (gssize)standing->key->len),
                   g_byte_array_new()};
    g_queue_push_tail(&standing->entries, g_memdup2(&entry, sizeof entry));
    link = standing->entries.tail;
    g_hash_table_insert(standing->links, entry.key, link);
  }
  Entry *entry = link->data;
  tm_append_bytes(g_byte_array_set_size(entry->fields, 0), fields);
  entry->chunk = chunk;
}

void tm_standing_list(const TmStanding *standing, TmRecordKind kind, guint64 first_chunk,
                      GByteArray *records)
{
  for (const GList *link = standing->entries.head; link; link = link->next) {
    const Entry *entry = link->data;
    if (TM_RECORD_RULES[entry->type].kind == kind && entry->chunk >= first_chunk)
      tm_append_record(records, entry->type, tm_fields_of(entry->fields));
  }
}

guint64 tm_standing_find_open_start(const TmStanding *standing, guint64 since)
{
  guint64 earliest = G_MAXUINT64;
  for (const GList *link = standing->entries.head; link; link = link->next) {
    const Entry *entry = link->data;
    if (entry->type != TM_RECORD_REQUEST_OPEN && entry->type != TM_RECORD_CALL_OPEN)
      continue;
    TmFields fields = tm_fields_of(entry->fields);
    tm_take_number(&fields);
    tm_take_number(&fields);
    guint64 start = tm_take_number(&fields);
    if (start >= since)
      earliest = MIN(earliest, start);
  }
  return earliest;
}
