/* What the page's query works out, and what the page says when that is nothing. */
#pragma once

#include "analysis/profile/profile.h"
#include "ui/widgets/query.h"

typedef struct {
  TmProfile *profile;
  char *holders; /* of the GVL, in words; may be NULL */
} TmMethodsAnswer;

/* On a worker. The question's details are a TmStackShape. */
gpointer tm_methods_answer_new(const TmQuestion *question, TmProgress *progress, GError **error);
void tm_methods_answer_free(TmMethodsAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmMethodsAnswer, tm_methods_answer_free)

/* For a view with no threads. */
const char *tm_methods_empty_title(const TmStackView *view);
const char *tm_methods_empty_text(const TmStackView *view);
