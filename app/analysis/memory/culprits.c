/* The lines that make the growth and the paths that hold it, and which of them the verdict names.
 */
#include "analysis/common.h"
#include "analysis/memory/report-private.h"
#include "core/heap-snapshot.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

static const TmObjectAmount UNAVAILABLE = {NAN, NAN, NAN, NAN};

void tm_memory_site_clear(TmMemorySite *site)
{
  g_free(site->file);
  g_free(site->class_name);
}

void tm_memory_holder_clear(TmMemoryHolder *holder)
{
  g_free(holder->path);
  g_free(holder->shared_with);
}

static void list_counted_sites(TmMemoryReport *report, const TmHeapRanking *ranking)
{
  report->sites_show_growth = ranking->is_comparison;
  report->site_measure = ranking->is_comparison ? TM_OBJECTS_GROWING : TM_OBJECTS_ALIVE;
  for (guint i = 0; i < MIN(ranking->sites->len, TM_MEMORY_MAX_ROWS); i++) {
    const TmHeapPart *part = tm_heap_part_at(ranking->sites, i);
    if (part->growth.bytes <= 0)
      break;
    TmMemorySite site = {
        g_strdup(part->file),
        part->line,
        g_strdup(part->class_name),
        TM_NONE,
        TM_NONE,
        {part->amount.objects, part->amount.bytes},
        ranking->is_comparison ? (TmObjectAmount){part->growth.objects, part->growth.bytes}
                               : UNAVAILABLE,
    };
    g_array_append_val(report->sites, site);
  }
}

/* Requests in progress aside; NULL if there is none. */
static const TmHolder *first_holder(const TmHeapPair *pair)
{
  for (guint i = 0; i < pair->origins->len; i++)
    if (!g_array_index(pair->origins, TmHolderOrigin, i).is_passing)
      return tm_heap_ranking_holder(pair->ranking, i);
  return NULL;
}

static gboolean names_first_holder(const TmHeapPair *pair)
{
  const TmHolder *first = first_holder(pair);
  return first && !first->is_internal && !strstr(first->path, "→");
}

static guint32 snapshot_before(const TmMemoryReport *report, guint32 row)
{
  while (row-- > 0)
    if (tm_session_heap_snapshot(report->session, row)->process == report->process)
      return row;
  return TM_NONE;
}

/* The objects of a thread or a method that has ended can linger to the last snapshot, nameless. */
static void look_before_the_end(TmMemoryReport *report, TmProgress *progress)
{
  if (report->answer != TM_MEMORY_RETAINED || report->older == TM_NONE ||
      tm_session_heap_snapshot(report->session, report->newer)->reason != TM_SNAPSHOT_AT_END ||
      names_first_holder(report->heaps))
    return;
  guint32 newer = snapshot_before(report, report->newer);
  guint32 older = report->older < newer ? report->older : snapshot_before(report, newer);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  g_autoptr(TmHeapPair) pair =
      tm_heap_pair_get(report->session, older, newer, NULL, &unshown, NULL);
  if (!pair || !names_first_holder(pair) || !first_holder(report->heaps) ||
      first_holder(pair)->amount.bytes <
          TM_NOTABLE_PART * first_holder(report->heaps)->growth.bytes ||
      !pair->ranking->is_comparison)
    return;
  /* Unless the end has the same holder, and it is only not the first there. */
  for (guint i = 0; i < report->heaps->ranking->holders->len; i++)
    if (g_str_equal(tm_heap_ranking_holder(report->heaps->ranking, i)->path,
                    first_holder(pair)->path))
      return;
  tm_heap_pair_unref(report->heaps);
  report->heaps = g_steal_pointer(&pair);
  report->older = older;
  report->newer = newer;
}

gboolean tm_memory_list_holders(TmMemoryReport *report, TmHeapPair *known, TmProgress *progress,
                                GError **error)
{
  if (report->newer == TM_NONE)
    return TRUE;
  g_autoptr(GError) failure = NULL;
  report->heaps =
      tm_heap_pair_get(report->session, report->older, report->newer, known, progress, &failure);
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  if (!report->heaps) {
    g_ptr_array_add(report->notes, g_strdup(failure->message));
    return TRUE;
  }

  look_before_the_end(report, progress);
  if (!tm_progress_update(progress, 1, error))
    return FALSE;

  const TmHeapRanking *ranking = report->heaps->ranking;
  report->holders_show_growth = ranking->is_comparison;
  for (guint i = 0; i < MIN(ranking->holders->len, TM_MEMORY_MAX_ROWS); i++) {
    const TmHolder *from = tm_heap_ranking_holder(ranking, i);
    const TmHolderOrigin *origin = tm_heap_pair_origin(report->heaps, from);
    if (origin->is_passing ||
        (ranking->is_comparison && report->session->recorded &&
         !tm_memory_is_notable(from->growth.bytes, first_holder(report->heaps)->growth.bytes,
                               from->is_internal)))
      continue;
    TmMemoryHolder holder = {g_strdup(from->path), g_strdup(from->shared_with), from->amount,
                             from->growth, origin};
    g_array_append_val(report->holders, holder);
  }
  if (!report->session->has_objects && !ranking->sites_are_sampled)
    list_counted_sites(report, ranking);
  return TRUE;
}

static const TmMemorySite *find_site(const TmMemoryReport *report, const char *file, guint32 line)
{
  for (guint i = 0; i < report->sites->len; i++) {
    const TmMemorySite *site = tm_memory_report_site(report, i);
    if (site->line == line && g_strcmp0(site->file, file) == 0)
      return site;
  }
  return NULL;
}

/* One that rose all along says more than one that rose once, by however much. */
static const TmMemorySite *find_chief_site(const TmMemoryReport *report)
{
  if (report->sites->len == 0 || report->site_measure == TM_OBJECTS_ALLOCATED)
    return NULL;
  guint32 line = tm_memory_report_diagnosis(report)->kept.line;
  const TmMemorySite *site = line == TM_NONE
                                 ? NULL
                                 : find_site(report, tm_memory_file_of(report->session, line),
                                             tm_session_location(report->session, line)->line);
  if (site)
    return site;
  site = tm_memory_report_site(report, 0);
  return site->file && !(site->amount.bytes < TM_NOTABLE_PART * report->growth) ? site : NULL;
}

static double weigh_holder(const TmHeapRanking *ranking, const TmHolder *holder)
{
  return ranking->is_comparison ? holder->growth.bytes : holder->amount.bytes;
}

TmCulprit tm_memory_find_culprit(const TmMemoryReport *report)
{
  TmCulprit culprit = {find_chief_site(report)};
  culprit.class_name = culprit.site ? culprit.site->class_name : NULL;
  const TmHeapRanking *ranking = report->heaps ? report->heaps->ranking : NULL;
  const TmHolder *first = ranking ? first_holder(report->heaps) : NULL;
  if (!first)
    return culprit;
  if (culprit.site) {
    culprit.holder = tm_heap_ranking_holder_of(ranking, culprit.site->file, culprit.site->line,
                                               culprit.class_name);
    /* A line that was seen to leak stands, though warming up has added more elsewhere. */
    const TmKept *kept = &tm_memory_report_diagnosis(report)->kept;
    if ((kept->line != TM_NONE && kept->error > 0) ||
        (culprit.holder &&
         weigh_holder(ranking, culprit.holder) >= TM_NOTABLE_PART * weigh_holder(ranking, first)))
      return culprit;
  }
  /* With one snapshot of a growing program, the largest holder may be any. */
  if (!ranking->is_comparison && report->session->recorded)
    return culprit;

  culprit = (TmCulprit){
      NULL, first, first->classes->len ? tm_heap_part_at(first->classes, 0)->class_name : NULL};
  const TmHeapPart *part = first->sites->len ? tm_heap_part_at(first->sites, 0) : NULL;
  const TmMemorySite *site = part ? find_site(report, part->file, part->line) : NULL;
  if (site && site->file && g_strcmp0(site->class_name, culprit.class_name) == 0)
    culprit.site = site;
  return culprit;
}

/* The report's own list of lines may cover another time than the holder's snapshots. */
double tm_culprit_line_share(const TmCulprit *culprit)
{
  if (!culprit->site || !culprit->holder)
    return NAN;
  double bytes = 0;
  for (guint i = 0; i < culprit->holder->sites->len; i++) {
    const TmHeapPart *part = tm_heap_part_at(culprit->holder->sites, i);
    if (part->line == culprit->site->line && g_strcmp0(part->file, culprit->site->file) == 0)
      bytes += part->growth.bytes;
  }
  return bytes > 0 ? tm_ratio(bytes, culprit->holder->growth.bytes) : NAN;
}

gboolean tm_culprit_is_indirect(const TmCulprit *culprit)
{
  return culprit->holder && (!culprit->site || culprit->site->own_line != TM_NONE ||
                             culprit->site->growth.bytes < culprit->holder->growth.bytes / 2);
}

char *tm_name_file_line(const char *file, guint32 line)
{
  return tm_method_location(&(TmMethod){.file = (char *)file, .line = line}, FALSE);
}

char *tm_name_location(const TmSession *session, guint32 location)
{
  if (location == TM_NONE)
    return NULL;
  return tm_name_file_line(tm_memory_file_of(session, location),
                           tm_session_location(session, location)->line);
}

char *tm_name_culprit(const TmMemoryReport *report, const TmCulprit *culprit)
{
  if (!culprit->site && !culprit->holder)
    return NULL;
  g_autoptr(TmWords) words = tm_words_new();
  const char *name = tm_words_take(words, tm_name_objects(report, culprit));
  if (culprit->site) {
    g_autofree char *line = tm_name_file_line(culprit->site->file, culprit->site->line);
    g_autofree char *own = tm_name_location(report->session, culprit->site->own_line);
    /* Translators: objects, the program's line, and the library's line that it called. */
    name = tm_words_take(words, own ? g_strdup_printf(_("%s from %s through %s"), name, own, line)
                                    : g_strdup_printf(_("%s from %s"), name, line));
  }
  /* Ruby's own roots tell nobody what to change, unless nothing else is known. */
  gboolean names_holder = culprit->holder && !(culprit->holder->is_internal && culprit->site);
  if (!names_holder)
    return g_strdup(name);
  const TmOriginLine *made = &tm_heap_pair_origin(report->heaps, culprit->holder)->itself;
  g_autofree char *line = tm_name_file_line(made->file, made->line);
  /* Translators: objects, the path that holds them, and the line that made that holder. */
  return line && tm_culprit_is_indirect(culprit)
             ? g_strdup_printf(_("%s, held by %s from %s"), name, culprit->holder->path, line)
             : g_strdup_printf(_("%s, held by %s"), name, culprit->holder->path);
}
