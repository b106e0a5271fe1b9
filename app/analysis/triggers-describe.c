#include "analysis/common.h"
#include "analysis/triggers.h"
#include "core/method-name.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_SHOWN 10
#define MAX_WRITTEN 100
#define MAX_STACKS 3
#define MAX_FRAMES 12

static const TmTriggerCulprit *culprit_at(const GArray *culprits, guint index)
{
  return &g_array_index(culprits, TmTriggerCulprit, index);
}

char *tm_name_with_place(const TmMethod *method)
{
  g_autofree char *place = tm_method_location(method, FALSE);
  return place ? g_strdup_printf("%s (%s)", method->name, place) : g_strdup(method->name);
}

static void add_row(const TmTriggers *triggers, const TmTriggerCulprit *culprit, TmBlock *table)
{
  const TmSession *session = triggers->statistics->session;
  gboolean has_stacks = triggers->n_known > 0;
  tm_table_take_text(table, tm_name_with_place(tm_session_method(session, culprit->method)));
  tm_table_add_value(table, has_stacks ? culprit->count : NAN, TM_UNIT_COUNT);
  tm_table_add_value(table, has_stacks ? culprit->cost : NAN, TM_UNIT_DURATION);
  tm_table_add_value(table, tm_ratio(culprit->count, triggers->n_known), TM_UNIT_SHARE);
  tm_table_add_value(table, tm_ratio(culprit->allocations, triggers->allocations), TM_UNIT_SHARE);
}

static void describe_ranking(const TmTriggers *triggers, const GArray *culprits,
                             const char *heading, TmSheet *sheet)
{
  const char *titles[] = {_("Method"), _("GCs"), _("GC Time"), _("Of Triggers"),
                          _("Of Allocations")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", heading);
  if (culprits->len == 0)
    return;
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrr", titles);
  for (guint i = 0; i < MIN(culprits->len, MAX_SHOWN); i++)
    add_row(triggers, culprit_at(culprits, i), table);
  if (culprits->len <= MAX_SHOWN)
    return;
  g_autofree char *more = tm_format_value(culprits->len - MAX_SHOWN, TM_UNIT_COUNT);

  tm_sheet_add(sheet, TM_BLOCK_NOTE,
               ngettext("%s more method ranks lower.", "%s more methods rank lower.",
                        culprits->len - MAX_SHOWN),
               more);
}

static void describe_stack(const TmSession *session, const TmTriggerCulprit *culprit,
                           TmSheet *sheet)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  const TmNode *node = tm_stack_table_node(&session->triggers, culprit->stack);
  for (guint depth = 0; node->parent != TM_NONE && depth < MAX_FRAMES; depth++) {
    g_autofree char *frame =
        tm_name_with_place(tm_session_method(session, tm_node_method(session, node)));
    g_string_append_printf(lines, "%s%s", depth ? "\n" : "", frame);
    node = tm_stack_table_node(&session->triggers, node->parent);
  }
  if (node->parent != TM_NONE)
    g_string_append(lines, "\n…");
  if (lines->len == 0)
    return;
  g_autofree char *count = tm_format_value(culprit->stack_count, TM_UNIT_COUNT);
  tm_sheet_add(
      sheet, TM_BLOCK_TEXT,
      ngettext("%s started %s GC from this stack, innermost frame first:",
               "%s started %s GCs from this stack, innermost frame first:", culprit->stack_count),
      tm_session_method(session, culprit->method)->name, count);
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", lines->str);
}

void tm_triggers_describe(const TmTriggers *triggers, TmSheet *sheet)
{
  const TmSession *session = triggers->statistics->session;
  describe_ranking(triggers, triggers->by_gcs, _("Top Triggers"), sheet);
  if (triggers->n_known > 0)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("A trigger asked for memory just as it ran out, and may be innocent: other "
                   "code may have used it up. Methods written in C count towards their caller."));
  else
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
                 session->recorded ? _("No GC here has a stack.")
                                   : _("Only a recording holds the stack that started each GC."));

  describe_ranking(triggers, triggers->by_allocations, _("Top Allocators"), sheet);
  if (isnan(triggers->allocations))
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
                 session->has_allocations
                     ? _("This session has allocations only for the whole run, not for a range.")
                     : _("To see which methods allocate, record in sample or trace mode with "
                         "allocations on."));
  else if (triggers->by_allocations->len == 0)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("No allocation was sampled here."));

  if (triggers->n_known > 0)
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Commonest Stacks"));
  for (guint i = 0; i < MIN(triggers->by_gcs->len, MAX_STACKS); i++)
    describe_stack(session, culprit_at(triggers->by_gcs, i), sheet);
}

static void write_culprit(const TmTriggers *triggers, const TmTriggerCulprit *culprit, TmJson *json)
{
  const TmSession *session = triggers->statistics->session;
  const TmMethod *method = tm_session_method(session, culprit->method);
  gboolean has_stacks = triggers->n_known > 0;
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "name", method->name);
  tm_json_string(json, "file", method->file);
  tm_json_number(json, "line", method->line ? (double)method->line : NAN);
  tm_json_number(json, "gc_count", has_stacks ? (double)culprit->count : NAN);
  tm_json_milliseconds(json, "gc_time_ms", has_stacks ? culprit->cost : NAN);
  tm_json_share(json, "trigger_share", tm_ratio(culprit->count, triggers->n_known));
  tm_json_number(json, "allocations", round(culprit->allocations));
  tm_json_share(json, "allocation_share", tm_ratio(culprit->allocations, triggers->allocations));
  tm_json_begin_array(json, "commonest_stack");
  for (guint32 at = culprit->stack; at != TM_NONE;) {
    const TmNode *node = tm_stack_table_node(&session->triggers, at);
    at = node->parent;
    if (at != TM_NONE)
      tm_json_string(json, NULL, tm_session_method(session, tm_node_method(session, node))->name);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

static void write_ranking(const TmTriggers *triggers, const char *key, const GArray *culprits,
                          TmJson *json)
{
  if (!culprits) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_array(json, key);
  for (guint i = 0; i < MIN(culprits->len, MAX_WRITTEN); i++)
    write_culprit(triggers, culprit_at(culprits, i), json);
  tm_json_end_array(json);
}

void tm_triggers_write_json(const TmTriggers *triggers, TmJson *json)
{
  gboolean has_stacks = triggers->n_known > 0 || triggers->statistics->session->recorded;
  write_ranking(triggers, "triggers", has_stacks ? triggers->by_gcs : NULL, json);
  write_ranking(triggers, "allocators",
                isnan(triggers->allocations) ? NULL : triggers->by_allocations, json);
}
