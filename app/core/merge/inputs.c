/* What each input's host is called. */
#include "core/merge/steps.h"
#include "core/method-name.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_LISTED 5

/* Each is tried where the one before does not tell two inputs apart. */
typedef enum {
  BY_HOST,
  BY_FILE,
  BY_PATH,
  BY_NUMBER,
} Naming;

static void clear_input(gpointer data)
{
  TmMergeInput *input = data;
  g_clear_pointer(&input->session, tm_session_unref);
  g_free(input->path);
  g_free(input->name);
}

GArray *tm_merge_inputs_new(void)
{
  GArray *inputs = g_array_new(FALSE, FALSE, sizeof(TmMergeInput));
  g_array_set_clear_func(inputs, clear_input);
  return inputs;
}

static char *make_name(const TmMergeInput *input, Naming naming, guint index)
{
  const char *host = input->session->host_name;
  if (naming == BY_HOST && host)
    return g_strdup(host);
  g_autofree char *file = naming == BY_PATH ? g_filename_display_name(input->path)
                                            : g_filename_display_basename(input->path);
  if (g_str_has_suffix(file, ".tidemark") && strlen(file) > strlen(".tidemark"))
    *strrchr(file, '.') = '\0';
  if (naming == BY_NUMBER)
    return g_strdup_printf("%s#%u", file, index + 1);
  return host ? g_strconcat(host, ":", file, NULL) : g_steal_pointer(&file);
}

/* Returns whether all names differ. Those that do not move on to their next naming. */
static gboolean try_names(GArray *inputs, Naming *namings)
{
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < inputs->len; i++) {
    TmMergeInput *input = tm_merge_input(inputs, i);
    g_autofree char *name = make_name(input, namings[i], i);
    g_free(input->name);
    input->name = tm_printable_text(name);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, input->name));
    g_hash_table_insert(counts, input->name, GUINT_TO_POINTER(count + 1));
  }
  for (guint i = 0; i < inputs->len; i++)
    if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, tm_merge_input(inputs, i)->name)) > 1)
      namings[i] = MIN(namings[i] + 1, BY_NUMBER);
  return g_hash_table_size(counts) == inputs->len;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
  return strverscmp(((const TmMergeInput *)a)->name, ((const TmMergeInput *)b)->name);
}

void tm_inputs_name(GArray *inputs)
{
  g_autofree Naming *namings = g_new0(Naming, inputs->len);
  while (!try_names(inputs, namings))
    continue;
  g_array_sort(inputs, compare_names);
}

char *tm_inputs_list(const GArray *inputs, const bool *chosen)
{
  g_autoptr(GString) names = g_string_new(NULL);
  guint count = 0;
  for (guint i = 0; i < inputs->len; i++)
    if (chosen[i] && count++ < MAX_LISTED)
      g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", tm_merge_input(inputs, i)->name);
  if (count <= MAX_LISTED)
    return g_strdup(names->str);
  g_autofree char *rest = tm_format_value(count - MAX_LISTED, TM_UNIT_COUNT);
  /* Translators: a list of hosts, and how many it leaves out. */
  return g_strdup_printf(_("%s and %s more"), names->str, rest);
}
