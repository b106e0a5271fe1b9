/* What the user is told about imported GC data. */
#pragma once

#include "import/gc/gc-import.h"

/* Sets the format, and warns of what was skipped, repeated, lost or never measured. */
void tm_explain_records(TmSession *session, const TmGcNotes *notes);
