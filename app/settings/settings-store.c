#include "settings/settings-store.h"

#include "settings/rule.h"
#include "settings/settings-file.h"
#include "settings/settings-merge.h"

enum {
  TYPING_PAUSE_MS = 500
};

struct _TmSettingsStore {
  GObject parent_instance;
  TmSettings *settings;
  TmSettings *on_disk; /* as last read or written */
  TmSetupPages typed;  /* have typing that is neither saved nor announced */
  guint typing_timer;
  GError *read_problem;
  GError *write_problem;
  GFileMonitor *monitors[2]; /* the file, and what it points to if it is a link */
};

G_DEFINE_FINAL_TYPE(TmSettingsStore, tm_settings_store, G_TYPE_OBJECT)

static guint changed_signal;

/* Reads the file, and makes in `settings` the edits that were made there. */
static void take_outside_edits(TmSettingsStore *self, TmSettings *settings)
{
  g_clear_error(&self->read_problem);
  g_autoptr(TmSettings) read = tm_settings_load(NULL, &self->read_problem);
  if (!read)
    return;
  TmSettings *found = tm_settings_without_blank_rows(read);
  tm_settings_recognise_rows(found, self->on_disk);
  tm_settings_apply_change(settings, self->on_disk, found);
  tm_settings_free(self->on_disk);
  self->on_disk = found;
}

static void save(TmSettingsStore *self, const TmSettings *settings)
{
  g_clear_error(&self->write_problem);
  if (self->read_problem)
    return;
  g_autoptr(TmSettings) stored = tm_settings_without_blank_rows(settings);
  if (!tm_settings_difference(stored, self->on_disk) ||
      tm_settings_save(stored, NULL, &self->write_problem))
    tm_settings_copy_pages(self->on_disk, stored, TM_SETUP_ALL);
}

static void adopt(TmSettingsStore *self, TmSettings *settings)
{
  TmSetupPages pages = tm_settings_difference(self->settings, settings) | self->typed;
  self->typed = 0;
  g_clear_handle_id(&self->typing_timer, g_source_remove);
  tm_settings_copy_pages(self->settings, settings, TM_SETUP_ALL);
  g_signal_emit(self, changed_signal, 0, pages);
}

/* Puts the change from the present settings to `edited` on top of what the file now says. */
static void merge_and_save(TmSettingsStore *self, const TmSettings *edited)
{
  g_autoptr(TmSettings) merged = tm_settings_copy(self->settings);
  TmSettingsLock *lock = tm_settings_lock(NULL);
  take_outside_edits(self, merged);
  tm_settings_apply_change(merged, self->settings, edited);
  save(self, merged);
  tm_settings_unlock(lock);
  adopt(self, merged);
}

static void on_file_changed(TmSettingsStore *self, GFile *file, GFile *other,
                            GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGED) /* half written: a hint follows when it is whole */
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(self->settings);
  if (self->read_problem || self->typed) { /* edits that waited are saved, if the file allows */
    merge_and_save(self, settings);
    return;
  }
  take_outside_edits(self, settings);
  adopt(self, settings);
}

static GFileMonitor *watch(TmSettingsStore *self, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor)
    g_signal_connect_object(monitor, "changed", G_CALLBACK(on_file_changed), self,
                            G_CONNECT_SWAPPED);
  return monitor;
}

TmSettingsStore *tm_settings_store_new(void)
{
  TmSettingsStore *self = g_object_new(TM_TYPE_SETTINGS_STORE, NULL);
  /* Locking makes the folder, without which GIO would poll, seconds apart. */
  G_GNUC_UNUSED g_autoptr(TmSettingsLock) lock = tm_settings_lock(NULL);
  g_autofree char *path = tm_settings_default_path();
  g_autofree char *target = realpath(path, NULL);
  self->monitors[0] = watch(self, path);
  if (target && !g_str_equal(target, path))
    self->monitors[1] = watch(self, target);
  take_outside_edits(self, self->settings);
  return self;
}

const TmSettings *tm_settings_store_get(TmSettingsStore *self)
{
  return self->settings;
}

void tm_settings_store_set(TmSettingsStore *self, const TmSettings *settings)
{
  if (self->typed || tm_settings_difference(self->settings, settings))
    merge_and_save(self, settings);
}

void tm_settings_store_end_typing(TmSettingsStore *self)
{
  if (self->typed)
    merge_and_save(self, self->settings);
}

static void on_typing_paused(gpointer data)
{
  TmSettingsStore *self = data;
  self->typing_timer = 0;
  tm_settings_store_end_typing(self);
}

void tm_settings_store_type(TmSettingsStore *self, TmSetupPages page, guint index, const char *text)
{
  TmRule rule = tm_rule_get(self->settings, page, index);
  if (g_str_equal(rule.text, text))
    return;
  rule.text = text;
  tm_rule_set(self->settings, page, index, rule);
  self->typed |= page;
  g_clear_handle_id(&self->typing_timer, g_source_remove);
  self->typing_timer = g_timeout_add_once(TYPING_PAUSE_MS, on_typing_paused, self);
}

const GError *tm_settings_store_get_problem(TmSettingsStore *self)
{
  return self->read_problem ? self->read_problem : self->write_problem;
}

gboolean tm_settings_store_is_file_unusable(TmSettingsStore *self)
{
  return self->read_problem != NULL;
}

char *tm_settings_store_replace_file(TmSettingsStore *self, GError **error)
{
  char *kept = tm_settings_set_aside(error);
  if (!kept)
    return NULL;
  g_clear_error(&self->read_problem);
  tm_settings_free(self->on_disk);
  self->on_disk = tm_settings_new();
  save(self, self->settings);
  g_signal_emit(self, changed_signal, 0, 0);
  return kept;
}

static void tm_settings_store_dispose(GObject *object)
{
  tm_settings_store_end_typing(TM_SETTINGS_STORE(object));
  G_OBJECT_CLASS(tm_settings_store_parent_class)->dispose(object);
}

static void tm_settings_store_finalize(GObject *object)
{
  TmSettingsStore *self = TM_SETTINGS_STORE(object);
  for (guint i = 0; i < G_N_ELEMENTS(self->monitors); i++)
    g_clear_object(&self->monitors[i]);
  tm_settings_free(self->settings);
  tm_settings_free(self->on_disk);
  g_clear_error(&self->read_problem);
  g_clear_error(&self->write_problem);
  G_OBJECT_CLASS(tm_settings_store_parent_class)->finalize(object);
}

static void tm_settings_store_class_init(TmSettingsStoreClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_settings_store_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_settings_store_finalize;
  changed_signal = g_signal_new("changed", TM_TYPE_SETTINGS_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tm_settings_store_init(TmSettingsStore *self)
{
  self->settings = tm_settings_new();
  self->on_disk = tm_settings_new();
}
