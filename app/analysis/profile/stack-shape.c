#include "analysis/profile/stack-shape.h"

#include "analysis/profile/state-choice.h"
#include "core/error.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

gboolean tm_method_focus_matches(const TmMethodFocus *focus, const TmMethod *method)
{
  return focus->key ? tm_method_key(method) == focus->key : g_str_equal(method->name, focus->name);
}

gboolean tm_stack_shape_check(const TmStackShape *shape, const TmSession *session, GError **error)
{
  if (!tm_state_choice_check(shape->state, session, error))
    return FALSE;
  if (session->profile != TM_PROFILE_PAIRS || tm_stack_shape_is_plain(shape))
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      _("Focusing and folding need whole stacks, and this file has only pairs of "
                        "caller and callee."));
  return FALSE;
}
