#include "analysis/memory/parts.h"
#include "analysis/memory/split.h"
#include "core/units.h"

#include <glib/gi18n.h>

#define NOTABLE_SHARE 0.05 /* of resident memory */

static const struct {
  const char *id, *title, *meaning;
} PARTS[TM_N_MEMORY_PARTS] = {
    [TM_PART_USED_SLOTS] = {"used_slots", N_("Used slots"),
                            N_("Ruby’s objects, with garbage that awaits a GC.")},
    [TM_PART_FREE_SLOTS] = {"free_slots", N_("Free slots"),
                            N_("Room for more objects in Ruby’s heap.")},
    [TM_PART_SLOTS] = {"slots", N_("Ruby’s heap"), N_("Slots for objects, used or free.")},
    [TM_PART_MALLOC_USED] = {"malloc_used", N_("malloc in use"),
                             N_("The contents of larger objects, and the data of C code.")},
    [TM_PART_MALLOC_FREE] = {"malloc_free", N_("Free in malloc"),
                             N_("Freed, but not returned to the system.")},
    [TM_PART_REST] = {"rest", N_("The rest"),
                      N_("Stacks, compiled code, and memory that C code maps for itself.")},
    [TM_PART_UNSPLIT] = {"unsplit", N_("Not split"), N_("No reading tells which part this is.")},
};

/* What is true of at least one of the processes. */
typedef struct {
  gboolean has_heap, has_slots, has_malloc, has_sharing;
  gboolean hides_malloc, shares;
  guint n_resident;
  double most_swapped;
} Facts;

const char *tm_memory_part_id(TmMemoryPart part)
{
  return PARTS[part].id;
}

const char *tm_memory_part_title(TmMemoryPart part)
{
  return _(PARTS[part].title);
}

const char *tm_memory_part_meaning(TmMemoryPart part)
{
  return _(PARTS[part].meaning);
}

/* 0 unless it is ever a notable share of resident memory. */
static double notable_peak(const GArray *points, const GArray *resident)
{
  double peak = 0;
  for (guint i = 0; points && resident && i < points->len; i++) {
    const TmPoint *point = tm_point_at(points, i);
    if (point->value > NOTABLE_SHARE * tm_point_until(resident, point->time)->value)
      peak = MAX(peak, point->value);
  }
  return peak;
}

static void add_facts(Facts *facts, const TmMemoryReadings *readings)
{
  facts->n_resident += readings->resident != NULL;
  facts->has_heap |= readings->heap || readings->used_slots;
  facts->has_slots |= readings->used_slots != NULL;
  facts->has_malloc |= readings->malloc_used != NULL;
  facts->has_sharing |= readings->shared != NULL;
  facts->hides_malloc |= readings->shared && !readings->malloc_used;
  facts->shares |= notable_peak(readings->shared, readings->resident) > 0;
  double swapped = notable_peak(readings->swapped, readings->resident);
  facts->most_swapped = MAX(facts->most_swapped, swapped);
}

static const char *explain_missing(const TmSession *session, const Facts *facts)
{
  if (facts->n_resident == 0)
    return session->recorded ? _("Resident memory is unavailable: GC data was switched off, or the "
                                 "program could not read /proc.")
                             : _("Resident memory is unavailable: this file does not have it.");
  if (!session->recorded)
    return facts->has_heap
               ? _("This file does not tell how memory outside Ruby’s heap is used. A recording "
                   "does.")
               : _("This file does not tell how resident memory is used. A recording does.");
  if (facts->hides_malloc)
    return _("malloc’s parts are unavailable: only glibc’s malloc tells them, and this program "
             "uses another, such as jemalloc.");
  if (facts->has_malloc)
    return NULL;
  return facts->has_slots ? _("malloc’s parts are unavailable: they were not read in this time.")
                          : _("Only Ruby’s heap is told apart in this recording. Record again to "
                              "see the other parts.");
}

GPtrArray *tm_memory_parts_notes(const TmSession *session, guint32 process)
{
  Facts facts = {0};
  for (guint32 i = 0; i < session->processes->len; i++) {
    if (process != TM_NONE && process != i)
      continue;
    TmMemoryReadings readings = tm_memory_readings(session, i);
    add_facts(&facts, &readings);
  }
  GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
  const char *missing = explain_missing(session, &facts);
  if (missing)
    g_ptr_array_add(notes, g_strdup(missing));
  if (facts.n_resident > 1 && (facts.shares || !facts.has_sharing))
    g_ptr_array_add(notes, g_strdup(_("A page that processes share counts for each of them, so "
                                      "together they take less than this sum.")));
  if (facts.most_swapped > 0) {
    g_autofree char *size = tm_format_value(facts.most_swapped, TM_UNIT_BYTES);
    g_ptr_array_add(notes, g_strdup_printf(_("Up to %s was swapped out. That is not resident, and "
                                             "makes the split inexact."),
                                           size));
  }
  return notes;
}
