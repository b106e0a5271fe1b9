#include "export/firefox-markers.h"

#define INTERVAL_MARKER 1

const char *const TM_FIREFOX_GC_NAMES[] = {"GC", "GC (minor)", "GC (major)", NULL};

typedef struct {
  const char *key, *label, *format;
} Field;

typedef enum {
  GC,
  STATE,
  REQUEST,
  QUERY,
  N_TYPES,
} Type;

static const struct {
  const char *name;
  Field fields[12];
} TYPES[N_TYPES] = {
    [GC] = {"RubyGC",
            {{"number", "GC number", "integer"},
             {"gc_by", "Cause", "string"},
             {"major_by", "Major because of", "string"},
             {"mark_ms", "Mark", "duration"},
             {"sweep_ms", "Sweep", "duration"}}},
    [STATE] = {"RubyThreadState", {{"added_up", "Short stays, added up", "string"}}},
    [REQUEST] = {"RubyRequest",
                 {{"kind", "Kind", "string"},
                  {"unfinished", "Unfinished", "string"},
                  {"running_ms", "Running", "duration"},
                  {"gc_ms", "Stalled by GC", "duration"},
                  {"descheduled_ms", "Descheduled", "duration"},
                  {"gvl_ms", "Waiting for the GVL", "duration"},
                  {"blocked_ms", "Blocked", "duration"},
                  {"waiting_ms", "Waiting", "duration"},
                  {"allocations", "Allocations", "integer"},
                  {"queries", "Queries", "integer"}}},
    [QUERY] = {"RubyQuery", {{"text", "Query", "string"}}},
};

enum {
  NAME,
  START,
  END,
  PHASE,
  CATEGORY,
  N_COLUMNS,
};

typedef struct {
  double cells[N_COLUMNS];
  Type type;
  gconstpointer event;
} Marker;

TmFirefoxCategory tm_firefox_state_category(TmThreadState state)
{
  static const TmFirefoxCategory categories[TM_N_THREAD_STATES] = {
      [TM_THREAD_RUNNING] = TM_FIREFOX_RUNNING,         [TM_THREAD_GC] = TM_FIREFOX_GC,
      [TM_THREAD_DESCHEDULED] = TM_FIREFOX_DESCHEDULED, [TM_THREAD_GVL] = TM_FIREFOX_GVL,
      [TM_THREAD_BLOCKED] = TM_FIREFOX_BLOCKED,         [TM_THREAD_WAITING] = TM_FIREFOX_WAITING,
  };
  return categories[state];
}

double tm_firefox_milliseconds(double seconds)
{
  return round(seconds * 1e9) / 1e6;
}

void tm_firefox_write_cell(TmJson *json, double value)
{
  if (value == trunc(value) && fabs(value) < 1e15)
    tm_json_integer(json, NULL, (gint64)value);
  else
    tm_json_number(json, NULL, value);
}

static void write_categories(TmJson *json, int count)
{
  static const struct {
    const char *name, *color;
  } categories[TM_FIREFOX_N_CATEGORIES] = {
      [TM_FIREFOX_OTHER] = {"Other", "grey"},
      [TM_FIREFOX_APPLICATION] = {"Application", "yellow"},
      [TM_FIREFOX_LIBRARY] = {"Library", "blue"},
      [TM_FIREFOX_GC] = {"GC", "orange"},
      [TM_FIREFOX_RUNNING] = {"Running", "green"},
      [TM_FIREFOX_DESCHEDULED] = {"Descheduled", "brown"},
      [TM_FIREFOX_GVL] = {"Waiting for the GVL", "red"},
      [TM_FIREFOX_BLOCKED] = {"Blocked", "lightblue"},
      [TM_FIREFOX_WAITING] = {"Waiting", "lightblue"},
      [TM_FIREFOX_REQUEST] = {"Request", "purple"},
      [TM_FIREFOX_QUERY] = {"Query", "magenta"},
  };
  tm_json_begin_array(json, "categories");
  for (int i = 0; i < count; i++) {
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", categories[i].name);
    tm_json_string(json, "color", categories[i].color);
    tm_json_strv(json, "subcategories", (const char *[]){"Other", NULL});
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_schema(TmJson *json, Type type)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "name", TYPES[type].name);
  const char *overview = type == GC || type == REQUEST ? "timeline-overview" : NULL;
  tm_json_strv(json, "display", (const char *[]){"marker-chart", "marker-table", overview, NULL});
  if (type == QUERY) {
    tm_json_string(json, "chartLabel", "{marker.data.text}");
    tm_json_string(json, "tableLabel", "{marker.data.text}");
  }
  tm_json_begin_array(json, "data");
  for (const Field *field = TYPES[type].fields; field->key; field++) {
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "key", field->key);
    tm_json_string(json, "label", field->label);
    tm_json_string(json, "format", field->format);
    if (type == QUERY)
      tm_json_boolean(json, "searchable", TRUE);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

void tm_firefox_write_kinds(TmJson *json, const TmSession *session)
{
  gboolean has_more =
      tm_has_thread_events(session) || tm_session_stack_states(session) != TM_STACK_STATES_NONE;
  write_categories(json, has_more ? TM_FIREFOX_N_CATEGORIES : TM_FIREFOX_GC + 1);
  tm_json_begin_array(json, "markerSchema");
  for (Type type = GC; type < (has_more ? N_TYPES : GC + 1); type++)
    write_schema(json, type);
  tm_json_end_array(json);
}

static void add_marker(GArray *list, Type type, gconstpointer event, guint name, TmInterval time,
                       TmFirefoxCategory category)
{
  Marker marker = {{name, tm_firefox_milliseconds(time.start), tm_firefox_milliseconds(time.end),
                    INTERVAL_MARKER, category},
                   type,
                   event};
  g_array_append_val(list, marker);
}

/* The marker chart has a row for each name, so all queries share one. */
static void add_thread_events(GArray *list, const TmSession *session, const GArray *events,
                              TmStringTable *names, guint first_name)
{
  for (guint i = 0; events && i < events->len; i++) {
    const TmThreadEvent *event = &g_array_index(events, TmThreadEvent, i);
    Type type = event->kind == TM_SLICE_STATES  ? STATE
                : event->kind == TM_SLICE_QUERY ? QUERY
                                                : REQUEST;
    const char *name = type == QUERY ? "Query" : tm_thread_event_name(session, event);
    add_marker(list, type, event, first_name + tm_string_table_intern(names, name),
               (TmInterval){event->start, event->end},
               type == STATE   ? tm_firefox_state_category(event->state)
               : type == QUERY ? TM_FIREFOX_QUERY
                               : TM_FIREFOX_REQUEST);
  }
}

static void write_data(TmJson *json, const TmSession *session, const Marker *marker)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "type", TYPES[marker->type].name);
  if (marker->type == GC)
    tm_gc_event_write_details(json, session, marker->event);
  else if (marker->type == QUERY)
    tm_json_string(json, "text", tm_thread_event_name(session, marker->event));
  else
    tm_thread_event_write_details(json, marker->event);
  tm_json_end_object(json);
}

void tm_firefox_write_markers(TmJson *json, const TmSession *session,
                              const TmFirefoxMarkers *markers, TmStringTable *names,
                              guint first_name)
{
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Marker));
  for (guint i = 0; markers->gcs && i < markers->gcs->len; i++) {
    const TmGcEvent *event = &g_array_index(markers->gcs, TmGcEvent, i);
    add_marker(list, GC, event,
               (guint)tm_find_id(TM_FIREFOX_GC_NAMES, tm_gc_event_name(session, event)),
               (TmInterval){event->start, event->start + event->duration}, TM_FIREFOX_GC);
  }
  add_thread_events(list, session, markers->states, names, first_name);
  add_thread_events(list, session, markers->requests, names, first_name);

  static const char *const keys[N_COLUMNS] = {"name", "startTime", "endTime", "phase", "category"};
  tm_json_begin_object(json, "markers");
  tm_json_integer(json, "length", list->len);
  for (int column = 0; column < N_COLUMNS; column++) {
    tm_json_begin_array(json, keys[column]);
    for (guint i = 0; i < list->len; i++)
      tm_firefox_write_cell(json, g_array_index(list, Marker, i).cells[column]);
    tm_json_end_array(json);
  }
  tm_json_begin_array(json, "data");
  for (guint i = 0; i < list->len; i++)
    write_data(json, session, &g_array_index(list, Marker, i));
  tm_json_end_array(json);
  tm_json_end_object(json);
}
