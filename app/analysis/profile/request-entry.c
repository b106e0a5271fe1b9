#include "analysis/profile/request-entry.h"

#include <string.h>

typedef enum {
  NO_DOOR,
  SERVER, /* hands a web request to the application */
  RACK_CALL,
  JOB,
} Door;

static const struct {
  const char *name;
  Door door;
} DOORS[] = {
    {"Rack::MockRequest#request", SERVER},
    {"Rack::Test::Session#process_request", SERVER},
    {"Rack::Handler::WEBrick#service", SERVER},
    {"Rackup::Handler::WEBrick#service", SERVER},
    {"Puma::Request#handle_request", SERVER},
    {"ActiveJob::Execution#perform_now", JOB},
    {"Sidekiq::Processor#dispatch", JOB},
    {"Sidekiq::Worker::ClassMethods#process_job", JOB},
    {"Sidekiq::Job::ClassMethods#process_job", JOB},
};

/* The last answer for a node: most are seen in requests of one label. */
typedef struct {
  const TmRequestSlice *request;
  guint32 entry;
} Answer;

struct TmRequestEntries {
  const TmSession *session;
  const TmStackTable *stacks;
  guint8 *doors;   /* Door, by method */
  Answer *answers; /* by node */
};

/* Without its class, which for a collector's label can be an heir of the method's own. */
static const char *bare_name(const char *name)
{
  const char *mark = strpbrk(name, "#.");
  return mark ? mark + 1 : name;
}

static Door door_of(const TmMethod *method)
{
  for (gsize i = 0; i < G_N_ELEMENTS(DOORS); i++)
    if (g_str_equal(method->name, DOORS[i].name))
      return DOORS[i].door;
  return method->file && g_str_equal(bare_name(method->name), "call") ? RACK_CALL : NO_DOOR;
}

TmRequestEntries *tm_request_entries_new(const TmSession *session, const TmStackTable *stacks)
{
  TmRequestEntries *entries = g_new(TmRequestEntries, 1);
  *entries = (TmRequestEntries){session, stacks, g_new(guint8, session->methods->len),
                                g_new0(Answer, stacks->nodes->len + 1)};
  for (guint32 i = 0; i < session->methods->len; i++)
    entries->doors[i] = door_of(tm_session_method(session, i));
  return entries;
}

void tm_request_entries_free(TmRequestEntries *entries)
{
  g_free(entries->doors);
  g_free(entries->answers);
  g_free(entries);
}

static gboolean is_nested(const TmSession *session, const TmRequestSlice *request)
{
  return tm_request_parent(session, request->id) != 0;
}

/* TM_NONE if the stack does not show it. */
static guint32 find_entry(const TmRequestEntries *entries, const TmRequestSlice *request,
                          guint32 node)
{
  const TmSession *session = entries->session;
  const char *collected = bare_name(tm_string_table_text(&session->strings, request->slice.label));
  guint32 entry = TM_NONE, rack_call = TM_NONE;
  for (; node != TM_NONE; node = tm_stack_table_node(entries->stacks, node)->parent) {
    guint32 method = tm_node_method(session, tm_stack_table_node(entries->stacks, node));
    Door door = entries->doors[method];
    if (request->kind == TM_REQUEST_COLLECTOR) {
      if (g_str_equal(bare_name(tm_session_method(session, method)->name), collected))
        entry = node;
    } else if (request->kind == TM_REQUEST_JOB) {
      if (door == JOB && (entry == TM_NONE || !is_nested(session, request)))
        entry = node;
    } else if (door == SERVER) {
      entry = node;
    } else if (door == RACK_CALL) {
      rack_call = node;
    }
  }
  return entry == TM_NONE ? rack_call : entry;
}

gboolean tm_frame_is_outside(TmRequestEntries *entries, const TmRequestSlice *request, guint32 node,
                             guint32 frame)
{
  Answer *answer = &entries->answers[node];
  const TmRequestSlice *last = answer->request;
  if (!last || last->slice.label != request->slice.label || last->kind != request->kind ||
      is_nested(entries->session, last) != is_nested(entries->session, request))
    *answer = (Answer){request, find_entry(entries, request, node)};
  /* A node's callers come before it. */
  return answer->entry != TM_NONE && frame < answer->entry;
}
