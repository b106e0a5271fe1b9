#include "recorder/frameworks/rack-apps.h"

#include "recorder/base/recorder.h"
#include "recorder/code/bodies.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/names.h"
#include "recorder/frameworks/paths.h"
#include "recorder/frameworks/web.h"

VALUE rb_mod_constants(int argc, const VALUE *argv, VALUE module);

enum {
  MAX_MIDDLEWARE = 100,
  CLASS_SLOTS = 1 << 10,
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

typedef void TextVisitor(TmBytes text, bool is_regexp, void *data);

static void each_literal_of_methods(VALUE owner, TextVisitor *visit, void *data)
{
  TmDefinition method;
  for (int at = 0; tm_table_next(tm_table_of_module(owner), &at, &method);)
    if (method.code)
      tm_body_each_literal(method.code, visit, data);
}

/* The code of a `class` statement is gone once it has run, but its tables of routes are not. One
 * that is not frozen may have come to hold a client's paths. This allocates. */
static void each_text_of_constants(VALUE holder, VALUE code, TextVisitor *visit, void *data)
{
  VALUE module = holder;
  tm_singleton_object(holder, &module);
  if (!tm_is_module(module) || module == rb_cObject)
    return;
  volatile VALUE names = rb_mod_constants(1, &(VALUE){tm_boolean(false)}, module);
  for (long i = 0; tm_is_true(rb_ary_entry(names, i)); i++) {
    VALUE value = tm_loaded_constant(module, rb_id2name(rb_sym2id(rb_ary_entry(names, i))));
    tm_body_each_text_of(code, value, visit, data);
  }
}

/* `body` is the code of the `class` statement or 0, and `call` that of the method. */
static void each_literal_of_class(VALUE holder, VALUE body, VALUE call, TextVisitor *visit,
                                  void *data)
{
  if (body || !tm_recorder.is_late) {
    tm_body_each_literal(body ? body : call, visit, data);
    return;
  }
  each_literal_of_methods(holder, visit, data);
  each_text_of_constants(holder, call, visit, data);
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
  each_literal_of_methods(call.owner, learn_from_app, NULL);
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
  each_literal_of_class(holder, body, code, look_for_routing, &seems_to_route);
  if (!seems_to_route)
    return;
  each_literal_of_class(holder, body, code, learn_from_app, NULL);
  tm_watched_add(code, &TM_RACK_CALL, 0);
}

void tm_rack_apps_inspect(VALUE module, VALUE body)
{
  VALUE attached;
  inspect_holder(module, body);
  if (tm_singleton_object(tm_class_of(module), &attached))
    inspect_holder(tm_class_of(module), body);
}

/* Each row is a host, a path, a pattern and an application. */
static void take_mapping(VALUE rows)
{
  for (long i = 0; tm_has_type(rows, RUBY_TYPE_ARRAY); i++) {
    VALUE row = rb_ary_entry(rows, i);
    if (!tm_has_type(row, RUBY_TYPE_ARRAY))
      return;
    take_mount(rb_ary_entry(row, 1), rb_ary_entry(row, 3));
  }
}

/* The classes whose instances keep an application, in @app unless it says otherwise. */
static const char *const KEEPERS[] = {
    "Rack::Builder", /* in @run */
    "Rack::URLMap",  /* in @mapping */
    "Rack::MockRequest",
    "Rack::Test::Session",
    "Rack::Handler::WEBrick",
    "Rackup::Handler::WEBrick",
    "Puma::Server",
    "Puma::Configuration::ConfigMiddleware",
    "Protocol::Rack::Adapter::Generic",
    "Unicorn::HttpServer",
    "Thin::Server",
};

static bool is_keeper(VALUE klass)
{
  for (VALUE link = klass; link; link = tm_chain_next(link)) {
    const char *name = tm_module_name(link);
    for (size_t i = 0; name && i < sizeof KEEPERS / sizeof *KEEPERS; i++)
      if (strcmp(name, KEEPERS[i]) == 0)
        return true;
  }
  return false;
}

/* `others` remembers classes that are no keepers. */
static void take_kept_apps(VALUE object, void *others)
{
  VALUE klass = tm_has_type(object, RUBY_TYPE_OBJECT) ? tm_class_of(object) : 0;
  VALUE *other = (VALUE *)others + tm_hash_words(klass, 0) % CLASS_SLOTS;
  if (!klass || klass == *other)
    return;
  if (!is_keeper(klass)) {
    *other = klass;
    return;
  }
  watch_app(tm_instance_variable(object, tm_names.at_app));
  watch_app(tm_instance_variable(object, tm_names.at_run));
  take_mapping(tm_instance_variable(object, tm_names.at_mapping));
}

void tm_rack_apps_find_served(void)
{
  static VALUE others[CLASS_SLOTS];
  memset(others, 0, sizeof others);
  tm_each_object(take_kept_apps, others);
}
