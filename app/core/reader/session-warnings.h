/* Puts what went wrong in a recording into words. Private to the session reader. */
#pragma once

#include "core/reader/image.h"
#include "format/frame.h"

void tm_warn_of_problem(TmSession *session, TmProblem problem, const char *text);

/* For finished images. `file_is_whole` is FALSE where their ends may be lost or yet to come. */
void tm_warn_of_images(TmSession *session, GPtrArray *images, gboolean file_is_whole);
void tm_warn_of_collectors(TmSession *session);
