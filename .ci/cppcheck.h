/* Macros that cppcheck's own library for GLib lacks, and those of the generated config.h. */
#define G_DEFINE_FINAL_TYPE(...)
#define G_DEFINE_FINAL_TYPE_WITH_CODE(...)
#define G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(...)
#define GETTEXT_PACKAGE "tidemark"
#define TM_APP_ID "id"
#define TM_DATADIR "data"
#define TM_VERSION "0"
