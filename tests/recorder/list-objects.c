/* list-objects FILE prints a session's sampled objects and their resizes as JSON. */
#include "analysis/objects/tally.h"
#include "core/json-writer.h"
#include "core/reader/session-file.h"

#include <fcntl.h>

static guint32 process_of(const TmSession *session, guint32 node)
{
  while (tm_stack_table_node(&session->stacks, node)->parent != TM_NONE)
    node = tm_stack_table_node(&session->stacks, node)->parent;
  guint32 thread = 0;
  while (tm_session_thread(session, thread)->root != node)
    thread++;
  return tm_session_thread(session, thread)->process;
}

static void write_site(TmJson *json, const TmSession *session, guint32 node)
{
  guint32 site = tm_node_site(session, node);
  const TmLocation *location = site == TM_NONE ? NULL : tm_session_location(session, site);
  tm_json_string(json, "file", location ? tm_session_method(session, location->method)->file : "");
  tm_json_integer(json, "line", location ? location->line : 0);
}

static void write_object(TmJson *json, const TmSession *session, const TmObjectSample *object,
                         double growth)
{
  tm_json_begin_object(json, NULL);
  write_site(json, session, object->node);
  tm_json_string(json, "class_name", tm_string_table_text(&session->strings, object->class_name));
  tm_json_integer(json, "process", process_of(session, object->node));
  tm_json_integer(json, "request", object->request);
  tm_json_number(json, "weight", object->weight);
  tm_json_number(json, "born", object->born);
  tm_json_number(json, "freed", isfinite(object->freed) ? object->freed : NAN);
  tm_json_boolean(json, "is_alive", isinf(object->freed) != 0);
  tm_json_number(json, "first_size", object->bytes);
  tm_json_number(json, "size", object->bytes + growth);
  tm_json_end_object(json);
}

int main(int argc, char **argv)
{
  g_autoptr(TmSession) session =
      tm_session_file_read(open(argv[1], O_RDONLY), TM_ALL_TIME, NULL, NULL);
  g_assert_nonnull(session);
  g_autofree double *growth = g_new0(double, session->object_samples->len + 1);
  for (guint i = 0; i < session->object_resizes->len; i++) {
    const TmObjectResize *resize = &g_array_index(session->object_resizes, TmObjectResize, i);
    growth[resize->sample] += resize->change;
  }

  g_autoptr(TmJson) json = tm_json_new(stdout, FALSE);
  tm_json_begin_object(json, NULL);
  tm_json_begin_array(json, "objects");
  for (guint i = 0; i < session->object_samples->len; i++)
    write_object(json, session, &g_array_index(session->object_samples, TmObjectSample, i),
                 growth[i]);
  tm_json_end_array(json);
  tm_json_begin_array(json, "followed_until");
  for (guint i = 0; i < session->processes->len; i++)
    tm_json_number(json, NULL, tm_session_process(session, i)->followed_until);
  tm_json_end_array(json);
  tm_json_begin_array(json, "warnings");
  for (guint i = 0; i < session->warnings->len; i++)
    tm_json_string(json, NULL, session->warnings->pdata[i]);
  tm_json_end_array(json);
  tm_json_end_object(json);
  return 0;
}
