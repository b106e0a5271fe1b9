/* A strip above a page, with a message and up to two buttons. Hidden while it has no message. */
#pragma once

#include <adwaita.h>

#define TM_TYPE_BANNER (tm_banner_get_type())
G_DECLARE_FINAL_TYPE(TmBanner, tm_banner, TM, BANNER, AdwBin)

/* Plain text; NULL hides the banner. */
void tm_banner_set_message(TmBanner *self, const char *message);

/* A `label` of NULL removes the button. */
void tm_banner_set_button(TmBanner *self, const char *label, const char *action);

/* Adds a close button that runs the action. */
void tm_banner_add_close(TmBanner *self, const char *action);
