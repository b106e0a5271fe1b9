#include "ui/widgets/rules/rule-actions.h"

#include "core/units.h"
#include "ui/widgets/copy-rows.h"

#include <glib/gi18n.h>

static TmSettings *copy_settings(const TmRuleContext *context)
{
  return tm_settings_copy(tm_rule_context_settings(context));
}

void tm_rules_add(TmRuleList *list, const TmRuleContext *context)
{
  g_autoptr(TmSettings) settings = copy_settings(context);
  guint id = tm_rule_get(settings, context->page, tm_rule_ensure_blank(settings, context->page)).id;
  tm_settings_store_set(tm_rule_context_store(context), settings);
  TmRuleRow *row = tm_rule_list_find(list, id); /* saving may have brought in other edits */
  if (!row)
    return;
  tm_rule_row_start_typing(row);
  tm_rule_list_reveal(list, id);
}

void tm_rules_remove(TmRuleList *list, const TmRuleContext *context, const GArray *indexes)
{
  guint count = indexes->len;
  if (count == 0)
    return;
  g_autoptr(TmSettings) settings = copy_settings(context);
  for (guint i = count; i-- > 0;)
    tm_rule_remove(settings, context->page, g_array_index(indexes, guint, i));
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  g_autofree char *text =
      context->page == TM_SETUP_FILTERS
          ? g_strdup_printf(ngettext("%s filter removed", "%s filters removed", count), number)
          : g_strdup_printf(ngettext("%s collector removed", "%s collectors removed", count),
                            number);
  tm_workspace_change_settings(context->workspace, settings, text);
  TmRuleRow *neighbour = tm_rule_list_focus_near(list, g_array_index(indexes, guint, 0));
  if (neighbour)
    tm_rule_row_select_alone(neighbour);
}

static char *describe_enabling(const TmRuleContext *context, guint count, gboolean enabled)
{
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  if (count < tm_rule_count(tm_rule_context_settings(context), context->page))
    return enabled
               ? g_strdup_printf(ngettext("%s row enabled", "%s rows enabled", count), number)
               : g_strdup_printf(ngettext("%s row disabled", "%s rows disabled", count), number);
  if (context->page == TM_SETUP_FILTERS)
    return g_strdup(enabled ? _("All filters enabled") : _("All filters disabled"));
  return g_strdup(enabled ? _("All collectors enabled") : _("All collectors disabled"));
}

void tm_rules_enable_shown(TmRuleList *list, const TmRuleContext *context, gboolean enabled)
{
  g_autoptr(GArray) shown = tm_rule_list_get_shown(list);
  g_autoptr(TmSettings) settings = copy_settings(context);
  for (guint i = 0; i < shown->len; i++) {
    guint index = g_array_index(shown, guint, i);
    TmRule rule = tm_rule_get(settings, context->page, index);
    rule.enabled = enabled;
    tm_rule_set(settings, context->page, index, rule);
  }
  g_autofree char *text = describe_enabling(context, shown->len, enabled);
  tm_workspace_change_settings(context->workspace, settings, text);
}

void tm_rules_move(TmRuleList *list, const TmRuleContext *context, const GArray *indexes,
                   guint before)
{
  g_autoptr(TmSettings) settings = copy_settings(context);
  guint place = tm_rule_move(settings, context->page, indexes, before);
  g_autofree char *count = tm_format_value(tm_rule_count(settings, context->page), TM_UNIT_COUNT);
  g_autofree char *position = tm_format_value(place + 1, TM_UNIT_COUNT);
  g_autofree char *text = g_strdup_printf(_("Moved to row %s of %s"), position, count);
  tm_workspace_change_settings(context->workspace, settings, text);
  tm_rule_list_reveal(list, tm_rule_get(settings, context->page, place).id);
}

static guint choose_place(const GArray *shown, guint first, guint last, TmMove move)
{
  guint place = first;
  for (guint i = 0; i < shown->len; i++) {
    guint index = g_array_index(shown, guint, i);
    if (move == TM_MOVE_UP && index < first)
      place = index;
    if (move == TM_MOVE_DOWN && index > last)
      return index + 1;
  }
  return move == TM_MOVE_DOWN ? last + 1 : place;
}

void tm_rules_move_selected(TmRuleList *list, const TmRuleContext *context, TmMove move)
{
  g_autoptr(GArray) shown = tm_rule_list_get_shown(list);
  g_autoptr(GArray) selected = tm_rule_list_get_selected(list);
  if (selected->len == 0)
    return;
  guint before = move == TM_MOVE_TO_TOP ? 0
                 : move == TM_MOVE_TO_BOTTOM
                     ? tm_rule_count(tm_rule_context_settings(context), context->page)
                     : choose_place(shown, g_array_index(selected, guint, 0),
                                    g_array_index(selected, guint, selected->len - 1), move);
  tm_rules_move(list, context, selected, before);
}

void tm_rules_copy_selected(TmRuleList *list, const TmRuleContext *context)
{
  g_autoptr(GArray) selected = tm_rule_list_get_selected(list);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < selected->len; i++) {
    TmRule rule = tm_rule_get(tm_rule_context_settings(context), context->page,
                              g_array_index(selected, guint, i));
    g_string_append_printf(text, "%s\t", rule.enabled ? _("Enabled") : _("Disabled"));
    tm_copy_append_cell(text, rule.text);
    g_string_append_printf(text, "\t%s\n", tm_rule_choice_label(context->page, rule.choice));
  }
  if (text->len > 0)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(list)), text->str);
}
