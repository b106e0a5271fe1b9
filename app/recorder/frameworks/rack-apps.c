#include "recorder/frameworks/rack-apps.h"

#include "recorder/code/bodies.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/names.h"
#include "recorder/frameworks/paths.h"
#include "recorder/frameworks/web.h"

enum {
  MAX_MIDDLEWARE = 100
};

static void learn_from_app(TmBytes text, bool is_regexp, void *unused)
{
  tm_paths_learn(text.start, text.length, is_regexp ? TM_PATH_IN_REGEXP : TM_PATH_IN_APP);
}

static void learn_from_file(TmBytes text, bool is_regexp, void *unused)
{
  if (!is_regexp)
    tm_paths_learn(text.start, text.length, TM_PATH_NEARBY);
}

/* A lambda's table of routes lies outside it. */
static void learn_from_block(VALUE code)
{
  tm_body_each_literal(code, learn_from_app, NULL);
  while (tm_body_outer(code))
    code = tm_body_outer(code);
  tm_body_each_literal(code, learn_from_file, NULL);
}

static void learn_from_methods(VALUE owner)
{
  TmDefinition method;
  for (int at = 0; tm_table_next(tm_table_of_module(owner), &at, &method);)
    if (method.code)
      tm_body_each_literal(method.code, learn_from_app, NULL);
}

static void watch_block(VALUE code)
{
  if (!code || tm_watched_handler(code))
    return;
  learn_from_block(code);
  tm_watched_add(code, &TM_RACK_CALL, 0);
}

static void watch_callable(VALUE app)
{
  if (tm_has_type(app, RUBY_TYPE_DATA) && tm_is_true(rb_obj_is_proc(app))) {
    watch_block(rb_proc_get_iseq(app, NULL));
    return;
  }
  TmDefinition call = tm_visible_method(tm_class_of(app), tm_names.call);
  if (!call.code || tm_watched_handler(call.code))
    return;
  learn_from_methods(call.owner);
  tm_watched_add(call.code, &TM_RACK_CALL, 0);
}

/* Middleware keeps the next application in @app, and the last one has the routes. */
static void watch_app(VALUE app)
{
  watch_callable(app);
  for (int i = 0; i < MAX_MIDDLEWARE && tm_is_true(tm_instance_variable(app, tm_names.at_app)); i++)
    app = tm_instance_variable(app, tm_names.at_app);
  watch_callable(app);
}

static void take_app(const TmWatchedCall *call)
{
  watch_app(call->argument);
  tm_code_hooks_commit();
}

/* From Rack 3, `run` may be given a block, which is a Proc only once it has been stored. */
static void take_stored_app(const TmWatchedCall *call)
{
  watch_app(tm_instance_variable(call->event->self, tm_names.at_run));
  tm_code_hooks_commit();
}

static void take_result(const TmWatchedCall *call)
{
  watch_app(call->event->data);
  tm_code_hooks_commit();
}

static void take_mount(VALUE path, VALUE app)
{
  if (tm_has_type(path, RUBY_TYPE_STRING))
    learn_from_app(tm_bytes_of(path), false, NULL);
  watch_app(app);
}

static void take_mounts(const TmWatchedCall *call)
{
  tm_hash_each(call->argument, take_mount);
  tm_code_hooks_commit();
}

const TmHandler TM_TAKES_APP = {.enter = take_app};
const TmHandler TM_BUILDER_RUN = {.leave = take_stored_app};
const TmHandler TM_RETURNS_APP = {.leave = take_result};
const TmHandler TM_TAKES_MOUNTS = {.enter = take_mounts};

static void look_for_routing(TmBytes text, bool is_regexp, void *found)
{
  bool is_path =
      text.length > 1 && text.start[0] == '/' && text.start[1] >= 'a' && text.start[1] <= 'z';
  *(bool *)found |=
      is_path || tm_bytes_equal(text, "PATH_INFO") || tm_bytes_equal(text, "REQUEST_METHOD");
}

/* An interpreter's nodes have a `call(env)` too, and must not pay for a hook. */
static void inspect_holder(VALUE holder, VALUE body)
{
  VALUE code = tm_own_method(holder, tm_names.call).code;
  if (!code || tm_body_find_local(code, tm_names.env) != 0 || tm_watched_handler(code))
    return;
  bool seems_to_route = false;
  tm_body_each_literal(body ? body : code, look_for_routing, &seems_to_route);
  if (!seems_to_route)
    return;
  tm_body_each_literal(body ? body : code, learn_from_app, NULL);
  tm_watched_add(code, &TM_RACK_CALL, 0);
}

void tm_rack_apps_inspect(VALUE module, VALUE body)
{
  VALUE attached;
  inspect_holder(module, body);
  if (tm_singleton_object(tm_class_of(module), &attached))
    inspect_holder(tm_class_of(module), body);
}
