#include "analysis/common.h"
#include "analysis/findings/analysis.h"
#include "analysis/gc-variables.h"

#include <glib/gi18n.h>

static gboolean has_timed_gcs(const TmAnalysis *analysis)
{
  return analysis->statistics->kinds[TM_KIND_ALL].costs.count > 0;
}

static gboolean has_enough_evidence(const TmAnalysis *analysis)
{
  TmBlame blame = tm_analysis_verdict(analysis)->blame;
  if (blame == TM_BLAME_UNKNOWN || tm_many_gcs_unseen(analysis->session))
    return FALSE;
  return analysis->statistics->rows->len > 0 ? has_timed_gcs(analysis) : blame == TM_BLAME_NOT_GC;
}

gboolean tm_analysis_is_healthy(const TmAnalysis *analysis)
{
  return has_enough_evidence(analysis) && analysis->findings->len == 0 &&
         analysis->unchecked->len == 0 && !tm_analysis_verdict(analysis)->is_notable;
}

void tm_analysis_explain_no_findings(const TmAnalysis *analysis, const char **title,
                                     const char **text)
{
  if (tm_analysis_is_healthy(analysis)) {
    *title = _("Nothing to fix");
    *text = tm_analysis_verdict(analysis)->blame >= TM_BLAME_PARTLY_GC
                ? _("GC shows in the figures, but takes too little time to be worth changing.")
                : _("There is nothing to fix in how this run uses GC, and its memory levels off.");
  } else if (has_enough_evidence(analysis) && analysis->unchecked->len == 0) {
    *title = _("No other findings");
    *text = _("Apart from the slow requests above, every check found nothing.");
  } else if (has_enough_evidence(analysis)) {
    *title = _("No findings, but not everything could be checked");
    *text = _("The checks that were possible found nothing. The others follow.");
  } else if (has_timed_gcs(analysis)) {
    *title = _("No findings");
    *text = _("These GCs show no known problem, but they are not enough to rule one out.");
  } else {
    *title = _("Nothing could be checked");
    *text = _("Findings need a record of single GCs, with their times.");
  }
}

char *tm_analysis_explain_advice(const TmAnalysis *analysis)
{
  const TmAdvice *advice = &analysis->advice;
  for (guint i = 0; i < analysis->findings->len; i++)
    if (g_array_index(analysis->findings, TmFinding, i).settings->len == advice->settings->len)
      return NULL;
  if (advice->settings->len == 0)
    return NULL;
  g_autofree char *before = tm_format_value(advice->peak_rss, TM_UNIT_BYTES);
  g_autofree char *after = tm_format_value(advice->predicted_peak_rss, TM_UNIT_BYTES);
  return g_strdup_printf(
      _("Together, the settings above should take peak RSS from %s to about %s."), before, after);
}

static void describe_evidence(const TmFinding *finding, TmSheet *sheet)
{
  if (isnan(finding->weight.range.start))
    return;
  g_autofree char *from = tm_format_value(finding->weight.range.start, TM_UNIT_INSTANT);
  g_autofree char *to = tm_format_value(finding->weight.range.end, TM_UNIT_INSTANT);
  tm_sheet_add(sheet, TM_BLOCK_NOTE,
               finding->is_about_memory ? _("Evidence: “tidemark-cli memory”, from %s to %s.")
               : finding->evidence == TM_EVIDENCE_SLOW_CALLS
                   ? _("Evidence: “tidemark-cli requests”; one such request is from %s to %s.")
               : finding->evidence == TM_EVIDENCE_TRIGGERS
                   ? _("Evidence: the triggers in “tidemark-cli stats”, from %s to %s.")
                   : _("Evidence: the causes and memory in “tidemark-cli stats”, from %s to %s."),
               from, to);
}

void tm_analysis_describe_findings(const TmAnalysis *analysis, TmSheet *sheet)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", verdict->title);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", verdict->text);
  for (guint i = 0; i < analysis->call_verdicts->len; i++) {
    const TmVerdict *other = &g_array_index(analysis->call_verdicts, TmVerdict, i);
    if (other == verdict)
      continue;
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", other->title);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", other->text);
  }

  for (guint i = 0; i < analysis->findings->len; i++) {
    const TmFinding *finding = &g_array_index(analysis->findings, TmFinding, i);
    g_autofree char *lines = tm_export_lines(finding->settings);
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%u. %s", i + 1, finding->title);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", finding->text->str);
    if (*lines)
      tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", lines);
    describe_evidence(finding, sheet);
  }
  if (analysis->findings->len == 0) {
    const char *title, *text;
    tm_analysis_explain_no_findings(analysis, &title, &text);
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", title);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", text);
  }
  g_autofree char *advice = tm_analysis_explain_advice(analysis);
  if (advice)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", advice);
  tm_sheet_add_notes(sheet, analysis->notes);
}

static void write_finding(const TmFinding *finding, TmJson *json)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "id", finding->id);
  tm_json_string(json, "title", finding->title);
  tm_json_string(json, "text", finding->text->str);
  tm_json_strings(json, "settings", finding->settings);
  tm_json_number(json, "predicted_extra_rss_bytes", round(finding->memory_cost));
  tm_json_begin_object(json, "evidence");
  tm_json_string(json, "part", TM_EVIDENCE_IDS[finding->evidence]);
  tm_json_integer(json, "gc_count", finding->weight.count);
  tm_json_milliseconds(json, "gc_time_ms", finding->weight.cost);
  tm_json_instant(json, "from_s", finding->weight.range.start);
  tm_json_instant(json, "to_s", finding->weight.range.end);
  tm_json_end_object(json);
  tm_json_end_object(json);
}

void tm_analysis_write_findings(const TmAnalysis *analysis, TmJson *json)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  tm_json_begin_object(json, "verdict");
  gboolean of_collector = verdict->requests && verdict->requests->collector != TM_NONE;
  tm_json_string(json, "collector", of_collector ? verdict->requests->name : NULL);
  tm_verdict_write_json(verdict, json);
  tm_json_end_object(json);
  tm_json_begin_array(json, "other_verdicts");
  for (guint i = 0; i < analysis->call_verdicts->len; i++) {
    const TmVerdict *other = &g_array_index(analysis->call_verdicts, TmVerdict, i);
    if (other == verdict)
      continue;
    tm_json_begin_object(json, NULL);
    tm_verdict_write_json(other, json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_boolean(json, "nothing_to_fix", tm_analysis_is_healthy(analysis));
  tm_json_begin_array(json, "findings");
  for (guint i = 0; i < analysis->findings->len; i++)
    write_finding(&g_array_index(analysis->findings, TmFinding, i), json);
  tm_json_end_array(json);
  tm_json_begin_object(json, "advice");
  tm_json_strings(json, "settings", analysis->advice.settings);
  tm_json_number(json, "peak_rss_bytes", analysis->advice.peak_rss);
  tm_json_number(json, "predicted_peak_rss_bytes", round(analysis->advice.predicted_peak_rss));
  tm_json_end_object(json);
  tm_json_strings(json, "unchecked", analysis->unchecked);
  tm_json_strings(json, "notes", analysis->notes);
}
