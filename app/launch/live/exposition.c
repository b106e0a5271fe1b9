#include "launch/live/exposition.h"

#include <math.h>

void tm_buckets_add(TmBuckets *buckets, const double bounds[TM_N_BUCKETS], double value)
{
  if (isnan(value))
    return;
  int index = 0;
  while (index < TM_N_BUCKETS && value > bounds[index])
    index++;
  buckets->counts[index]++;
  buckets->sum += value;
}

char *tm_exposition_label(const char *name, const char *value)
{
  g_autofree char *valid = g_utf8_make_valid(value, -1);
  g_autoptr(GString) escaped = g_string_new(valid);
  g_string_replace(escaped, "\\", "\\\\", 0);
  g_string_replace(escaped, "\"", "\\\"", 0);
  g_string_replace(escaped, "\n", "\\n", 0);
  return g_strdup_printf("%s=\"%s\"", name, escaped->str);
}

void tm_exposition_begin(TmExposition *out, const char *name, const char *type, const char *help)
{
  *out = (TmExposition){out->text, out->identity, name, type, help};
}

static void put_figure(GString *text, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(text,
                  isinf(value) ? "+Inf" : g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

/* `bound` is NAN for all but buckets. */
static void put_series(TmExposition *out, const char *suffix, const char *labels, double bound,
                       double value)
{
  if (!out->is_announced)
    g_string_append_printf(out->text, "# HELP %s %s\n# TYPE %s %s\n", out->name, out->help,
                           out->name, out->type);
  out->is_announced = TRUE;
  g_string_append_printf(out->text, "%s%s{%s%s%s", out->name, suffix, out->identity,
                         labels ? "," : "", labels ? labels : "");
  if (!isnan(bound)) {
    g_string_append(out->text, ",le=\"");
    put_figure(out->text, bound);
    g_string_append_c(out->text, '"');
  }
  g_string_append(out->text, "} ");
  put_figure(out->text, value);
  g_string_append_c(out->text, '\n');
}

void tm_exposition_put(TmExposition *out, const char *labels, double value)
{
  if (!isnan(value))
    put_series(out, "", labels, NAN, value);
}

void tm_exposition_put_buckets(TmExposition *out, const char *labels, const TmBuckets *buckets,
                               const double bounds[TM_N_BUCKETS])
{
  guint64 count = 0;
  for (int i = 0; i <= TM_N_BUCKETS; i++) {
    count += buckets->counts[i];
    put_series(out, "_bucket", labels, i < TM_N_BUCKETS ? bounds[i] : INFINITY, (double)count);
  }
  put_series(out, "_sum", labels, NAN, buckets->sum);
  put_series(out, "_count", labels, NAN, (double)count);
}
