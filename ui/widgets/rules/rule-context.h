/* What the rows of one table share. The table owns it. */
#pragma once

#include "settings/name-hints.h"
#include "settings/rule.h"
#include "ui/widgets/workspace.h"

typedef struct {
  TmWorkspace *workspace;
  TmSetupPages page;
  /* Keep each column as wide as its title. */
  GtkSizeGroup *enabled_column, *choice_column, *result_column;
  gboolean is_narrow;    /* results go beneath the names */
  TmSourceNames *source; /* NULL until the working folder has been read */
  GStrv labels;          /* collectors for the open session's requests; may be NULL */
  /* From tm_index_collectors(), of the settings and of the open session's. */
  GHashTable *collectors, *session_collectors;
} TmRuleContext;

static inline TmSettingsStore *tm_rule_context_store(const TmRuleContext *context)
{
  return tm_workspace_get_store(context->workspace);
}

static inline const TmSettings *tm_rule_context_settings(const TmRuleContext *context)
{
  return tm_settings_store_get(tm_rule_context_store(context));
}

/* The open session, if it can say how the rows fared. */
static inline const TmSession *tm_rule_context_results(const TmRuleContext *context)
{
  const TmSession *session = tm_workspace_get_session(context->workspace);
  return context->page == TM_SETUP_COLLECTORS && session && session->recorded ? session : NULL;
}
