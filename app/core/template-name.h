/* Rails and Tilt compile a template to a method whose name ends in numbers, which differ in every
 * process and for every set of locals. Here a template is one method, named by its path. */
#pragma once

#include "core/session.h"

/* As tm_session_intern_method(), for a frame of any input. A block in a template counts as the
 * template. In pairs of caller and callee, which cannot be added up without counting nested calls
 * twice, blocks and copies get the name but stay apart. */
guint32 tm_session_intern_frame(TmSession *session, const char *name, const char *file,
                                guint32 line);

/* The name of a collector for just this method, or for every copy of this template. NULL if there
 * is none, as for Tilt's templates, which all have the same name. */
char *tm_method_to_collector(const TmMethod *method);

/* Likewise the pattern and kind of a filter, which names a template by its file. */
char *tm_method_to_filter(const TmMethod *method, TmFilterKind *kind);

/* Whether it is a template that has a file to itself. */
gboolean tm_method_is_template_file(const TmMethod *method);

/* Whether it stands for a script's own code. Such a frame is there for its line alone: results by
 * method count it as its caller, which as a rule is TM_METHOD_TOP. */
gboolean tm_method_is_top_level(const TmMethod *method);
