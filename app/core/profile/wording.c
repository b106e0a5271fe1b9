#include "core/profile/wording.h"

#include <glib/gi18n.h>

char *tm_format_weight(const TmSession *session, double weight)
{
  return tm_format_value(weight, session->weight_unit == TM_WEIGHT_SECONDS ? TM_UNIT_DURATION
                                                                           : TM_UNIT_COUNT);
}

static void add_sentence(GString *text, const char *sentence)
{
  g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
}

static char *describe_total(const TmProfile *profile)
{
  guint threads = profile->thread == TM_NONE ? profile->view->threads->len : 1;
  g_autofree char *total = tm_format_weight(profile->view->session, profile->total);
  return g_strdup_printf(
      ngettext("Total: %s in %u thread.", "Total: %s, summed over %u threads.", threads), total,
      threads);
}

char *tm_describe_range(const TmSession *session, const TmScope *scope)
{
  g_autofree char *from = tm_format_value(MAX(scope->from, session->start), TM_UNIT_INSTANT);
  g_autofree char *to = tm_format_value(MIN(scope->to, session->end), TM_UNIT_INSTANT);
  return g_strdup_printf(_("Selected range: %s to %s."), from, to);
}

char *tm_profile_describe(const TmProfile *profile)
{
  const TmStackView *view = profile->view;
  g_autofree char *total = describe_total(profile);
  g_autofree char *range = tm_describe_range(view->session, &view->scope);
  GString *text = g_string_new(tm_scope_has_range(&view->scope) ? range : NULL);
  if (view->threads->len > 0)
    add_sentence(text, total);
  if (view->threads->len > 0 && !view->has_calls)
    add_sentence(text, _("Call counts are unavailable in sampled data."));
  for (guint i = 0; i < view->notes->len; i++)
    add_sentence(text, view->notes->pdata[i]);
  return g_string_free(text, FALSE);
}
