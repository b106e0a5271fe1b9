#include "profile-sample.h"

#include <string.h>

TmSession *sample_profile_session(TmProfileKind kind, guint n_threads)
{
  TmSession *session = tm_session_new();
  session->profile = kind;
  tm_session_add_process(session);
  for (guint i = 0; i < n_threads; i++)
    tm_session_add_thread(session, 0, i ? "worker" : "main");
  return session;
}

guint32 sample_add_stack(TmSession *session, guint32 thread, const char *stack, double self,
                         guint64 calls)
{
  guint32 node = tm_session_thread(session, thread)->root;
  g_auto(GStrv) frames = g_strsplit(stack, ";", -1);
  for (char **frame = frames; *frame; frame++) {
    g_auto(GStrv) parts = g_strsplit(*frame, "@", 2);
    guint32 method = tm_session_intern_method(session, parts[0], parts[1], 0);
    node =
        tm_stack_table_child(&session->stacks, node, tm_session_method(session, method)->location);
  }
  tm_stack_table_node(&session->stacks, node)->self += self;
  tm_stack_table_node(&session->stacks, node)->calls += calls;
  return node;
}

TmProfile *sample_profile(TmSession *session, const TmSettings *filters)
{
  g_autoptr(GError) error = NULL;
  TmProfile *profile = tm_profile_new(session, &TM_SCOPE_WHOLE, filters, NULL, &error);
  g_assert_no_error(error);
  return profile;
}

guint32 sample_row(const TmProfile *profile, const char *name)
{
  for (guint32 row = 0; row < profile->rows->len; row++)
    if (g_str_equal(tm_profile_method(profile, row)->name, name))
      return row;
  return TM_NONE;
}
