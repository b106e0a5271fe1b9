#include "recorder/frameworks/targets.h"

#include "recorder/base/requests.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/bodies.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/jobs.h"
#include "recorder/frameworks/queries.h"
#include "recorder/frameworks/rack-apps.h"
#include "recorder/frameworks/web.h"

#include <stdio.h>
#include <string.h>

enum {
  MAX_NAMES = 3
};

typedef struct {
  const char *owner, *method;
  const TmHandler *handler;
  const char *parameters[MAX_NAMES]; /* the names that the one to read has had */
  /* A class that, like the owner, shows the target to be needed. NULL if it never is. */
  const char *sign;
} Target;

static const Target TARGETS[] = {
    {"Rack::Builder", "run", &TM_BUILDER_RUN},
    {"Rack::Builder", "to_app", &TM_RETURNS_APP, .sign = "Rack::Builder"},
    {"Rack::URLMap", "remap", &TM_TAKES_MOUNTS, {"map"}},
    {"Rack::MockRequest", "initialize", &TM_TAKES_APP, {"app"}},
    {"Rack::Test::Session", "initialize", &TM_TAKES_APP, {"app"}},
    {"Rack::Handler::WEBrick", "initialize", &TM_TAKES_APP, {"app"}},
    {"Rackup::Handler::WEBrick", "initialize", &TM_TAKES_APP, {"app"}},
    {"Puma::Server", "initialize", &TM_TAKES_APP, {"app"}},
    {"Puma::Configuration::ConfigMiddleware", "initialize", &TM_TAKES_APP, {"app"}},
    {"Protocol::Rack::Adapter::Generic", "initialize", &TM_TAKES_APP, {"app"}},

    {"Rails::Engine", "call", &TM_RAILS_CALL, {"env"}, .sign = "Rails::Application"},
    {"ActionDispatch::Routing::RouteSet", "call", &TM_RAILS_CALL, {"env"}},
    {"ActionController::Metal",
     "dispatch",
     &TM_RAILS_DISPATCH,
     {"name"},
     .sign = "ActionController::Base"},
    {"ActionController::Instrumentation", "process_action", &TM_RAILS_PROCESS},

    {"Sinatra::Wrapper", "call", &TM_SINATRA_CALL, {"env"}},
    {"Sinatra::Base", "call", &TM_SINATRA_CALL, {"env"}, .sign = "Sinatra::Base"},
    {"Sinatra::Base", "route_eval", &TM_SINATRA_ROUTE, .sign = "Sinatra::Base"},

    {"ActiveJob::Execution", "perform_now", &TM_ACTIVE_JOB, .sign = "ActiveJob::Base"},
    {"Sidekiq::Processor", "dispatch", &TM_SIDEKIQ_JOB, {"job_hash", "job"}, "Sidekiq::Launcher"},
    /* Sidekiq's inline mode for tests. */
    {"Sidekiq::Worker::ClassMethods", "process_job", &TM_SIDEKIQ_JOB, {"job"}},
    {"Sidekiq::Job::ClassMethods", "process_job", &TM_SIDEKIQ_JOB, {"job"}},

    {"ActiveRecord::ConnectionAdapters::AbstractAdapter",
     "log",
     &TM_ACTIVE_RECORD_QUERY,
     {"sql", "intent", "intent_or_sql"},
     "ActiveRecord::ConnectionAdapters::AbstractAdapter"},
    {"Sequel::Database",
     "log_connection_yield",
     &TM_SEQUEL_QUERY,
     {"sql"},
     .sign = "Sequel::Database"},
    {"SQLite3::Database", "execute", &TM_DRIVER_QUERY, {"sql"}},
    {"SQLite3::Database", "execute2", &TM_DRIVER_QUERY, {"sql"}},
    {"SQLite3::Database", "execute_batch", &TM_DRIVER_QUERY, {"sql"}},
    {"SQLite3::Database", "execute_batch2", &TM_DRIVER_QUERY, {"sql"}},
    {"SQLite3::Database", "query", &TM_DRIVER_QUERY, {"sql"}},
    {"SQLite3::Database", "get_first_value", &TM_DRIVER_QUERY, {"sql"}},
};

enum {
  N_TARGETS = sizeof TARGETS / sizeof *TARGETS
};
_Static_assert(N_TARGETS <= 64, "each target has a bit");

static _Atomic uint64_t needed, settled; /* settled: hooked, or reported */

static int find_parameter(const Target *target, VALUE code)
{
  int index = -1;
  for (size_t i = 0; index < 0 && i < MAX_NAMES && target->parameters[i]; i++)
    index = tm_body_find_local(code, tm_existing_id(tm_bytes_of_text(target->parameters[i])));
  return index;
}

static bool arm(const Target *target, VALUE module)
{
  ID name = tm_existing_id(tm_bytes_of_text(target->method));
  VALUE code = name ? tm_own_method(module, name).code : 0;
  if (!code)
    return false;
  int argument = find_parameter(target, code);
  if (target->parameters[0] && argument < 0)
    return false;
  tm_watched_add(code, target->handler, argument);
  if (tm_handler_finds_queries(target->handler))
    tm_queries_note_watched();
  return true;
}

void tm_framework_targets_arm(VALUE module)
{
  const char *name = tm_module_name(module);
  for (size_t i = 0; name && i < N_TARGETS; i++) {
    const Target *target = &TARGETS[i];
    bool is_owner = strcmp(name, target->owner) == 0;
    if (target->sign && (is_owner || strcmp(name, target->sign) == 0))
      needed |= UINT64_C(1) << i;
    if (is_owner && arm(target, module))
      settled |= UINT64_C(1) << i;
  }
}

void tm_framework_targets_clear(void)
{
  needed = settled = 0;
}

bool tm_framework_targets_are_missing(void)
{
  return needed & ~settled;
}

/* Action Controller's is kept by Action Pack. Rack's VERSION is the protocol's. */
static TmBytes version_of(const char *framework)
{
  bool is_in_pack = strcmp(framework, "ActionController") == 0;
  VALUE module = tm_loaded_constant(rb_cObject, is_in_pack ? "ActionPack" : framework);
  VALUE version = tm_loaded_constant(module, strcmp(framework, "Rack") ? "VERSION" : "RELEASE");
  return tm_bytes_of(tm_is_module(version) ? tm_loaded_constant(version, "STRING") : version);
}

static void describe(const Target *target, char *text, size_t size)
{
  char framework[32];
  snprintf(framework, sizeof framework, "%.*s", (int)strcspn(target->owner, ":"), target->owner);
  TmBytes version = version_of(framework);
  size_t length = strlen(text);
  snprintf(text + length, size - length, "%s%s%s%.*s (%s#%s)", length ? ", " : "", framework,
           version.start ? " " : "", (int)version.length, version.start ? version.start : "",
           target->owner, target->method);
}

void tm_framework_targets_report_missing(void)
{
  uint64_t missing = needed & ~settled;
  if (!missing)
    return;
  settled |= missing;
  char text[TM_TEXT_MAX] = "";
  for (size_t i = 0; i < N_TARGETS; i++)
    if (missing >> i & 1)
      describe(&TARGETS[i], text, sizeof text);
  tm_spool_notice(TM_NOTICE_TARGETS_MISSING, 0, text);
}
