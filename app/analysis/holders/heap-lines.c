#include "analysis/holders/heap-lines.h"

#include "analysis/common.h"
#include "analysis/holders/branches.h"
#include "analysis/objects/columns.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

enum {
  MAX_BRANCHES = 100 /* beneath one line */
};

const char *tm_heap_grouping_title(TmHeapGrouping grouping)
{
  static const char *const titles[] = {NC_("heap by", "Holder"), NC_("heap by", "Path"),
                                       NC_("heap by", "Class"), NC_("heap by", "Line")};
  return g_dpgettext2(NULL, "heap by", titles[grouping]);
}

static void clear_line(gpointer data)
{
  TmHeapLine *line = data;
  g_free(line->name);
  g_free(line->path);
  g_free(line->key);
}

static void add_parts(GArray *level, const TmHeapRanking *ranking, const GArray *parts)
{
  for (guint i = 0; i < parts->len; i++) {
    const TmHeapPart *part = tm_heap_part_at(parts, i);
    TmMethod place = {.file = (char *)part->file, .line = part->line};
    TmHeapLine line = {
        .name = part->file ? tm_method_location(&place, FALSE) : g_strdup(part->class_name),
        .class_name = part->file ? part->class_name : NULL,
        .file = part->file,
        .line = part->line,
        .amount = part->amount,
        .growth = part->growth,
        .retained = NAN,
        .is_estimate = part->file && ranking->sites_are_sampled,
    };
    g_array_append_val(level, line);
  }
}

static void add_holders(GArray *level, const TmHeapRanking *ranking)
{
  for (guint i = 0; i < ranking->holders->len; i++) {
    const TmHolder *holder = tm_heap_ranking_holder(ranking, i);
    TmHeapLine line = {
        .name = g_strdup(holder->path),
        .path = g_strdup(holder->path),
        .class_name = holder->classes->len ? tm_heap_part_at(holder->classes, 0)->class_name : NULL,
        .shared_with = holder->shared_with,
        .amount = holder->amount,
        .growth = holder->growth,
        .retained = holder->retained,
        .can_open = holder->sites->len + holder->classes->len > 0,
        .source = i,
    };
    g_array_append_val(level, line);
  }
}

static void add_branches(GArray *level, const TmHeapRanking *ranking, guint32 id)
{
  g_autoptr(GArray) branches = tm_heap_branches(ranking, id, MAX_BRANCHES);
  for (guint i = 0; i < branches->len; i++) {
    const TmHeapBranch *branch = &g_array_index(branches, TmHeapBranch, i);
    TmHeapLine line = {
        .name = g_strdup(branch->step),
        .path = branch->id == TM_NONE ? NULL : g_strdup(branch->path),
        .class_name = branch->id == TM_NONE ? NULL : branch->class_name,
        .amount = branch->amount,
        .growth = branch->growth,
        .retained = branch->retained,
        .can_open = branch->has_branches,
        .source = branch->id,
    };
    g_array_append_val(level, line);
  }
}

/* The lines beneath `parent`, or with NULL the outermost. They still need keys. */
static GArray *new_level(const TmHeapListQuery *query, const TmHeapLine *parent)
{
  const TmHeapRanking *ranking = query->ranking;
  GArray *level = g_array_new(FALSE, FALSE, sizeof(TmHeapLine));
  if (query->grouping == TM_HEAP_BY_PATH) {
    add_branches(level, ranking, parent ? parent->source : TM_TOP_BRANCH);
  } else if (query->grouping != TM_HEAP_BY_HOLDER) {
    add_parts(level, ranking,
              query->grouping == TM_HEAP_BY_CLASS ? ranking->classes : ranking->sites);
  } else if (parent) {
    const TmHolder *holder = tm_heap_ranking_holder(ranking, parent->source);
    add_parts(level, ranking, holder->sites->len > 0 ? holder->sites : holder->classes);
  } else {
    add_holders(level, ranking);
  }
  return level;
}

static double figure_of(const TmHeapRanking *ranking, const TmHeapLine *line, TmHeapColumn column)
{
  const TmHeapAmount *main = ranking->is_comparison ? &line->growth : &line->amount;
  return column == TM_HEAP_COLUMN_BYTES      ? line->amount.bytes
         : column == TM_HEAP_COLUMN_RETAINED ? line->retained
         : column == TM_HEAP_COLUMN_OBJECTS  ? main->objects
                                             : main->bytes;
}

static int compare_lines(gconstpointer left, gconstpointer right, gpointer data)
{
  const TmHeapLine *a = left, *b = right;
  const TmHeapListQuery *query = data;
  int sign = query->reversed ? -1 : 1;
  if (query->order == TM_HEAP_COLUMN_NAME)
    return sign * g_ascii_strcasecmp(a->name, b->name);
  if (query->order == TM_HEAP_COLUMN_CLASS)
    return sign * g_strcmp0(a->class_name, b->class_name);
  return tm_compare_falling(sign * figure_of(query->ranking, a, query->order),
                            sign * figure_of(query->ranking, b, query->order));
}

/* The heap's own growth would not do, since what shrank elsewhere comes off that. */
static double find_whole(const TmHeapRanking *ranking, const GArray *outermost)
{
  double gained = 0;
  for (guint i = 0; i < outermost->len; i++)
    gained += fmax(g_array_index(outermost, TmHeapLine, i).growth.bytes, 0);
  return ranking->is_comparison ? gained : ranking->amount.bytes;
}

/* It goes only as deep as the user has opened lines. */
static void list_level(GArray *lines, const TmHeapListQuery *query, const TmHeapLine *parent,
                       double whole)
{
  g_autoptr(GArray) level = new_level(query, parent);
  if (!parent)
    whole = find_whole(query->ranking, level);
  g_autofree char *search =
      parent || query->grouping == TM_HEAP_BY_PATH ? NULL : tm_search_prepare(query->typed);
  if (query->order != TM_HEAP_COLUMN_SHARE || query->reversed)
    g_array_sort_with_data(level, compare_lines, (gpointer)query);
  for (guint i = 0; i < level->len; i++) {
    TmHeapLine *line = &g_array_index(level, TmHeapLine, i);
    if (search && !tm_method_is_found(&(TmMethod){line->name, (char *)line->class_name}, search)) {
      clear_line(line);
      continue;
    }
    line->key = g_strjoin("\n", parent ? parent->key : tm_heap_grouping_title(query->grouping),
                          line->name, line->file ? line->class_name : NULL, NULL);
    line->share = tm_ratio(figure_of(query->ranking, line, TM_HEAP_COLUMN_SHARE), whole);
    line->depth = parent ? parent->depth + 1 : 0;
    line->is_open = line->can_open && g_hash_table_contains(query->open, line->key);
    g_array_append_val(lines, *line);
    if (line->is_open)
      list_level(lines, query, line, whole);
  }
}

GArray *tm_heap_lines_new(const TmHeapListQuery *query)
{
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(TmHeapLine));
  g_array_set_clear_func(lines, clear_line);
  list_level(lines, query, NULL, NAN);
  return lines;
}

char *tm_heap_line_cell(const TmHeapRanking *ranking, const TmHeapLine *line, TmHeapColumn column)
{
  if (column == TM_HEAP_COLUMN_NAME)
    return tm_printable_text(line->name);
  if (column == TM_HEAP_COLUMN_CLASS)
    return tm_printable_text(line->class_name ? line->class_name : "");
  double figure = column == TM_HEAP_COLUMN_SHARE ? line->share : figure_of(ranking, line, column);
  if (isnan(figure))
    return g_strdup("–");
  if (column == TM_HEAP_COLUMN_SHARE)
    return tm_format_value(figure, TM_UNIT_SHARE);
  gboolean is_count = column == TM_HEAP_COLUMN_OBJECTS;
  g_autofree char *text =
      tm_format_amount(figure, is_count ? TM_UNIT_COUNT : TM_UNIT_BYTES,
                       column == TM_HEAP_COLUMN_GROWTH || (is_count && ranking->is_comparison));
  return g_strconcat(line->is_estimate ? "≈ " : "", text, NULL);
}

char *tm_heap_line_explain(const TmHeapLine *line)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *whole = line->file
                          ? tm_words_take(words, g_strdup_printf("%s:%u", line->file, line->line))
                      : line->path ? line->path
                                   : line->name;
  GString *text = g_string_new(tm_words_take(words, tm_printable_text(whole)));
  if (line->shared_with) {
    g_string_append(text, " — ");
    g_string_append_printf(text,
                           _("%s holds much of this too, so freeing one alone would not help."),
                           tm_words_take(words, tm_printable_text(line->shared_with)));
  }
  if (line->is_estimate)
    g_string_append_printf(text, " — %s", _("Estimated from sampled objects."));
  return g_string_free(text, FALSE);
}

char *tm_heap_ranking_sum_up(const TmHeapRanking *ranking)
{
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = g_string_new(NULL);
  tm_say(text, _("Whole heap: %s; objects: %s."),
         tm_words_value(words, ranking->amount.bytes, TM_UNIT_BYTES),
         tm_words_count(words, ranking->amount.objects));
  if (ranking->is_comparison)
    tm_say(text, _("Growth: %s; objects: %s."),
           tm_words_take(words, tm_format_amount(ranking->growth.bytes, TM_UNIT_BYTES, TRUE)),
           tm_words_take(words, tm_format_amount(ranking->growth.objects, TM_UNIT_COUNT, TRUE)));
  return g_string_free(text, FALSE);
}
