#include "analysis/comparison/set-up.h"

#include "analysis/common.h"
#include "analysis/comparison/run.h"
#include "settings/program-text.h"
#include "settings/rule.h"

#include <glib/gi18n.h>

#define COLLECTOR_PREFIX "collector:"
#define ORDER_ID "collector-order"

enum {
  MAX_SHOWN = 30
};

static void clear_fact(gpointer data)
{
  TmSetUpFact *fact = data;
  g_free(fact->id);
  g_free(fact->label);
  g_free(fact->value);
  g_free(fact->shown);
}

static TmSetUpFact *find_fact(const GArray *facts, const char *id)
{
  for (guint i = 0; i < facts->len; i++)
    if (g_str_equal(g_array_index(facts, TmSetUpFact, i).id, id))
      return &g_array_index(facts, TmSetUpFact, i);
  return NULL;
}

static void append_text(char **list, const char *text)
{
  g_autofree char *old = *list;
  *list = g_strconcat(old, ", ", text, NULL);
}

/* Processes may disagree on a variable, and two rows may name one method. */
static void add_fact(GArray *facts, const char *id, const char *label, const char *value,
                     const char *shown)
{
  if (!value)
    return;
  TmSetUpFact *known = find_fact(facts, id);
  g_auto(GStrv) values = known ? g_strsplit(known->value, ", ", -1) : NULL;
  if (!known) {
    TmSetUpFact fact = {g_strdup(id), g_strdup(label), g_strdup(value), g_strdup(shown)};
    g_array_append_val(facts, fact);
  } else if (!g_strv_contains((const char *const *)values, value)) {
    append_text(&known->value, value);
    append_text(&known->shown, shown);
  }
}

static void add_flags(GArray *facts, const TmSettings *settings)
{
  static const char *const modes[] = {N_("GC only"), N_("Sample"), N_("Trace")};
  g_autofree char *interval = g_strdup_printf("%u", settings->interval_us);
  g_autofree char *shown = tm_format_value(settings->interval_us / 1e6, TM_UNIT_DURATION);
  add_fact(facts, "mode", _("Method mode"), TM_MODE_IDS[settings->mode], _(modes[settings->mode]));
  if (settings->mode == TM_MODE_SAMPLE)
    add_fact(facts, "interval-us", _("Sample interval"), interval, shown);
  for (int i = 0; i < TM_N_SWITCHES; i++) {
    gboolean on = TM_SWITCH(settings, i);
    add_fact(facts, TM_SWITCHES[i].key, _(TM_SWITCHES[i].title), on ? "true" : "false",
             on ? _("Yes") : _("No"));
  }
}

static void add_collectors(GArray *facts, const TmSettings *settings)
{
  add_fact(facts, "set", _("Set of collectors"), settings->set_name,
           tm_set_label(settings->set_name));
  add_fact(facts, "initial", _("Initial state"), settings->initially_on ? "on" : "off",
           settings->initially_on ? _("Normally ON") : _("Normally OFF"));
  g_autoptr(GString) order = g_string_new(NULL);
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (!collector->enabled)
      continue;
    g_autofree char *id = g_strconcat(COLLECTOR_PREFIX, collector->name, NULL);
    g_autofree char *label = g_strdup_printf(_("Collector %s"), collector->name);
    add_fact(facts, id, label, TM_STATUS_IDS[collector->status],
             tm_rule_choice_label(TM_SETUP_COLLECTORS, collector->status));
    g_string_append_printf(order, order->len ? ", %s" : "%s", collector->name);
  }
  add_fact(facts, ORDER_ID, _("Order of collectors"), order->str, order->str);
}

GArray *tm_set_up_of(const TmSession *session)
{
  if (!session->recorded || !session->settings)
    return NULL;
  GArray *facts = g_array_new(FALSE, FALSE, sizeof(TmSetUpFact));
  g_array_set_clear_func(facts, clear_fact);
  g_autofree char *command =
      session->command ? tm_command_to_text((const char *const *)session->command) : NULL;
  add_fact(facts, "command", _("Command"), command, command);
  add_fact(facts, "working-folder", _("Working folder"), session->working_folder,
           session->working_folder);
  for (guint i = 0; i < session->processes->len; i++) {
    const TmProcess *process = tm_session_process(session, i);
    add_fact(facts, "ruby", "Ruby", process->ruby, process->ruby);
    for (char **item = process->tuning; item && *item; item++) {
      g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
      if (parts[0] && parts[1])
        add_fact(facts, parts[0], parts[0], parts[1], parts[1]);
    }
  }
  add_flags(facts, session->settings);
  add_collectors(facts, session->settings);
  return facts;
}

static const GArray *facts_of(const GPtrArray *runs, guint index)
{
  return ((const TmRun *)runs->pdata[index])->set_up;
}

static gboolean runs_agree(const GPtrArray *runs, const TmSetUpFact *fact)
{
  for (guint i = 0; i < runs->len; i++) {
    const TmSetUpFact *own = find_fact(facts_of(runs, i), fact->id);
    if (!own || !g_str_equal(own->value, fact->value))
      return FALSE;
  }
  return TRUE;
}

static gboolean has_id(gconstpointer fact, gconstpointer id)
{
  return g_str_equal(((const TmSetUpFact *)fact)->id, id);
}

static gboolean has_id_prefix(gconstpointer fact, gconstpointer prefix)
{
  return g_str_has_prefix(((const TmSetUpFact *)fact)->id, prefix);
}

/* Leaves out a difference that only follows from another. */
static void drop_if_implied(GPtrArray *differences, const char *id, const char *cause)
{
  guint index;
  if (g_ptr_array_find_with_equal_func(differences, cause, has_id_prefix, NULL) &&
      g_ptr_array_find_with_equal_func(differences, id, has_id, &index))
    g_ptr_array_remove_index(differences, index);
}

/* One borrowed fact for each setting on which any two runs disagree; NULL if some run is imported.
 */
static GPtrArray *find_differences(const GPtrArray *base, const GPtrArray *new)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  g_ptr_array_extend(runs, (GPtrArray *)base, NULL, NULL);
  g_ptr_array_extend(runs, (GPtrArray *)new, NULL, NULL);
  for (guint i = 0; i < runs->len; i++)
    if (!facts_of(runs, i))
      return NULL;

  GPtrArray *differences = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < runs->len; i++) {
    for (guint f = 0; f < facts_of(runs, i)->len; f++) {
      TmSetUpFact *fact = &g_array_index(facts_of(runs, i), TmSetUpFact, f);
      if (g_hash_table_add(seen, fact->id) && !runs_agree(runs, fact))
        g_ptr_array_add(differences, fact);
    }
  }
  drop_if_implied(differences, ORDER_ID, COLLECTOR_PREFIX);
  drop_if_implied(differences, "interval-us", "mode");
  return differences;
}

/* Each of the side's values once. */
static char *show_side(const GPtrArray *runs, const char *id)
{
  g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(runs->len, NULL, TRUE);
  for (guint i = 0; i < runs->len; i++) {
    const TmSetUpFact *fact = find_fact(facts_of(runs, i), id);
    char *text = fact ? fact->shown : _("not set");
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
      g_ptr_array_add(texts, text);
  }
  return g_strjoinv(" / ", (char **)texts->pdata);
}

void tm_set_up_describe_differences(const GPtrArray *base, const GPtrArray *new,
                                    const char *const titles[2], TmSheet *sheet)
{
  g_autoptr(GPtrArray) differences = find_differences(base, new);
  if (!differences)
    return;
  if (differences->len == 0) {
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("The runs have the same command, settings and RUBY_GC_* variables."));
    return;
  }
  TmBlock *table =
      tm_sheet_add_table(sheet, "www", (const char *[]){_("What Differs"), titles[0], titles[1]});
  for (guint i = 0; i < MIN(differences->len, MAX_SHOWN); i++) {
    const TmSetUpFact *fact = differences->pdata[i];
    tm_table_add_text(table, fact->label);
    tm_table_take_text(table, show_side(base, fact->id));
    tm_table_take_text(table, show_side(new, fact->id));
  }
  if (differences->len > MAX_SHOWN) {
    guint more = differences->len - MAX_SHOWN;
    g_autofree char *count = tm_format_value(more, TM_UNIT_COUNT);
    tm_sheet_add(sheet, TM_BLOCK_NOTE,
                 ngettext("%s more setting differs.", "%s more settings differ.", more), count);
  }
}

static void write_side(const GPtrArray *runs, const char *id, const char *key, TmJson *json)
{
  tm_json_begin_array(json, key);
  for (guint i = 0; i < runs->len; i++) {
    const TmSetUpFact *fact = find_fact(facts_of(runs, i), id);
    tm_json_string(json, NULL, fact ? fact->value : NULL);
  }
  tm_json_end_array(json);
}

void tm_set_up_write_differences(const GPtrArray *base, const GPtrArray *new, const char *key,
                                 TmJson *json)
{
  g_autoptr(GPtrArray) differences = find_differences(base, new);
  if (!differences) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_array(json, key);
  for (guint i = 0; i < differences->len; i++) {
    const TmSetUpFact *fact = differences->pdata[i];
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "setting", fact->id);
    write_side(base, fact->id, "base", json);
    write_side(new, fact->id, "new", json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
