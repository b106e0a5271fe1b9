/* Other profilers' method profiles. Each is recognised by the beginning of the input. */
#pragma once

#include "core/session.h"
#include "import/decode/input.h"
#include "import/decode/value.h"

gboolean tm_jruby_recognise(const TmInput *input);
TmSession *tm_jruby_read(TmInput *input, GError **error);

gboolean tm_stackprof_recognise(const TmInput *input);
TmSession *tm_stackprof_read(TmInput *input, GError **error);

/* stackprof saves with Marshal by default. These take one dump. */
gboolean tm_stackprof_recognise_value(const TmValue *dump);
TmSession *tm_stackprof_read_value(const TmValue *dump, GError **error);

gboolean tm_vernier_recognise(const TmInput *input);
TmSession *tm_vernier_read(TmInput *input, GError **error);

gboolean tm_speedscope_recognise(const TmInput *input);
TmSession *tm_speedscope_read(TmInput *input, GError **error);

gboolean tm_folded_recognise(const TmInput *input);
TmSession *tm_folded_read(TmInput *input, GError **error);
