/* A JSON or Marshal document held whole. Every getter takes NULL, or a value of another kind, for
 * something absent, so that a reader needs no checks on the way down. */
#pragma once

#include <glib.h>

typedef enum {
  TM_VALUE_NIL,
  TM_VALUE_BOOLEAN,
  TM_VALUE_NUMBER,
  TM_VALUE_TEXT,
  TM_VALUE_LIST,
  TM_VALUE_MAP, /* its items are keys and values in turn */
} TmValueKind;

typedef struct TmValue {
  guint8 kind;
  guint8 cut;     /* the input ended inside this list or map */
  guint8 shared;  /* a link to an earlier value: a walk that follows it may never end */
  guint32 length; /* of `items` */
  union {
    double number; /* 1 for true */
    const char *text;
    const struct TmValue *items;
  };
} TmValue;

const TmValue *tm_value_get(const TmValue *map, const char *key);
const TmValue *tm_value_at(const TmValue *list, double index);
guint32 tm_value_count(const TmValue *list);
const char *tm_value_text(const TmValue *value); /* or NULL */
double tm_value_number(const TmValue *value);    /* also if written as text; or NAN */

/* A time, weight or count: never negative or huge, and 0 where absent. */
double tm_value_amount(const TmValue *value);
double tm_clamp_amount(double number);

guint32 tm_value_count_members(const TmValue *map);

/* Owns the values, which are added in the order of the input. */
typedef struct TmValueTree TmValueTree;

TmValueTree *tm_value_tree_new(void);
void tm_value_tree_free(TmValueTree *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmValueTree, tm_value_tree_free)

TmValue tm_value_tree_keep_text(TmValueTree *document, const char *text, gsize length);
gboolean tm_value_tree_add(TmValueTree *document, TmValue value, GError **error);
gboolean tm_value_tree_open(TmValueTree *document, TmValueKind kind, GError **error);
TmValue tm_value_tree_close(TmValueTree *document); /* for the caller to add */
guint tm_value_tree_depth(const TmValueTree *document);

/* Closes what is still open, as cut. Returns the list of top-level values. */
const TmValue *tm_value_tree_finish(TmValueTree *document);
