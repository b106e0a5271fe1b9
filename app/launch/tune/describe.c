#include "analysis/common.h"
#include "analysis/gc-variables.h"
#include "launch/tune/tune.h"

#include <glib/gi18n.h>

#define FEW_GCS 3

static void add_figure(TmBlock *table, const TmChange *change, TmUnit unit, gboolean is_baseline)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *value = tm_words_value(words, change->new.median, unit);
  const char *remark = change->outcome >= TM_OUTCOME_BETTER
                           ? tm_words_take(words, tm_change_format(change->relative))
                           : tm_outcome_label(change->outcome);
  tm_table_take_text(table, is_baseline || change->outcome == TM_OUTCOME_UNAVAILABLE
                                ? g_strdup(value)
                                : g_strdup_printf("%s (%s)", value, remark));
}

static gboolean has_few_gcs(const TmTuning *tuning)
{
  for (guint i = 0; i < tuning->candidates->len; i++)
    if (((const TmCandidate *)tuning->candidates->pdata[i])->gc_count.new.median < FEW_GCS)
      return TRUE;
  return FALSE;
}

static void describe_figures(const TmTuning *tuning, TmSheet *sheet)
{
  const char *titles[] = {_("Candidate"), _("GCs"), _("GC Time"),
                          tuning->collector ? _("Latency p99") : _("Pause p99"), _("Peak RSS")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrr", titles);
  for (guint i = 0; i < tuning->candidates->len; i++) {
    const TmCandidate *candidate = tuning->candidates->pdata[i];
    if (candidate->failure)
      continue;
    tm_table_add_text(table, candidate->label);
    tm_table_add_value(table, candidate->gc_count.new.median, TM_UNIT_COUNT);
    add_figure(table, &candidate->gc_time, TM_UNIT_DURATION, i == 0);
    add_figure(table, &candidate->p99, TM_UNIT_DURATION, i == 0);
    add_figure(table, &candidate->peak_rss, TM_UNIT_BYTES, i == 0);
  }
  g_autofree char *count = tm_format_value(tuning->runs_each, TM_UNIT_COUNT);
  tm_sheet_add(sheet, TM_BLOCK_NOTE,
               ngettext("Figures are medians of %s run each, on Ruby %s. A change within the "
                        "spread of the runs is noise.",
                        "Figures are medians of %s runs each, on Ruby %s. A change within the "
                        "spread of the runs is noise.",
                        tuning->runs_each),
               count, tuning->ruby ? tuning->ruby : "?");
  if (tuning->is_server)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("Boot and warm-up are left out of all but peak RSS, which is that of the "
                   "largest process."));
  if (tuning->is_server && has_few_gcs(tuning))
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("Some loads held so few GCs that their times depend on where those fell. A "
                   "longer load is surer."));
}

static void describe_settings(const TmCandidate *candidate, TmSheet *sheet)
{
  g_autofree char *lines = tm_export_lines(candidate->settings);
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", lines);
}

static void describe_baseline(const TmTuning *tuning, TmSheet *sheet)
{
  if (tuning->inherited->len == 0) {
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("The baseline ran with no RUBY_GC_* variable."));
    return;
  }
  g_autofree char *lines = g_strjoinv("\n", (char **)tuning->inherited->pdata);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("The baseline inherited these variables:"));
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", lines);
}

void tm_tuning_describe(const TmTuning *tuning, TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", tuning->title);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", tuning->text->str);
  if (tuning->best)
    describe_settings(tuning->best, sheet);
  if (tuning->runs_each > 0)
    describe_figures(tuning, sheet);
  describe_baseline(tuning, sheet);
  for (guint i = 1; i < tuning->candidates->len; i++) {
    const TmCandidate *candidate = tuning->candidates->pdata[i];
    if (candidate == tuning->best)
      continue;
    tm_sheet_add(sheet, TM_BLOCK_TEXT,
                 candidate->failure ? _("“%s” was given up:") : _("“%s” was:"), candidate->label);
    describe_settings(candidate, sheet);
    if (candidate->failure)
      tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", candidate->failure);
  }
}

static void write_change(const TmChange *change, TmUnit unit, const char *key, TmJson *json)
{
  tm_json_begin_object(json, key);
  tm_change_write_json(change, unit, json);
  tm_json_end_object(json);
}

static void write_candidate(const TmCandidate *candidate, TmJson *json)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "id", candidate->id);
  tm_json_strings(json, "settings", candidate->settings);
  tm_json_string(json, "failure", candidate->failure);
  tm_json_boolean(json, "latency_gain", candidate->latency_gain);
  tm_json_boolean(json, "gc_time_gain", candidate->gc_time_gain);
  write_change(&candidate->gc_count, TM_UNIT_COUNT, "gc_count", json);
  write_change(&candidate->gc_time, TM_UNIT_DURATION, "gc_time", json);
  write_change(&candidate->p99, TM_UNIT_DURATION, "p99", json);
  write_change(&candidate->peak_rss, TM_UNIT_BYTES, "peak_rss", json);
  write_change(&candidate->run_time, TM_UNIT_DURATION, "run_time", json);
  tm_json_end_object(json);
}

void tm_tuning_write_json(const TmTuning *tuning, TmJson *json)
{
  const TmCandidate *best = tuning->best;
  tm_json_begin_object(json, NULL);
  tm_json_begin_object(json, "verdict");
  tm_json_string(json, "answer", !best ? "nothing" : best->latency_gain ? "latency" : "gc-time");
  tm_json_string(json, "title", tuning->title);
  tm_json_string(json, "text", tuning->text->str);
  tm_json_end_object(json);
  tm_json_string(json, "best", best ? best->id : NULL);
  tm_json_string(json, "ruby", tuning->ruby);
  tm_json_strings(json, "inherited", tuning->inherited);
  tm_json_string(json, "collector", tuning->collector);
  tm_json_string(json, "p99_of", tuning->collector ? "latency" : "pause");
  tm_json_integer(json, "runs_each", tuning->runs_each);
  tm_json_integer(json, "runs_made", tuning->runs_made);
  tm_json_begin_array(json, "candidates");
  for (guint i = 0; i < tuning->candidates->len; i++)
    write_candidate(tuning->candidates->pdata[i], json);
  tm_json_end_array(json);
  tm_json_end_object(json);
}
