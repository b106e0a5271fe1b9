/* Prometheus's text format. Nothing in it follows the locale. */
#pragma once

#include <glib.h>

enum {
  TM_N_BUCKETS = 15
};

/* The zero value is empty. Its bounds are its user's, and the same in every call. */
typedef struct {
  guint64 counts[TM_N_BUCKETS + 1]; /* not cumulative; the last is past every bound */
  double sum;
} TmBuckets;

/* Passes over NAN. */
void tm_buckets_add(TmBuckets *buckets, const double bounds[TM_N_BUCKETS], double value);

typedef struct {
  GString *text;
  const char *identity; /* a label that every series gets */
  const char *name, *type, *help;
  gboolean is_announced;
} TmExposition;

/* `name="value"`, for any bytes in `value`. */
char *tm_exposition_label(const char *name, const char *value);

/* The series that follow are of this metric. Without any, it leaves no trace. */
void tm_exposition_begin(TmExposition *out, const char *name, const char *type, const char *help);

/* `labels` is NULL, or labels with commas between. A value of NAN makes no series. */
void tm_exposition_put(TmExposition *out, const char *labels, double value);
void tm_exposition_put_buckets(TmExposition *out, const char *labels, const TmBuckets *buckets,
                               const double bounds[TM_N_BUCKETS]);
