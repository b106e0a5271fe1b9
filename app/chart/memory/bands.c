#include "chart/memory/bands.h"

#include "chart/timeline/card.h"

#include <glib/gi18n.h>

static const TmColorRole PART_ROLES[TM_N_MEMORY_PARTS] = {
    [TM_PART_USED_SLOTS] = TM_COLOR_HEAP,
    [TM_PART_FREE_SLOTS] = TM_COLOR_FREE_SLOTS,
    [TM_PART_SLOTS] = TM_COLOR_HEAP,
    [TM_PART_MALLOC_USED] = TM_COLOR_MALLOC_USED,
    [TM_PART_MALLOC_FREE] = TM_COLOR_MALLOC_FREE,
    [TM_PART_REST] = TM_COLOR_OTHER_MEMORY,
    [TM_PART_UNSPLIT] = TM_COLOR_UNRECORDED,
};

static void offer(TmMemoryBands *bands, const TmMemoryChart *chart, TmMemoryBand band)
{
  for (guint i = 0; i < chart->points->len; i++)
    if (!isnan(tm_memory_band_value(&band, tm_memory_chart_point(chart, i)))) {
      bands->bands[bands->length++] = band;
      return;
    }
}

static void offer_parts(TmMemoryBands *bands, const TmMemoryChart *chart)
{
  for (int part = 0; part < TM_N_MEMORY_PARTS; part++) {
    TmMemoryBand band = {tm_memory_part_title(part), PART_ROLES[part],
                         offsetof(TmMemoryParts, parts) + part * sizeof(double)};
    if (part == TM_PART_UNSPLIT && bands->length == 0)
      band = (TmMemoryBand){_("Resident memory"), TM_COLOR_RSS, band.offset};
    offer(bands, chart, band);
  }
}

TmMemoryBands tm_memory_bands(const TmMemoryChart *chart, TmMemoryView view)
{
  for (int other = 0; other < TM_N_MEMORY_VIEWS && !chart->has_view[view]; other++)
    if (chart->has_view[other])
      view = other;
  TmMemoryBands bands = {view, view == TM_MEMORY_VIEW_SLOTS ? TM_UNIT_COUNT : TM_UNIT_BYTES};
  if (view == TM_MEMORY_VIEW_PARTS) {
    offer_parts(&bands, chart);
  } else if (view == TM_MEMORY_VIEW_SHARING) {
    offer(&bands, chart,
          (TmMemoryBand){C_("memory", "Private"), TM_COLOR_RSS, offsetof(TmMemoryParts, unshared)});
    offer(&bands, chart,
          (TmMemoryBand){C_("memory", "Shared"), TM_COLOR_SHARED, offsetof(TmMemoryParts, shared)});
  } else {
    offer(&bands, chart,
          (TmMemoryBand){_("Live slots"), TM_COLOR_HEAP, offsetof(TmMemoryParts, live_slots)});
    offer(&bands, chart,
          (TmMemoryBand){tm_memory_part_title(TM_PART_FREE_SLOTS), TM_COLOR_FREE_SLOTS,
                         offsetof(TmMemoryParts, free_slots)});
  }
  bands.counts_once =
      chart->is_sum && chart->has_view[TM_MEMORY_VIEW_SHARING] && bands.unit == TM_UNIT_BYTES;
  return bands;
}

double tm_memory_bands_total(const TmMemoryBands *bands, const TmMemoryParts *parts)
{
  double total = NAN;
  for (guint i = 0; i < bands->length; i++) {
    double value = tm_memory_band_value(&bands->bands[i], parts);
    if (!isnan(value))
      total = fmax(total, 0) + value;
  }
  return total;
}

const char *tm_memory_counted_once_title(void)
{
  return _("Shared pages counted once");
}

static void add_mark_lines(GArray *card, const TmMemoryChart *chart, const TmMemoryMark *mark)
{
  g_autofree char *time = tm_format_value(mark->time, tm_memory_chart_time_unit(chart));
  tm_card_add_text(card, g_strdup_printf(_("Heap snapshot at %s"), time));
  tm_card_add_figure(card, TM_N_SERIES, _("Objects"), mark->objects, TM_UNIT_COUNT);
  tm_card_add_figure(card, TM_N_SERIES, _("Size"), mark->bytes, TM_UNIT_BYTES);
}

static void add_point_lines(GArray *card, const TmMemoryChart *chart, const TmMemoryBands *bands,
                            const TmMemoryParts *point)
{
  g_autofree char *time = tm_format_value(point->time, tm_memory_chart_time_unit(chart));
  g_autofree char *total = tm_format_value(tm_memory_bands_total(bands, point), bands->unit);
  tm_card_add_text(card, g_strdup_printf(_("%s, at %s"), total, time));
  for (guint i = bands->length; i-- > 0;) {
    const TmMemoryBand *band = &bands->bands[i];
    double value = tm_memory_band_value(band, point);
    /* These two stand in for others, so their absence is no gap. */
    gboolean is_stand_in = band->offset == offsetof(TmMemoryParts, parts[TM_PART_UNSPLIT]) ||
                           band->offset == offsetof(TmMemoryParts, parts[TM_PART_SLOTS]);
    if (!isnan(value) || !is_stand_in)
      tm_card_add_colored(card, band->role, band->title, value, bands->unit);
  }
  if (bands->counts_once)
    tm_card_add_figure(card, TM_N_SERIES, tm_memory_counted_once_title(), point->proportional,
                       TM_UNIT_BYTES);
}

GArray *tm_memory_chart_card(const TmMemoryChart *chart, const TmMemoryChartState *state)
{
  GArray *card = tm_card_new();
  const TmMemoryMark *mark = tm_memory_chart_mark(chart, state->hovered);
  if (mark) {
    add_mark_lines(card, chart, mark);
  } else if (!isnan(state->cursor) && chart->points->len > 0) {
    TmMemoryBands bands = tm_memory_bands(chart, state->view);
    add_point_lines(card, chart, &bands,
                    tm_memory_chart_point(chart, tm_memory_chart_nearest(chart, state->cursor)));
  }
  return card;
}
