/* list-requests FILE [FROM TO | steps] prints each request of a session as JSON, with its queries
 * and sampled methods. With "steps" it takes a snapshot after every frame, as a live view may. */
#include "core/json-writer.h"
#include "core/reader/reader.h"
#include "core/reader/session-file.h"

#include <fcntl.h>

static TmSession *read_in_steps(const char *path)
{
  g_autofree guint8 *data = NULL;
  gsize size = 0;
  g_assert_true(g_file_get_contents(path, (char **)&data, &size, NULL));
  g_autoptr(TmReader) reader = tm_reader_new();
  TmFields bytes = {data, data + size};
  for (guint frames = 1; tm_reader_take(reader, &bytes, frames, NULL) && reader->n_frames == frames;
       frames++)
    if (!reader->has_end)
      tm_session_unref(tm_reader_publish(reader, TRUE, NULL));
  return tm_reader_publish(reader, FALSE, NULL);
}

static void write_slice(TmJson *json, const TmSession *session, const TmSlice *slice)
{
  tm_json_string(json, "label", tm_string_table_text(&session->strings, slice->label));
  tm_json_number(json, "start", slice->start);
  tm_json_number(json, "duration", slice->end - slice->start);
  tm_json_integer(json, "process", tm_session_thread(session, slice->thread)->process);
  tm_json_boolean(json, "unfinished", slice->unfinished);
}

static void write_stack(TmJson *json, const TmSession *session, const TmStackTable *table,
                        guint32 index)
{
  tm_json_begin_array(json, "stack");
  for (const TmNode *node; index != TM_NONE; index = node->parent) {
    node = tm_stack_table_node(table, index);
    tm_json_string(json, NULL, tm_session_method(session, tm_node_method(session, node))->name);
  }
  tm_json_end_array(json);
}

static void write_requests(TmJson *json, const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  tm_json_begin_array(json, "requests");
  for (guint row = 0; row < requests->len; row++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    tm_json_begin_object(json, NULL);
    write_slice(json, session, &request->slice);
    tm_json_integer(json, "id", request->id);
    tm_json_integer(json, "parent", tm_request_parent(session, request->id));
    tm_json_integer(json, "kind", request->kind);
    tm_json_boolean(json, "uncollected", request->uncollected);
    tm_json_number(json, "allocations", request->allocations);
    tm_json_integer(json, "n_queries", request->n_queries);
    tm_json_number(json, "query_time", request->query_time);
    for (int state = 0; state < TM_N_THREAD_STATES; state++)
      tm_json_number(json, TM_THREAD_STATE_IDS[state], request->times.seconds[state]);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_queries(TmJson *json, const TmSession *session)
{
  const GArray *queries = session->slices[TM_SLICE_QUERY];
  tm_json_begin_array(json, "queries");
  for (guint row = 0; row < queries->len; row++) {
    const TmQuerySlice *query = tm_query_slice_at(queries, row);
    tm_json_begin_object(json, NULL);
    write_slice(json, session, &query->slice);
    tm_json_integer(json, "request", query->request);
    write_stack(json, session, &session->triggers, query->caller);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_samples(TmJson *json, const char *key, const TmSession *session,
                          const GArray *samples)
{
  tm_json_begin_array(json, key);
  for (guint row = 0; row < samples->len; row++) {
    const TmSample *sample = &g_array_index(samples, TmSample, row);
    tm_json_begin_object(json, NULL);
    tm_json_number(json, "weight", sample->weight);
    tm_json_integer(json, "request", sample->request);
    write_stack(json, session, &session->stacks, sample->node);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

int main(int argc, char **argv)
{
  TmInterval times =
      argc == 4 ? (TmInterval){g_ascii_strtod(argv[2], NULL), g_ascii_strtod(argv[3], NULL)}
                : TM_ALL_TIME;
  g_autoptr(TmSession) session =
      argc == 3 ? read_in_steps(argv[1])
                : tm_session_file_read(open(argv[1], O_RDONLY), times, NULL, NULL);
  g_assert_nonnull(session);
  g_autoptr(TmJson) json = tm_json_new(stdout, FALSE);
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "partly_read", session->partly_read);
  tm_json_boolean(json, "looked_for", session->settings->requests);
  write_requests(json, session);
  write_queries(json, session);
  write_samples(json, "samples", session, session->samples);
  write_samples(json, "allocation_samples", session, session->allocation_samples);
  tm_json_end_object(json);
  return 0;
}
