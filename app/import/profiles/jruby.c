#include "import/profiles/profiles.h"

#include "import/decode/bounds.h"
#include "import/decode/json.h"
#include "import/profiles/jruby-repair.h"
#include "import/profiles/profile-parts.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  TmSession *session;
  GHashTable *methods; /* by id, which is the same in every thread */
} Reader;

/* On standard error the profile follows a notice and the program's own output. */
static const char *find_start(const TmInput *input)
{
  const char *key = strstr(input->data, "\"thread_profiles\"");
  /* Source code may name the key too, but seldom as the first of an object. */
  if (key && !g_regex_match_simple("\\{\\s*\"thread_profiles\"\\s*:\\s*\\[|^\\s*\\{\\s*\"",
                                   input->data, G_REGEX_RAW, 0))
    return NULL;
  gboolean has_threads = key != NULL;
  if (!key && strstr(input->data, "\"thread_name\"") && strstr(input->data, "\"methods\""))
    key = strstr(input->data, "\"total_time\"");
  const char *brace = key ? memrchr(input->data, '{', key - input->data) : NULL;
  gboolean is_whole_document =
      brace && !has_threads && input->data[strspn(input->data, " \t\r\n")] == '{';
  return is_whole_document ? input->data : brace;
}

gboolean tm_jruby_recognise(const TmInput *input)
{
  return find_start(input) != NULL;
}

/* A redefined method has one name and two ids, and may call its old self: keep them apart. */
static guint32 add_method(Reader *reader, const TmValue *method)
{
  double id = tm_value_number(tm_value_get(method, "id"));
  guint32 index = tm_id_table_find(reader->methods, id);
  if (index != TM_NONE)
    return index;

  TmSession *session = reader->session;
  guint32 count = session->methods->len;
  index = tm_intern_frame(session, tm_value_text(tm_value_get(method, "name")), NULL, 0);
  if (index < count && index > TM_METHOD_GC)
    index = tm_session_add_method(session, tm_session_method(session, index)->name, NULL, 0);
  tm_id_table_add(reader->methods, id, index);
  return index;
}

static void add_pair(GArray *pairs, guint32 caller, guint32 method, const TmValue *figures)
{
  /* JRuby's counts have 32 bits and wrap. */
  double calls = tm_value_number(tm_value_get(figures, "total_calls"));
  if (calls < 0 && calls >= G_MININT32)
    calls += G_MAXUINT32 + 1.0;
  TmPair pair = {caller, method, (guint64)tm_clamp_amount(calls),
                 tm_value_amount(tm_value_get(figures, "total_time")),
                 tm_value_amount(tm_value_get(figures, "self_time"))};
  g_array_append_val(pairs, pair);
}

static void add_children(Reader *reader, GArray *pairs, const TmValue *method)
{
  guint32 caller = tm_id_table_find(reader->methods, tm_value_number(tm_value_get(method, "id")));
  const TmValue *children = tm_value_get(method, "children");
  for (guint32 i = 0; caller != TM_NONE && i < tm_value_count(children); i++) {
    const TmValue *edge = &children->items[i];
    guint32 callee = tm_id_table_find(reader->methods, tm_value_number(tm_value_get(edge, "id")));
    if (callee != TM_NONE && callee != TM_METHOD_TOP)
      add_pair(pairs, caller, callee, edge);
  }
}

static void add_thread(Reader *reader, const TmValue *profile)
{
  const TmValue *methods = tm_value_get(profile, "methods");
  guint32 count = tm_value_count(methods);
  count -= count && methods->items[count - 1].cut;
  if (count == 0)
    return;

  const char *name = tm_value_text(tm_value_get(profile, "thread_name"));
  guint32 thread = tm_session_add_thread(reader->session, 0, name ? name : "main");
  GArray *pairs = g_array_new(FALSE, FALSE, sizeof(TmPair));
  tm_session_thread(reader->session, thread)->pairs = pairs;
  gboolean has_top = FALSE;
  for (guint32 i = 0; i < count; i++) {
    guint32 method = add_method(reader, &methods->items[i]);
    has_top |= method == TM_METHOD_TOP;
    add_pair(pairs, TM_NONE, method, &methods->items[i]);
  }
  if (!has_top)
    add_pair(pairs, TM_NONE, TM_METHOD_TOP, profile);
  for (guint32 i = 0; i < count; i++)
    add_children(reader, pairs, &methods->items[i]);
}

/* Valid JSON is never repaired, since another program may have escaped its names properly. */
static TmValueTree *parse_or_repair(TmInput *input, GError **error)
{
  tm_input_skip(input, find_start(input) - input->data);
  if (!tm_input_fill(input, TM_MAX_JRUBY_BYTES + 1, error))
    return NULL;
  if (input->length > TM_MAX_JRUBY_BYTES) {
    tm_refuse(TM_LIMIT_JRUBY_SIZE, error);
    return NULL;
  }
  TmValueTree *document = tm_json_read_text(input->data, input->length, NULL);
  if (document)
    return document;
  g_autoptr(GString) repaired = tm_jruby_repair(input->data);
  return tm_json_read_text(repaired->str, repaired->len, error);
}

/* Tidemark's JSON report has the same schema, but its figures need not be seconds. */
static void adopt_report(TmSession *session, const TmValue *report)
{
  const char *unit = tm_value_text(tm_value_get(report, "time_unit"));
  int found = unit ? tm_find_id(TM_WEIGHT_UNIT_IDS, unit) : -1;
  if (found < 0)
    return;
  session->weight_unit = found;
  g_free(session->format);
  session->format = g_strdup(_("Tidemark’s JSON report"));
}

TmSession *tm_jruby_read(TmInput *input, GError **error)
{
  g_autoptr(TmValueTree) document = parse_or_repair(input, error);
  if (!document)
    return NULL;
  g_autoptr(TmSession) session =
      tm_profile_session_new(_("JRuby profile"), TM_PROFILE_PAIRS, TM_WEIGHT_SECONDS);
  g_autoptr(GHashTable) methods = tm_id_table_new();
  Reader reader = {session, methods};

  const TmValue *all = tm_value_tree_finish(document);
  adopt_report(session, tm_value_at(all, 0));
  for (guint32 i = 0; i < tm_value_count(all); i++) {
    const TmValue *threads = tm_value_get(&all->items[i], "thread_profiles");
    for (guint32 thread = 0; thread < tm_value_count(threads); thread++)
      add_thread(&reader, &threads->items[thread]);
    add_thread(&reader, &all->items[i]);
  }
  if (session->threads->len == 0)
    return tm_reject_profile(all->cut ? _("The JRuby profile is cut short before its first method.")
                                      : _("The JRuby profile holds no method."),
                             error);
  session->complete = !all->cut;
  if (all->cut)
    tm_session_warn(session, _("The profile is cut short, as when JRuby is killed: some methods "
                               "or threads may be missing."));
  return tm_profile_session_finish(session);
}
