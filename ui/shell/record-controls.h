/* The header bar's Start and Stop button, with Pause and a timer while a program runs. */
#pragma once

#include "ui/widgets/runner.h"

#include <adwaita.h>

#define TM_TYPE_RECORD_CONTROLS (tm_record_controls_get_type())
G_DECLARE_FINAL_TYPE(TmRecordControls, tm_record_controls, TM, RECORD_CONTROLS, GtkBox)

void tm_record_controls_follow(TmRecordControls *self, TmRunner *runner);
