#include "analysis/common.h"

#include "core/hosts.h"

#include <glib/gi18n.h>

double tm_count_majors(const TmSession *session, const GArray *rows)
{
  if (!session->has_gc_data)
    return NAN;
  guint count = 0;
  for (guint i = 0; i < rows->len; i++) {
    const TmGc *gc = &session->gcs.rows[g_array_index(rows, guint32, i)];
    if (gc->major == TM_UNKNOWN)
      return NAN;
    count += gc->major == TM_YES;
  }
  return count;
}

guint tm_count_left_out(const TmSession *session, const TmScope *scope, const GArray *rows)
{
  TmScope everything = *scope;
  everything.all_collections = TRUE;
  g_autoptr(GArray) all = tm_scope_select(&everything, session);
  return all->len - rows->len;
}

char *tm_explain_left_out(guint count)
{
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  return g_strdup_printf(
      ngettext("%s uncollected GC is left out: it started while collection was OFF.",
               "%s uncollected GCs are left out: they started while collection was OFF.", count),
      shown);
}

void tm_json_strings(TmJson *json, const char *key, const GPtrArray *strings)
{
  tm_json_begin_array(json, key);
  for (guint i = 0; i < strings->len; i++)
    tm_json_string(json, NULL, strings->pdata[i]);
  tm_json_end_array(json);
}

void tm_json_share(TmJson *json, const char *key, double share)
{
  tm_json_number(json, key, round(share * 1e6) / 1e6);
}

char *tm_name_process(const TmSession *session, guint32 process)
{
  return tm_session_process(session, process)->pid ? tm_process_id(session, process)
                                                   : g_strdup_printf("#%u", process + 1);
}

TmWords *tm_words_new(void)
{
  return g_ptr_array_new_with_free_func(g_free);
}

const char *tm_words_take(TmWords *words, char *text)
{
  g_ptr_array_add(words, text);
  return text;
}

const char *tm_words_value(TmWords *words, double value, TmUnit unit)
{
  return tm_words_take(words, tm_format_value(value, unit));
}

void tm_json_instant(TmJson *json, const char *key, double seconds)
{
  tm_json_number(json, key, round(seconds * 1e9) / 1e9);
}

void tm_say(GString *paragraph, const char *format, ...)
{
  if (paragraph->len > 0)
    g_string_append_c(paragraph, ' ');
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(paragraph, format, arguments);
  va_end(arguments);
}
