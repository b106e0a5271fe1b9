#include "core/reader/live-file.h"
#include "core/reader/session-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* A finished recording that is written again, a piece at a time, under a recording's lock. */
typedef struct {
  char *path, *bytes;
  gsize size, written;
  int fd;
  TmLiveFile *live;
} Growth;

static void start(Growth *growth, gconstpointer name)
{
  g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, name, NULL), &growth->bytes,
                                    &growth->size, NULL));
  growth->fd = g_file_open_tmp(NULL, &growth->path, NULL);
  g_assert_no_errno(fcntl(growth->fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}));
  growth->live = tm_live_file_open(growth->path);
}

static void stop(Growth *growth, gconstpointer name)
{
  tm_live_file_unref(growth->live);
  close(growth->fd);
  g_unlink(growth->path);
  g_free(growth->path);
  g_free(growth->bytes);
}

static TmSession *grow(Growth *growth, gsize length)
{
  length = MIN(length, growth->size - growth->written);
  g_assert_cmpint(write(growth->fd, growth->bytes + growth->written, length), ==, (gssize)length);
  growth->written += length;
  g_assert_true(tm_live_file_has_news(growth->live));
  TmSession *session = tm_live_file_read(growth->live, NULL, NULL);
  g_assert_false(tm_live_file_has_news(growth->live));
  return session;
}

static char *name_stack(const TmSession *session, const TmStackTable *table, guint32 index)
{
  GString *text = g_string_new(NULL);
  for (; index != TM_NONE; index = tm_stack_table_node(table, index)->parent) {
    guint32 method = tm_node_method(session, tm_stack_table_node(table, index));
    g_string_append_printf(text, "%s<", tm_session_method(session, method)->name);
  }
  return g_string_free(text, FALSE);
}

static gint compare_texts(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Nodes are numbered as they are met, which a snapshot can bring forward. */
static void describe_stacks(GString *text, const TmSession *session)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < session->stacks.nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    g_autofree char *stack = name_stack(session, &session->stacks, i);
    if (node->calls > 0 || node->self > 0 || node->allocations > 0)
      g_ptr_array_add(lines, g_strdup_printf("%s %" G_GUINT64_FORMAT " %a %a\n", stack, node->calls,
                                             node->self, node->allocations));
  }
  g_ptr_array_sort(lines, compare_texts);
  for (guint i = 0; i < lines->len; i++)
    g_string_append(text, lines->pdata[i]);
  for (guint i = 0; i < session->samples->len; i++) {
    const TmSample *sample = &g_array_index(session->samples, TmSample, i);
    g_string_append_printf(text, "sample %a %a\n", sample->start, sample->weight);
  }
}

static void describe_gcs(GString *text, const TmSession *session)
{
  for (guint32 row = 0; row < session->gcs.length; row++) {
    const TmGc *gc = &session->gcs.rows[row];
    g_string_append_printf(text, "\ngc %u %u %d", gc->process, gc->thread, gc->unfinished);
    for (TmGcField field = 0; field < TM_GC_N_FIELDS; field++)
      g_string_append_printf(text, " %a", tm_gc_table_get(&session->gcs, row, field));
    for (guint32 i = 0; i < gc->n_stalls; i++)
      g_string_append_printf(text, " %a",
                             g_array_index(session->stalls, TmStall, gc->first_stall + i).start);
  }
}

static char *describe(const TmSession *session)
{
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%d %d %a %a %u\n", session->complete, session->growing, session->start,
                  session->end, session->pauses->len);
  for (guint i = 0; i < session->warnings->len; i++)
    g_string_append(text, session->warnings->pdata[i]);
  for (guint i = 0; i < session->processes->len; i++) {
    const TmProcess *process = tm_session_process(session, i);
    g_string_append_printf(text, "process %a %" G_GUINT64_FORMAT " %u\n", process->end,
                           process->missed_gcs, g_strv_length(process->library_dirs));
  }
  for (guint i = 0; i < session->collector_results->len; i++)
    g_string_append_printf(text, "collector %" G_GUINT64_FORMAT "\n",
                           g_array_index(session->collector_results, TmCollectorResult, i).calls);
  for (guint i = 0; i < session->slices[TM_SLICE_CALL]->len; i++) {
    const TmSlice *call = tm_slice_at(session->slices[TM_SLICE_CALL], i);
    g_string_append_printf(text, "call %a %a %u %u %d\n", call->start, call->end, call->thread,
                           call->collector, call->unfinished);
  }
  describe_gcs(text, session);
  describe_stacks(text, session);
  return g_string_free(text, FALSE);
}

static void assert_is_as_if_read_afresh(const Growth *growth, const TmSession *snapshot)
{
  int fd = open(growth->path, O_RDONLY);
  g_autoptr(TmSession) fresh = tm_session_file_read(fd, TM_ALL_TIME, NULL, NULL);
  close(fd);
  g_autofree char *expected = describe(fresh);
  g_autofree char *found = describe(snapshot);
  g_assert_cmpstr(found, ==, expected);
}

static void test_snapshots(Growth *growth, gconstpointer name)
{
  g_assert_null(grow(growth, 20));
  g_autoptr(TmSession) shown = grow(growth, 2000);
  g_autoptr(GHashTable) sessions = g_hash_table_new(NULL, NULL);
  while (growth->written < growth->size) {
    g_autofree char *before = describe(shown);
    TmSession *next = grow(growth, (gsize)g_test_rand_int_range(1, (gint32)growth->size / 20));
    g_autofree char *after = describe(shown);
    g_assert_cmpstr(after, ==, before);
    assert_is_as_if_read_afresh(growth, next);
    g_assert_cmpuint(next->reading, ==, shown->reading);
    g_hash_table_add(sessions, next);
    tm_session_unref(shown);
    shown = next;
  }
  g_assert_true(shown->complete && !shown->growing);
  g_assert_cmpuint(g_hash_table_size(sessions), ==, 2);
}

static void test_kept_snapshots(Growth *growth, gconstpointer name)
{
  g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)tm_session_unref);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  while (growth->written < growth->size) {
    g_ptr_array_add(kept, grow(growth, growth->size / 6));
    g_ptr_array_add(texts, describe(kept->pdata[kept->len - 1]));
    assert_is_as_if_read_afresh(growth, kept->pdata[kept->len - 1]);
  }
  for (guint i = 0; i < kept->len; i++) {
    g_autofree char *text = describe(kept->pdata[i]);
    g_assert_cmpstr(text, ==, texts->pdata[i]);
  }
}

int main(int argc, char **argv)
{
  static const char *const files[] = {"fixtures/sessions/version-1.tidemark",
                                      "fixtures/sessions/version-2.tidemark",
                                      "fuzz/sessions/chunks.tidemark"};
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *snapshots = g_strconcat("/live-file/snapshots/", files[i], NULL);
    g_autofree char *kept = g_strconcat("/live-file/kept-snapshots/", files[i], NULL);
    g_test_add(snapshots, Growth, files[i], start, test_snapshots, stop);
    g_test_add(kept, Growth, files[i], start, test_kept_snapshots, stop);
  }
  return g_test_run();
}
