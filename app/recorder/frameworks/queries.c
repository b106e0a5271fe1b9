#include "recorder/frameworks/queries.h"

#include "recorder/base/requests.h"
#include "recorder/code/bodies.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/names.h"
#include "recorder/frameworks/sql/scrubber.h"

#include <string.h>

enum {
  SHAPE_SIZE = 2048
};

/* By the name of the adapter's class, or of one that it inherits from. */
static TmSqlDialect dialect_of(VALUE adapter)
{
  static const struct {
    const char *part;
    TmSqlDialect dialect;
  } SIGNS[] = {
      {"Postgre", TM_SQL_POSTGRES},
      {"SQLite", TM_SQL_SQLITE},
      {"Mysql", TM_SQL_MYSQL},
      {"Trilogy", TM_SQL_MYSQL},
  };
  for (VALUE link = rb_obj_class(adapter); link; link = tm_chain_next(link)) {
    const char *name = tm_module_name(link);
    for (size_t i = 0; name && i < sizeof SIGNS / sizeof *SIGNS; i++)
      if (strstr(name, SIGNS[i].part))
        return SIGNS[i].dialect;
  }
  return TM_SQL_UNKNOWN;
}

/* Active Record 8.2 passes an object that holds it. */
static TmBytes sql_of(VALUE argument)
{
  TmBytes sql = tm_bytes_of(argument);
  if (!sql.start)
    sql = tm_bytes_of(tm_instance_variable(argument, tm_names.at_processed_sql));
  if (!sql.start)
    sql = tm_bytes_of(tm_instance_variable(argument, tm_names.at_raw_sql));
  return sql.start ? sql : (TmBytes){"?", 1};
}

static void begin(const TmWatchedCall *call)
{
  static char shape[SHAPE_SIZE];
  if (!tm_request_is_open(call->thread))
    return;
  TmSqlDialect dialect = dialect_of(call->event->self);
  TmBytes sql = sql_of(call->argument);
  tm_sql_scrub(sql.start, sql.length, dialect, shape, sizeof shape);
  tm_query_begin(call->thread, shape, strlen(shape), call->level);
}

bool tm_handler_finds_queries(const TmHandler *handler)
{
  return handler == &TM_ACTIVE_RECORD_QUERY || handler == &TM_SEQUEL_QUERY ||
         handler == &TM_DRIVER_QUERY;
}

/* Sequel and the driver yield rows while the query's method runs, and the block may make queries of
 * its own. The first of those ends the outer one. */
static void begin_among_rows(const TmWatchedCall *call)
{
  if (!tm_request_is_open(call->thread))
    return;
  bool is_driver = tm_watched_handler(call->event->frame->iseq) == &TM_DRIVER_QUERY;
  TmLevel bottom = tm_context_bottom(call->event->context);
  for (TmLevel level = call->level + tm_vm.frame_size; level < bottom; level += tm_vm.frame_size) {
    const TmVmFrame *frame = (const TmVmFrame *)level;
    const TmHandler *outer = tm_watched_handler(frame->iseq);
    if (!tm_handler_finds_queries(outer))
      continue;
    if (tm_frame_local(frame, 0) == call->argument || (is_driver && outer != &TM_DRIVER_QUERY))
      return; /* it is the same query, on its way down */
    tm_query_end(call->thread, level);
  }
  begin(call);
}

static void end(const TmWatchedCall *call)
{
  tm_query_end(call->thread, call->level);
}

const TmHandler TM_ACTIVE_RECORD_QUERY = {begin, end};
const TmHandler TM_SEQUEL_QUERY = {begin_among_rows, end};
const TmHandler TM_DRIVER_QUERY = {begin_among_rows, end};
