#include "launch/attach/choice.h"

#include "analysis/common.h"
#include "core/error.h"

#include <glib/gi18n.h>

const TmRunningRuby *tm_ruby_choice_find(TmRubyChoice choice, const GPtrArray *rubies)
{
  for (guint i = 0; i < rubies->len; i++) {
    const TmRunningRuby *ruby = rubies->pdata[i];
    /* A start is worked out from two clocks, so it varies a little. */
    if (ruby->pid == choice.pid && ABS(ruby->started_at - choice.started_at) <= G_USEC_PER_SEC)
      return ruby;
  }
  return NULL;
}

gboolean tm_ruby_choice_check(TmRubyChoice choice, GError **error)
{
  g_autoptr(GPtrArray) rubies = tm_running_rubies(NULL);
  if (tm_ruby_choice_find(choice, rubies))
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, tm_running_ruby_advice(NULL));
  return FALSE;
}

gboolean tm_text_has_words(const char *text, const char *search)
{
  g_autofree char *folded_text = g_utf8_casefold(text, -1);
  g_autofree char *folded_search = g_utf8_casefold(search, -1);
  g_auto(GStrv) words = g_strsplit(folded_search, " ", -1);
  for (char **word = words; *word; word++)
    if (!strstr(folded_text, *word))
      return FALSE;
  return TRUE;
}

char *tm_running_ruby_describe(const TmRunningRuby *ruby)
{
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = g_string_new(NULL);
  g_string_printf(text, _("Process %d of %s"), ruby->pid, ruby->user);
  if (ruby->version)
    g_string_append_printf(text, " · Ruby %s", ruby->version);
  if (ruby->rss > 0)
    g_string_append_printf(text, " · %s", tm_words_value(words, ruby->rss, TM_UNIT_BYTES));
  if (ruby->n_workers > 0) {
    g_string_append(text, " · ");
    g_string_append_printf(text, ngettext("%s worker", "%s workers", ruby->n_workers),
                           tm_words_count(words, ruby->n_workers));
  }
  return g_string_free(text, FALSE);
}

const char *tm_running_ruby_state_label(const TmRunningRuby *ruby)
{
  if (ruby->obstacle)
    return _("Unavailable");
  if (ruby->state == TM_RUBY_STANDING_BY)
    return _("Standing by");
  return ruby->state == TM_RUBY_RECORDED ? _("Being recorded") : "";
}

const char *tm_running_ruby_advice(const TmRunningRuby *ruby)
{
  if (!ruby)
    return _("The chosen program has ended. Choose another.");
  if (ruby->obstacle)
    return ruby->obstacle;
  return ruby->state == TM_RUBY_RECORDED
             ? _("Another Tidemark is recording this program. You can open what it has so far.")
             : _("Press Start to record this program. It runs on after you press Stop.");
}
