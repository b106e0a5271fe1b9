#include "analysis/profile/library-frames.h"

#include "analysis/profile/frame-filter.h"
#include "core/method-name.h"

enum {
  IN_LIBRARY = 1 << 0,
  IN_OWN_CODE = 1 << 1,
};

struct TmLibraryFrames {
  const TmSession *session;
  TmFrameFilter *by_file;
  guint8 *answers;   /* a TmAnswer for each method */
  GHashTable *homes; /* by class, the bits for where its methods are; NULL until needed */
};

TmLibraryFrames *tm_library_frames_new(const TmSession *session)
{
  g_autoptr(TmSettings) settings = tm_settings_new();
  settings->hide_libraries = TRUE;
  TmLibraryFrames *frames = g_new(TmLibraryFrames, 1);
  *frames = (TmLibraryFrames){session, tm_frame_filter_new(session, settings),
                              g_new0(guint8, session->methods->len)};
  return frames;
}

void tm_library_frames_free(TmLibraryFrames *frames)
{
  tm_frame_filter_free(frames->by_file);
  g_free(frames->answers);
  g_clear_pointer(&frames->homes, g_hash_table_unref);
  g_free(frames);
}

/* By eval, or by racc from a grammar: such a "file" does not say whose the code is. */
static gboolean is_generated(const TmMethod *method)
{
  return method->file &&
         (g_str_equal(method->file, "(eval)") || g_str_has_suffix(method->file, ".y"));
}

/* Its class. A class's body has none, but code that it evals takes its name. */
static char *dup_home(const TmMethod *method)
{
  g_auto(TmMethodName) parts = tm_method_name_split(method->name);
  return g_strdup(parts.owner ? parts.owner : method->name);
}

static void find_homes(TmLibraryFrames *frames)
{
  frames->homes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint32 i = 0; i < frames->session->methods->len; i++) {
    const TmMethod *method = tm_session_method(frames->session, i);
    if (is_generated(method))
      continue;
    char *home = dup_home(method);
    guint bits = GPOINTER_TO_UINT(g_hash_table_lookup(frames->homes, home)) |
                 (tm_frame_filter_hides(frames->by_file, i) ? IN_LIBRARY : IN_OWN_CODE);
    g_hash_table_insert(frames->homes, home, GUINT_TO_POINTER(bits));
  }
}

static gboolean has_library_class(TmLibraryFrames *frames, const TmMethod *method)
{
  if (!frames->homes)
    find_homes(frames);
  g_autofree char *home = dup_home(method);
  return GPOINTER_TO_UINT(g_hash_table_lookup(frames->homes, home)) == IN_LIBRARY;
}

gboolean tm_library_frames_has(TmLibraryFrames *frames, guint32 method)
{
  if (frames->answers[method] == TM_UNKNOWN) {
    const TmMethod *details = tm_session_method(frames->session, method);
    gboolean has = tm_frame_filter_hides(frames->by_file, method) ||
                   (is_generated(details) && has_library_class(frames, details));
    frames->answers[method] = has ? TM_YES : TM_NO;
  }
  return frames->answers[method] == TM_YES;
}
