#include "analysis/objects/row-keys.h"

#include "core/library-path.h"

#include <glib/gi18n.h>

/* A key is a name's number, with a class's above it where rows are sites. */
struct TmRowKeys {
  const TmSession *session;
  TmObjectGrouping grouping;
  TmNodeSite *sites;
  TmStringTable names;
  GHashTable *name_numbers; /* by what an object has: a location, a class or a request */
  GHashTable *requests;     /* TmRequestSlice by id */
};

TmRowKeys *tm_row_keys_new(const TmSession *session, TmObjectGrouping grouping)
{
  TmRowKeys *keys = g_new(TmRowKeys, 1);
  *keys = (TmRowKeys){session, grouping, tm_node_sites_new(session),
                      .name_numbers = g_hash_table_new(NULL, NULL),
                      .requests = g_hash_table_new(NULL, NULL)};
  tm_string_table_init(&keys->names);
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  for (guint row = 0; grouping == TM_OBJECTS_BY_LABEL && row < requests->len; row++) {
    TmRequestSlice *request = tm_request_slice_at(requests, row);
    g_hash_table_insert(keys->requests, GUINT_TO_POINTER(request->id), request);
  }
  return keys;
}

void tm_row_keys_free(TmRowKeys *keys)
{
  g_free(keys->sites);
  tm_string_table_clear(&keys->names);
  g_hash_table_unref(keys->name_numbers);
  g_hash_table_unref(keys->requests);
  g_free(keys);
}

/* An endpoint or a job says more than a Collect method's call inside it. */
static const char *label_of(const TmRowKeys *keys, guint32 id)
{
  const TmRequestSlice *chosen = NULL;
  for (; id != 0; id = tm_request_parent(keys->session, id)) {
    const TmRequestSlice *request = g_hash_table_lookup(keys->requests, GUINT_TO_POINTER(id));
    if (request && (!chosen || (chosen->kind == TM_REQUEST_COLLECTOR &&
                                request->kind != TM_REQUEST_COLLECTOR)))
      chosen = request;
  }
  return chosen ? tm_string_table_text(&keys->session->strings, chosen->slice.label)
                : _("(outside requests)");
}

static char *name_place(const TmRowKeys *keys, const TmNodeSite *site)
{
  if (site->line == TM_NONE)
    return g_strdup(_("(no Ruby code)"));
  const TmLocation *location = tm_session_location(keys->session, site->line);
  const char *file = tm_session_method(keys->session, location->method)->file;
  if (keys->grouping != TM_OBJECTS_BY_GEM)
    return g_strdup_printf("%s:%u", file, location->line);
  if (site->line == site->own_line)
    return g_strdup(_("(the program)"));
  char *gem = tm_path_get_gem(file);
  return gem ? gem : g_strdup(_("(Ruby and other libraries)"));
}

static char *name_row(const TmRowKeys *keys, const TmObjectSample *object)
{
  if (keys->grouping == TM_OBJECTS_BY_CLASS)
    return g_strdup(tm_string_table_text(&keys->session->strings, object->class_name));
  if (keys->grouping == TM_OBJECTS_BY_LABEL)
    return g_strdup(label_of(keys, object->request));
  return name_place(keys, &keys->sites[object->node]);
}

guint64 tm_row_keys_find(TmRowKeys *keys, const TmObjectSample *object)
{
  guint32 source = keys->grouping == TM_OBJECTS_BY_CLASS   ? object->class_name
                   : keys->grouping == TM_OBJECTS_BY_LABEL ? object->request
                                                           : keys->sites[object->node].line;
  gpointer number;
  if (!g_hash_table_lookup_extended(keys->name_numbers, GUINT_TO_POINTER(source), NULL, &number)) {
    g_autofree char *name = name_row(keys, object);
    number = GUINT_TO_POINTER(tm_string_table_intern(&keys->names, name));
    g_hash_table_insert(keys->name_numbers, GUINT_TO_POINTER(source), number);
  }
  guint64 class_name = keys->grouping == TM_OBJECTS_BY_SITE ? object->class_name : 0;
  return class_name << 32 | GPOINTER_TO_UINT(number);
}

const char *tm_row_keys_name(const TmRowKeys *keys, guint64 key)
{
  return tm_string_table_text(&keys->names, (guint32)key);
}

const TmNodeSite *tm_row_keys_site(const TmRowKeys *keys, const TmObjectSample *object)
{
  return &keys->sites[object->node];
}
