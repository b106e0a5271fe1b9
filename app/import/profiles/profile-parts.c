#include "import/profiles/profile-parts.h"

#include "core/error.h"
#include "core/template-name.h"

#include <string.h>

TmSession *tm_profile_session_new(const char *format, TmProfileKind kind, TmWeightUnit unit)
{
  TmSession *session = tm_session_new();
  session->format = g_strdup(format);
  session->profile = kind;
  session->weight_unit = unit;
  session->clock = TM_CLOCK_ORDER;
  tm_session_add_process(session);
  return session;
}

guint32 tm_intern_frame(TmSession *session, const char *name, const char *file, double line)
{
  gboolean has_file = file && *file && !g_str_equal(file, "<cfunc>");
  return tm_session_intern_frame(session, name ? name : "<unknown>", has_file ? file : NULL,
                                 has_file && line >= 1 && line <= G_MAXINT32 ? (guint32)line : 0);
}

guint32 tm_intern_line(TmSession *session, guint32 method, double line)
{
  gboolean is_known = tm_session_method(session, method)->file && line >= 1 && line <= G_MAXINT32;
  return tm_session_intern_location(session, method, is_known ? (guint32)line : 0);
}

GHashTable *tm_id_table_new(void)
{
  return g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
}

void tm_id_table_add(GHashTable *table, double id, guint32 index)
{
  if (!isnan(id))
    g_hash_table_insert(table, g_memdup2(&id, sizeof id), GUINT_TO_POINTER(index + 1));
}

guint32 tm_id_table_find(GHashTable *table, double id)
{
  return GPOINTER_TO_UINT(g_hash_table_lookup(table, &id)) - 1;
}

static const char *find_object(const TmInput *input)
{
  const char *start = input->data + strspn(input->data, " \t\r\n");
  return *start == '{' ? start : strstr(start, "\n{");
}

gboolean tm_json_head_has(const TmInput *input, const char *text)
{
  const char *start = find_object(input);
  return start && strstr(start, text);
}

TmValueTree *tm_json_read_head(const TmInput *input)
{
  const char *start = find_object(input);
  return start ? tm_json_read_prefix(start, input->length - (start - input->data)) : NULL;
}

TmValueTree *tm_json_read_from_object(TmInput *input, GError **error)
{
  tm_input_skip(input, find_object(input) - input->data);
  return tm_json_read(input, error);
}

TmSession *tm_reject_profile(const char *message, GError **error)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT, message);
  return NULL;
}

TmSession *tm_profile_session_finish(TmSession *session)
{
  tm_session_finish(session);
  return tm_session_ref(session);
}
