#include "analysis/comparison/choices.h"

#include "analysis/profile/request-set.h"

static gint compare_labels(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_labels(const GPtrArray *sessions)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < sessions->len; i++) {
    const TmSession *session = sessions->pdata[i];
    g_autoptr(GArray) totals = tm_session_list_labels(session);
    for (guint row = 0; row < totals->len; row++) {
      const char *label =
          tm_string_table_text(&session->strings, g_array_index(totals, TmLabelTotal, row).label);
      if (g_hash_table_add(seen, (char *)label))
        g_ptr_array_add(labels, g_strdup(label));
    }
  }
  g_ptr_array_sort(labels, compare_labels);
  return labels;
}

void tm_comparison_choices_init(TmComparisonChoices *choices, const GPtrArray *sessions,
                                const TmRunChoice *wanted)
{
  *choices = (TmComparisonChoices){list_labels(sessions), .chosen = *wanted};
  for (int state = 0; state < TM_N_STATE_CHOICES; state++) {
    choices->offers[state] = TRUE;
    for (guint i = 0; i < sessions->len; i++)
      choices->offers[state] &= tm_state_choice_check(state, sessions->pdata[i], NULL);
  }
  if (!choices->offers[wanted->state])
    choices->chosen.state = choices->offers[TM_SHOW_RUNNING] ? TM_SHOW_RUNNING : TM_SHOW_ALL_STATES;
  guint index;
  gboolean has_label = wanted->label && g_ptr_array_find_with_equal_func(
                                            choices->labels, wanted->label, g_str_equal, &index);
  choices->chosen.label = has_label ? choices->labels->pdata[index] : NULL;
}

void tm_comparison_choices_clear(TmComparisonChoices *choices)
{
  g_clear_pointer(&choices->labels, g_ptr_array_unref);
}
