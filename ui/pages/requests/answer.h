/* All that the Requests page shows of one scope, worked out on a worker. */
#pragma once

#include "analysis/latency/contrast.h"
#include "chart/latency/plot.h"

/* Names a group in any snapshot. Without a name, it stands for the one that matters most. */
typedef struct {
  char *name;
  TmRequestKind kind; /* TM_N_REQUEST_KINDS for any */
} TmLabelKey;

void tm_label_key_set(TmLabelKey *key, const char *name, TmRequestKind kind);

/* The group that matters most if there is no such one; NULL if there is none at all. */
const TmRequestGroup *tm_label_key_find(const TmLabelKey *key, const TmRequestGroups *groups);

typedef struct {
  TmRequestGroups *groups;
  char *verdict; /* on the group that matters most; this and the rest are NULL without groups */
  TmContrast *contrast; /* of the chosen group */
  TmLatencyPlot *plot;  /* likewise; NULL too if its requests were not kept */
} TmRequestsAnswer;

/* Shares what still holds of `earlier`, which may be NULL. Fails only when cancelled. */
TmRequestsAnswer *tm_requests_answer_new(TmSession *session, const TmScope *scope,
                                         const TmLabelKey *label, const TmRequestsAnswer *earlier,
                                         TmProgress *progress, GError **error);
TmRequestsAnswer *tm_requests_answer_ref(TmRequestsAnswer *answer);
void tm_requests_answer_unref(TmRequestsAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRequestsAnswer, tm_requests_answer_unref)

/* Whether its groups are those of that scope. `answer` may be NULL. */
gboolean tm_requests_answer_covers(const TmRequestsAnswer *answer, const TmSession *session,
                                   const TmScope *scope);
