/* Files that hold the same chunks of one recording, as copies and a flight recorder's saves do. */
#include "core/merge/steps.h"
#include "core/reader/joined-parts.h"

#include <glib/gi18n.h>

static const TmSession *session_at(const GArray *inputs, guint index)
{
  return tm_merge_input(inputs, index)->session;
}

static gboolean share_chunks(const TmSession *a, const TmSession *b)
{
  return a->started_at == b->started_at && g_strcmp0(a->host_name, b->host_name) == 0 &&
         g_strv_equal((const char *const *)a->command, (const char *const *)b->command) &&
         a->first_chunk <= b->last_chunk && b->first_chunk <= a->last_chunk;
}

/* A file that was written while its recording ran ends within a chunk. */
static int compare_ends(const TmSession *a, const TmSession *b)
{
  if (a->last_chunk != b->last_chunk)
    return a->last_chunk < b->last_chunk ? -1 : 1;
  return a->end != b->end ? (a->end > b->end) - (a->end < b->end) : a->complete - b->complete;
}

/* By first chunk, and then with the longest first. */
static int compare_inputs(gconstpointer left, gconstpointer right)
{
  const TmSession *a = ((const TmMergeInput *)left)->session;
  const TmSession *b = ((const TmMergeInput *)right)->session;
  if (a->first_chunk != b->first_chunk)
    return a->first_chunk < b->first_chunk ? -1 : 1;
  return compare_ends(b, a);
}

static char *name_at(const GArray *inputs, guint index)
{
  return g_filename_display_name(tm_merge_input(inputs, index)->path);
}

static void drop_contained(GArray *inputs, GPtrArray *warnings)
{
  for (guint kept = 0; kept < inputs->len; kept++)
    for (guint i = inputs->len - 1; i > kept; i--) {
      if (!share_chunks(session_at(inputs, i), session_at(inputs, kept)) ||
          compare_ends(session_at(inputs, i), session_at(inputs, kept)) > 0)
        continue;
      g_autofree char *name = name_at(inputs, i), *other = name_at(inputs, kept);
      g_ptr_array_add(
          warnings,
          g_strdup_printf(_("“%s” is left out: all that it holds is in “%s” too."), name, other));
      g_array_remove_index(inputs, i);
    }
}

/* The input at `first`, and each later one that overlaps the one before. */
static GArray *find_chain(const GArray *inputs, guint first)
{
  GArray *chain = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = first, last = first; i < inputs->len; i++)
    if (share_chunks(session_at(inputs, last), session_at(inputs, i))) {
      g_array_append_val(chain, i);
      last = i;
    }
  return chain;
}

static gboolean join_chain(GArray *inputs, const GArray *chain, GPtrArray *warnings,
                           TmProgress *progress, GError **error)
{
  const guint *places = (const guint *)chain->data;
  g_autofree char *name = name_at(inputs, places[0]);
  g_autofree char *last = name_at(inputs, places[chain->len - 1]);
  g_autofree TmPart *parts = g_new(TmPart, chain->len);
  for (guint i = 0; i < chain->len; i++) {
    TmMergeInput *input = tm_merge_input(inputs, places[i]);
    parts[i] = (TmPart){input->path, input->session->first_chunk};
    g_clear_pointer(&input->session, tm_session_unref);
  }
  TmSession *joined = tm_parts_read(parts, chain->len, progress, error);
  if (!joined)
    return FALSE;
  tm_merge_input(inputs, places[0])->session = joined;
  for (guint i = chain->len - 1; i > 0; i--)
    g_array_remove_index(inputs, places[i]);
  g_ptr_array_add(warnings, g_strdup_printf(_("The files from “%s” to “%s” are overlapping parts "
                                              "of one recording. What they share counts once."),
                                            name, last));
  return TRUE;
}

gboolean tm_inputs_remove_repeats(GArray *inputs, GPtrArray *warnings, TmProgress *progress,
                                  GError **error)
{
  g_array_sort(inputs, compare_inputs);
  drop_contained(inputs, warnings);
  for (guint i = 0; i < inputs->len; i++) {
    g_autoptr(GArray) chain = find_chain(inputs, i);
    if (chain->len > 1 && !join_chain(inputs, chain, warnings, progress, error))
      return FALSE;
  }
  return TRUE;
}
