#include "cli/choice-options.h"

#include "analysis/profile/request-set.h"
#include "analysis/profile/state-choice.h"
#include "cli/command.h"
#include "core/error.h"
#include "core/method-name.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean parse_state(const char *option, const char *text, gpointer data, GError **error)
{
  TmChoiceOptions *options = data;
  int state = tm_cli_choose(option, text, TM_STATE_CHOICE_IDS, error);
  if (state >= 0)
    options->state = state;
  return state >= 0;
}

static gboolean parse_slowest(const char *option, const char *text, gpointer data, GError **error)
{
  TmChoiceOptions *options = data;
  char *rest = NULL;
  double percent = g_ascii_strtod(text, &rest);
  if (!(percent > 0 && percent <= 100) || (*rest && !g_str_equal(rest, "%"))) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("%s needs a percentage above 0 and up to 100, not “%s”"), option, text);
    return FALSE;
  }
  options->slowest = percent / 100;
  return TRUE;
}

GOptionGroup *tm_cli_choice_options(TmChoiceOptions *options)
{
  const GOptionEntry entries[] = {
      {"state", 0, 0, G_OPTION_ARG_CALLBACK, parse_state,
       _("Only the time that threads spent in this state; by default, all"),
       "running|gvl|blocked|waiting|all"},
      {"request", 0, 0, G_OPTION_ARG_STRING, &options->label,
       _("Only the methods that ran in requests with this label"), _("LABEL")},
      {"slowest", 0, 0, G_OPTION_ARG_CALLBACK, parse_slowest,
       _("Only those of the slowest requests of each label"), _("PERCENT")},
      {NULL},
  };
  GOptionGroup *group =
      g_option_group_new("requests", _("State and request options:"), "", options, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

void tm_choice_options_clear(TmChoiceOptions *options)
{
  g_clear_pointer(&options->label, g_free);
}

/* The fewest edits that make `typed` a part of `label`, in any letter case. */
static guint count_edits(const char *typed, const char *label)
{
  guint length = (guint)strlen(typed), fewest = length;
  g_autofree guint *edits = g_new(guint, length + 1);
  for (guint i = 0; i <= length; i++)
    edits[i] = i;
  for (; *label; label++) {
    guint before = 0;
    for (guint i = 1; i <= length; i++) {
      guint replacing = before + (g_ascii_tolower(typed[i - 1]) != g_ascii_tolower(*label));
      before = edits[i];
      edits[i] = MIN(replacing, MIN(edits[i], edits[i - 1]) + 1);
    }
    fewest = MIN(fewest, edits[length]);
  }
  return fewest;
}

gboolean tm_cli_find_label(const char *typed, const TmSession *session, guint32 *found,
                           GError **error)
{
  g_autoptr(GArray) labels = tm_session_list_labels(session);
  g_autofree char *nearest = NULL;
  guint fewest = G_MAXUINT;
  for (guint i = 0; i < labels->len; i++) {
    *found = g_array_index(labels, TmLabelTotal, i).label;
    const char *label = tm_string_table_text(&session->strings, *found);
    g_autofree char *printable = tm_printable_text(label);
    if (g_str_equal(label, typed) || g_str_equal(printable, typed))
      return TRUE;
    guint edits = count_edits(typed, printable);
    if (edits < fewest) {
      fewest = edits;
      g_free(nearest);
      nearest = g_steal_pointer(&printable);
    }
  }
  if (nearest)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("No request here has the label “%s”. The nearest is “%s”; “tidemark-cli "
                  "requests” lists them all."),
                typed, nearest);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("No request here has the label “%s”."), typed);
  return FALSE;
}

gboolean tm_cli_choose_requests(const TmChoiceOptions *options, const TmSession *session,
                                TmRequestChoice *choice, GError **error)
{
  *choice = (TmRequestChoice){.has_label = options->label != NULL, .slowest = options->slowest};
  return !tm_request_choice_is_made(choice) ||
         (tm_session_check_request_stacks(session, error) &&
          (!options->label || tm_cli_find_label(options->label, session, &choice->label, error)));
}
