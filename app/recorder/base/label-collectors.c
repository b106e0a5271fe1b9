#include "recorder/base/label-collectors.h"

#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/spool-writer.h"

#include <string.h>

#define NO_COLLECTOR UINT32_MAX

static uint32_t first_collector(void)
{
  return tm_recorder.control->n_collectors;
}

static uint32_t end_of_collectors(void)
{
  return first_collector() + tm_recorder.control->n_label_collectors;
}

static const char *glob_of(uint32_t collector)
{
  return tm_recorder.control->collectors[collector].pattern.method;
}

static uint32_t last_match(const TmText *label)
{
  for (uint32_t i = end_of_collectors(); i-- > first_collector();)
    if (tm_glob_matches(glob_of(i), label->text))
      return i;
  return NO_COLLECTOR;
}

/* Done as requests end, so that a server that is killed still has its nearest names. */
static void compare(TmText *label)
{
  if (label->is_compared)
    return;
  label->is_compared = true;
  for (uint32_t i = first_collector(); i < end_of_collectors(); i++) {
    char name[TM_PATTERN_MAX];
    /* Further than this, more of the name would be wrong than right. */
    unsigned limit = (unsigned)strlen(glob_of(i)) + 3;
    if (tm_glob_matches(glob_of(i), label->text))
      tm_regions_note_match_locked(i);
    else if (!tm_regions_has_matched(i) && tm_label_to_pattern(label->text, name))
      tm_regions_note_near_miss(i, name, tm_glob_distance(glob_of(i), label->text, limit), limit);
  }
}

static TmRegion *region_of(const TmFiber *fiber, const TmOpenRequest *request)
{
  for (uint32_t i = fiber->n_regions; i-- > 0;)
    if (fiber->regions[i].request_level == request->view.level)
      return &fiber->regions[i];
  return NULL;
}

void tm_label_collectors_apply(TmFiber *fiber, TmOpenRequest *request)
{
  if (tm_recorder.control->n_label_collectors == 0)
    return;
  uint32_t collector = last_match(request->label);
  TmRegion *region = region_of(fiber, request);
  if (region && region->collector == collector)
    return;
  /* Only a request's last label counts. */
  if (region)
    tm_region_close(NULL, fiber, region, TM_CALL_FLAG_UNCOUNTED);
  if (collector == NO_COLLECTOR)
    return;

  bool collect = tm_recorder.control->collectors[collector].collect;
  uint8_t flags = tm_regions_entry_flags(fiber, collector) | TM_CALL_FLAG_OF_LABEL;
  tm_region_add(fiber, (TmRegion){
                           .request_level = request->view.level,
                           .start = tm_now(),
                           .collector = collector,
                           .thread_number = request->thread_number,
                           .flags = flags | (request->counts ? 0 : TM_CALL_FLAG_UNCOUNTED),
                           .collect = collect,
                       });
  /* The moment before it had its label does not make it a collected request. */
  request->was_on &= collect;
}

void tm_label_collectors_end(TmFiber *fiber, TmOpenRequest *request, uint8_t flags)
{
  if (tm_recorder.control->n_label_collectors == 0)
    return;
  compare(request->label);
  TmRegion *region = region_of(fiber, request);
  if (region)
    tm_region_close(NULL, fiber, region, flags);
}
