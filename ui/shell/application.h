#pragma once

#include <adwaita.h>

#define TM_TYPE_APPLICATION (tm_application_get_type())
G_DECLARE_FINAL_TYPE(TmApplication, tm_application, TM, APPLICATION, AdwApplication)

TmApplication *tm_application_new(void);
