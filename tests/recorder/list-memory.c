/* list-memory FILE prints the parts of each process's resident memory, and of their sum, as JSON.
 */
#include "analysis/memory/parts.h"
#include "core/json-writer.h"
#include "core/reader/session-file.h"

#include <fcntl.h>

static void write_series(TmJson *json, const char *key, GArray *series)
{
  tm_json_begin_array(json, key);
  for (guint i = 0; i < series->len; i++) {
    const TmMemoryParts *parts = &g_array_index(series, TmMemoryParts, i);
    tm_json_begin_object(json, NULL);
    tm_json_number(json, "time", parts->time);
    tm_json_number(json, "resident", parts->resident);
    for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
      tm_json_number(json, tm_memory_part_id(part), parts->parts[part]);
    tm_json_number(json, "shared", parts->shared);
    tm_json_number(json, "private", parts->unshared);
    tm_json_number(json, "proportional", parts->proportional);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  g_array_unref(series);
}

static void write_process(TmJson *json, const TmSession *session, guint32 process)
{
  tm_json_begin_object(json, NULL);
  if (process != TM_NONE) {
    tm_json_integer(json, "pid", tm_session_process(session, process)->pid);
    write_series(json, "measured", tm_memory_parts_measured(session, process));
  }
  write_series(json, "series", tm_memory_parts_series(session, process, TM_ALL_TIME, G_MAXUINT));
  g_autoptr(GPtrArray) notes = tm_memory_parts_notes(session, process);
  tm_json_begin_array(json, "notes");
  for (guint i = 0; i < notes->len; i++)
    tm_json_string(json, NULL, notes->pdata[i]);
  tm_json_end_array(json);
  tm_json_end_object(json);
}

int main(int argc, char **argv)
{
  g_autoptr(TmSession) session =
      tm_session_file_read(open(argv[1], O_RDONLY), TM_ALL_TIME, NULL, NULL);
  g_assert_nonnull(session);
  g_autoptr(TmJson) json = tm_json_new(stdout, FALSE);
  tm_json_begin_array(json, NULL);
  for (guint32 process = 0; process < session->processes->len; process++)
    write_process(json, session, process);
  write_process(json, session, TM_NONE);
  tm_json_end_array(json);
  return 0;
}
