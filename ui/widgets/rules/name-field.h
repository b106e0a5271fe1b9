/* The entry for a rule's name. An edit lasts while it has the focus: Undo goes no further back
 * than the edit's start, and emptying the field never takes the name away. */
#pragma once

#include <gtk/gtk.h>

/* Signal: "cancelled", after Escape has put back the name that the edit began with. */
#define TM_TYPE_NAME_FIELD (tm_name_field_get_type())
G_DECLARE_FINAL_TYPE(TmNameField, tm_name_field, TM, NAME_FIELD, GtkEntry)

/* The name to store: the text without outer spaces, or the earlier name while there is none. */
char *tm_name_field_dup_name(TmNameField *self);

gboolean tm_name_field_is_editing(TmNameField *self);

/* Leaves the text alone if it already stands for `name`. TRUE if it replaced an edit under way. */
gboolean tm_name_field_show(TmNameField *self, const char *name);
